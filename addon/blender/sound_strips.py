"""The lines' sound in the sequencer."""

from collections.abc import Sequence
from pathlib import Path

import bpy
from bpy.types import Scene, SoundStrip

from ..model.clock import Clock
from ..model.transcript import Spoken
from .session import relative_path

LINES = "byplay_lines"
"""On a strip of ours: the ids of the lines in it, one to a row."""


def our_strips(scene: Scene) -> list[SoundStrip]:
    strips = scene.sequence_editor.strips_all if scene.sequence_editor else ()
    return [strip for strip in strips if isinstance(strip, SoundStrip) and strip.get(LINES)]


def remove_sound(scene: Scene) -> None:
    for strip in our_strips(scene):
        sound = strip.sound
        assert scene.sequence_editor is not None
        scene.sequence_editor.strips.remove(strip)
        if sound is not None and not sound.users:
            bpy.data.sounds.remove(sound)


def lay_sound(scene: Scene, lines: Sequence[Spoken], clock: Clock, folder: Path | None) -> None:
    """A strip for each file. Recordings are linked from `folder`; synthetic voices are packed."""
    remove_sound(scene)
    editor = scene.sequence_editor or scene.sequence_editor_create()
    assert editor is not None
    takes: dict[tuple[Path, int], list[Spoken]] = {}
    for spoken in lines:
        key = spoken.utterance.audio, round(clock.frame(spoken.audio_start))
        takes.setdefault(key, []).append(spoken)
    first_channel = max((strip.channel for strip in editor.strips), default=0) + 1
    speakers = list(dict.fromkeys(spoken.utterance.line.speaker for spoken in lines))
    for (audio, frame), held in takes.items():
        utterance = held[0].utterance
        name = f"{utterance.line.id} {utterance.line.text}"[:40] if len(held) == 1 else audio.name
        channel = first_channel + speakers.index(utterance.line.speaker)
        strip = editor.strips.new_sound(name, str(audio.absolute()), channel, frame)
        assert isinstance(strip, SoundStrip) and strip.sound is not None
        strip[LINES] = "\n".join(spoken.utterance.line.id for spoken in held)
        strip.show_waveform = True
        if utterance.synthetic:
            strip.sound.pack()
            strip.sound.filepath = f"//byplay_voices/{audio.name}"
        else:
            strip.sound.filepath = relative_path(audio, folder)
    scene.sync_mode = "AUDIO_SYNC"

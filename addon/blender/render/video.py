"""Joins rendered frames and the sequencer's sound into an MP4."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bpy.types import Scene

from ...model.progress import Progress
from .stills import run_renderer, set_format

AUDIO_RATE_HZ = 48_000
AUDIO_KBIT_S = 160


def write_video(stage: Scene, stills: Mapping[int, Path], path: Path, progress: Progress) -> None:
    """Encode consecutive frames as H.264, with the sound of those frames as AAC."""
    progress("Encoding", 0.0)
    first, last = min(stills), max(stills)
    editor = stage.sequence_editor or stage.sequence_editor_create()
    for strip in editor.strips_all:
        if strip.type not in {"SOUND", "META"}:
            strip.mute = True
    channel = max((strip.channel for strip in editor.strips), default=0) + 1
    pictures: Any = editor.strips.new_image("Frames", str(stills[first]), channel, first)
    for frame in range(first + 1, last + 1):
        pictures.elements.append(stills[frame].name)
    settings = stage.render
    settings.use_sequencer, settings.use_file_extension, settings.use_stamp = True, False, False
    # Blender would read `#` and `{}` in the user's file name as patterns.
    movie = stills[first].with_name("movie.mp4")
    settings.filepath = str(movie)
    set_format(stage, "VIDEO", "FFMPEG")
    codec: Any = settings.ffmpeg
    codec.format, codec.codec, codec.constant_rate_factor = "MPEG4", "H264", "HIGH"
    codec.audio_codec, codec.audio_channels, codec.use_autosplit = "AAC", "STEREO", False
    codec.audio_mixrate, codec.audio_bitrate = AUDIO_RATE_HZ, AUDIO_KBIT_S
    run_renderer(stage, first, last)
    shutil.move(movie, path)
    progress("Encoding", 1.0)

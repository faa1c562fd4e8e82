"""Gives each speaker a synthetic voice of their own."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from .. import presets
from ..model.errors import InputError, Place
from . import espeak

_PITCH_STEP = 9
"""How far a voice is moved, on espeak-ng's 0-100 scale, each time that it has to serve again."""


class Voice(presets.Record, frozen=True):
    """An espeak-ng variant and how it is played."""

    variant: str
    pitch: int = 50
    rate: int = 165


class _Table(presets.Record, frozen=True):
    male: list[Voice]
    female: list[Voice]
    male_names: str
    female_names: str


def voice_names() -> list[str]:
    """Everything that `SpeechOptions.voices` can ask for."""
    return ["female", "male", *espeak.variants()]


def cast_voices(speakers: Sequence[str], wishes: Mapping[str, str]) -> dict[str, Voice]:
    """A voice for each speaker, which depends only on the names and wishes up to theirs."""
    table = presets.load("speech", "voices", _Table)
    pools = {"male": table.male, "female": table.female}
    wished = {name.casefold(): wish for name, wish in wishes.items()}
    taken: Counter[str] = Counter()
    voices = {}
    for speaker in speakers:
        wish = wished.get(speaker.casefold()) or _kind_by_name(speaker, table)
        kind = wish.lower() if wish else min(pools, key=lambda kind: taken[kind])
        if kind in pools:
            lap, place = divmod(taken[kind], len(pools[kind]))
            voice = pools[kind][place]
            pitch = 20 + (voice.pitch - 20 + lap * _PITCH_STEP) % 61
            voices[speaker] = Voice(voice.variant, pitch, voice.rate)
            taken[kind] += 1
        else:
            voices[speaker] = _named(kind, speaker)
    return voices


def _kind_by_name(speaker: str, table: _Table) -> str | None:
    for word in re.findall(r"[^\W\d_]+", speaker.lower()):
        if word in table.female_names.split():
            return "female"
        if word in table.male_names.split():
            return "male"
    return None


def _named(wish: str, speaker: str) -> Voice:
    for variant in espeak.variants():
        if variant.lower() == wish:
            return Voice(variant)
    cause = f"there is no voice '{wish}' for {speaker or 'the speaker'}"
    raise InputError(Place("--voices"), cause, "Choose female, male, or a variant such as f3 or m2")

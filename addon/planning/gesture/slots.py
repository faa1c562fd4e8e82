"""When a speaker gestures, and how strongly, from the sound of the line alone."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats
from ...model.transcript import Accent
from ...styles.gesture import GestureStyle
from ..turn import Turn

APEX_LEAD_S = 0.04
"""Hands arrive a little before the pitch peak; late looks wrong, early does not."""
CLOSEST_APEXES_S = 0.8
SLOT_S = (0.42, 0.8)


@dataclass(frozen=True, eq=False)
class Slot:
    word: int
    apex: float
    duration: float
    percentiles: Floats
    """Where in the library's range each of the five parameters should lie, 0 to 1."""


def slots_of(turn: Turn, style: GestureStyle) -> list[Slot]:
    """The strongest accents, as many as the style's rate allows, in order of time."""
    utterance = turn.utterance
    expected = (utterance.end - utterance.start) * style.strokes_per_minute / 60
    count = int(expected + turn.stream(turn.speaker, "strokes").random())
    chosen: list[Accent] = []
    for accent in sorted(utterance.accents, key=lambda accent: -accent.strength):
        clear = all(abs(accent.peak - other.peak) >= CLOSEST_APEXES_S for other in chosen)
        if clear and len(chosen) < count:
            chosen.append(accent)
    return [_slot(turn, accent, style) for accent in sorted(chosen, key=lambda one: one.peak)]


def _slot(turn: Turn, accent: Accent, style: GestureStyle) -> Slot:
    """Stress and loudness make a stroke fast; stress and pitch range make it large and open."""
    utterance = turn.utterance
    word = utterance.words[accent.word]
    times = np.linspace(word.start, word.end, 12)
    loud = float(utterance.loudness.at(times).max())
    melodic = min(float(np.ptp(utterance.pitch.at(times))) / 8, 1.0)
    force, size = (accent.strength + loud) / 2, (accent.strength + melodic) / 2
    wanted = np.array([force, force, size, 0.25 + size / 2, 0.3 + melodic / 2])
    wanted += (style.energy + turn.vigour) / 2
    wanted += turn.stream(turn.speaker, "slot", accent.word).normal(0, 0.15, len(wanted))
    duration = float(np.clip(0.3 + 0.6 * (word.end - word.start), *SLOT_S))
    apex = turn.scene_time(accent.peak) - APEX_LEAD_S
    return Slot(accent.word, apex, duration, wanted.clip(0.02, 0.98))

"""Life between the lines: sway and noise, shifts of weight, and breath."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import pairwise

from ..model.details import Act
from ..model.score import Phase
from ..styles.manner import IdleStyle
from .turn import Cue, Turn

CROSSFADE_S = 1.0
"""Each span has its own noise, which takes over from the last one's this far either side."""

WEIGHT_SHIFT_S = (1.2, 2.0)
STANCES = ("weight_left", "weight_right", "weight_even")

QUICK_INHALE_S = 0.55
INHALE_SHARE = 0.4
SHORTEST_BREATH = 0.7
"""As a share of the usual length. A pause that comes sooner passes without a breath."""


def plan_idle(turn: Turn, character: str, style: IdleStyle) -> list[Cue]:
    start, end = turn.span
    fade = min(CROSSFADE_S, (end - start) / 2)
    sway = turn.cue(
        character,
        "idle",
        "posture",
        "IDLE",
        "no one is ever still",
        Act(style.action, style.amount, turn.noise(character, "idle")),
        [Phase(CROSSFADE_S), Phase(0.0, hold=1), Phase.fixed(fade + CROSSFADE_S)],
        start=turn.at(start - CROSSFADE_S),
        ready=turn.at(start + fade if start else 0.0),
        relax=turn.at(end - fade),
    )
    rng = turn.stream(character, "weight")
    count = rng.poisson((end - start) * style.weight_shifts_per_minute / 60)
    shifts = []
    for index, time in enumerate(sorted(rng.uniform(start, end, count))):
        stance = STANCES[rng.integers(len(STANCES))]
        shifts.append(
            turn.cue(
                character,
                f"weight{index}",
                "postureShift",
                stance.upper(),
                "standing long",
                Act(stance, style.amount * rng.uniform(0.6, 1.0)),
                [Phase(rng.uniform(*WEIGHT_SHIFT_S))],
                start=turn.at(time),
            )
        )
    return [sway, *shifts]


def plan_breaths(turns: Sequence[Turn], character: str, style: IdleStyle) -> list[Cue]:
    """Lungs are full as each stretch of speech starts; calm breaths fill the time between."""
    period = 60 / style.breaths_per_minute
    peaks = _with_calm_breaths(_speaking_peaks(turns, character, period), turns, character, period)
    inhales = [
        QUICK_INHALE_S if speaking else INHALE_SHARE * (peak - before)
        for (before, _), (peak, speaking) in pairwise(peaks)
    ]
    edges = [turn.span[0] for turn in turns]
    counts = dict.fromkeys((turn.id for turn in turns), 0)
    cues = []
    for index, (peak, speaking) in enumerate(peaks[1:-1]):
        turn = turns[max(bisect_right(edges, peak) - 1, 0)]
        counts[turn.id] += 1
        exhale = max(peaks[index + 2][0] - inhales[index + 1] - peak, QUICK_INHALE_S)
        cues.append(
            turn.cue(
                character,
                f"breath{counts[turn.id]}",
                "posture",
                "BREATH",
                "about to speak" if speaking else "breathing",
                Act("breathe", style.amount * (1.2 if speaking else 1.0)),
                [Phase(inhales[index]), Phase.fixed(0.0), Phase(exhale)],
                ready=turn.at(peak),
            )
        )
    return cues


def _speaking_peaks(turns: Sequence[Turn], character: str, period: float) -> list[float]:
    peaks: list[float] = []
    for turn in (turn for turn in turns if turn.speaker == character):
        for time in (turn.utterance.start, *(pause.end for pause in turn.utterance.pauses)):
            peak = turn.scene_time(time)
            if peak >= (peaks[-1] + SHORTEST_BREATH * period if peaks else QUICK_INHALE_S / 2):
                peaks.append(peak)
    return peaks


def _with_calm_breaths(
    speaking: list[float], turns: Sequence[Turn], character: str, period: float
) -> list[tuple[float, bool]]:
    """Every peak, and whether speech follows it, between one before and one after the scene."""
    first = -period * turns[0].stream(character, "breath").uniform(0.1, 0.6)
    peaks = [(first, False)]
    for start, end in pairwise([first, *speaking, turns[-1].span[1] + period]):
        count = max(round((end - start) / period), 1)
        calm = (start + (end - start) * step / count for step in range(1, count))
        peaks += [*((time, False) for time in calm if time > 0), (end, True)]
    return peaks

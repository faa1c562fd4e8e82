"""Blinks: as punctuation at pauses, with looks away, and whenever the eyes need one."""

from collections.abc import Sequence

from ..model.details import Expression, Look
from ..model.score import Phase
from ..styles.manner import GazeStyle
from .turn import Cue, Turn

BLINK = Expression({"blink.L": 1.0, "blink.R": 1.0})
PHASES = (Phase.fixed(0.07), Phase.fixed(0.045), Phase.fixed(0.15))
"""Lids shut faster than they open, and stay shut long enough for a frame to catch it."""

PAUSE_CHANCE = 0.3
LOOK_AWAY_CHANCE = 0.35
SHORTEST_GAP_S = 0.6
IRREGULARITY = 3.0
"""Shape of the gamma distribution of gaps; lower is less regular."""


def plan_blinks(turn: Turn, character: str, gaze: Sequence[Cue], style: GazeStyle) -> list[Cue]:
    rng = turn.stream(character, "blinks")
    prompted = [
        (turn.spoken.start + cue.ties["start"].offset, "looking away")
        for cue in gaze
        if cue.behavior.character == character
        and isinstance(cue.behavior.detail, Look)
        and cue.behavior.detail.averted
        and rng.random() < LOOK_AWAY_CHANCE
    ]
    pauses = [*(pause.start for pause in turn.utterance.pauses), turn.utterance.end]
    prompted += [(turn.scene_time(t), "a pause") for t in pauses if rng.random() < PAUSE_CHANCE]
    prompted.sort()

    def gap() -> float:
        # Prompted blinks restart the wait, and add about a quarter to the rate.
        mean = 1.25 * 60 / style.blinks_per_minute
        return SHORTEST_GAP_S + rng.gamma(IRREGULARITY, mean / IRREGULARITY)

    blinks: list[tuple[float, str]] = []
    start, end = turn.span
    due = start + rng.random() * gap()
    while True:
        if prompted and prompted[0][0] <= due:
            time, cause = prompted.pop(0)
        else:
            time, cause = _on_phoneme(turn, character, due), "the eyes are dry"
        if time >= end - SHORTEST_GAP_S / 2:
            break
        if time >= (blinks[-1][0] + SHORTEST_GAP_S if blinks else start):
            blinks.append((time, cause))
        due = max(time, start) + gap()
    return [
        turn.cue(
            character, f"blink{n}", "faceLexeme", "BLINK", cause, BLINK, PHASES, start=turn.at(time)
        )
        for n, (time, cause) in enumerate(blinks)
    ]


def _on_phoneme(turn: Turn, character: str, time: float) -> float:
    """A speaker's blink waits for the end of the sound that is being made."""
    phones = turn.utterance.phones if character == turn.speaker else ()
    heard = time - turn.spoken.audio_start
    return next((turn.scene_time(p.end) for p in phones if p.start <= heard < p.end), time)

"""One turn's gestures: a stroke for each slot, with the preparations and holds between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np

from ...model.score import Phase, SyncRef
from ...model.stroke import REST, WRIST, Gesture, Side, Stroke, travel_time
from ...styles.gesture import GestureStyle
from ..turn import Cue, Turn
from .library import Library, load_library
from .matching import rank_sums, similar_in_duration
from .slots import Slot, slots_of

REPEAT_AFTER_S = 20.0
TRANSITION_WEIGHT = 1.0
SAME_FORM_COST = 0.6
"""In ranks, as a share of the candidates."""

LONGEST_HOLD_S = 1.3
"""Speakers hold between close strokes; dropping to rest each time looks mechanical."""
LAST_HOLD_S = 0.3
PREPARATION, RETRACTION, HURRY = 1.25, 2.0, 0.65
"""Shares of Fitts' time, which is for aimed moves. Talking hands take longer unless pressed."""


@dataclass(frozen=True)
class Placed:
    stroke: Stroke
    slot: Slot

    @property
    def start(self) -> float:
        return self.slot.apex - self.stroke.apex * self.stroke.duration

    @property
    def end(self) -> float:
        return self.start + self.stroke.duration


Recent = tuple[Placed, ...]
"""The state that a character carries from turn to turn: the strokes lately made."""


def plan_gestures(turns: Sequence[Turn], character: str, style: GestureStyle) -> Iterator[Cue]:
    library = load_library(style.library)
    recent: Recent = ()
    for turn in (turn for turn in turns if turn.speaker == character):
        cues, recent = _step(turn, recent, library, style)
        yield from cues


def _step(
    turn: Turn, recent: Recent, library: Library, style: GestureStyle
) -> tuple[list[Cue], Recent]:
    slots = slots_of(turn, style)
    placed: list[Placed] = []
    for slot, following in zip(slots, [*slots[1:], None], strict=False):
        room = following.apex - slot.apex if following else inf
        recent = tuple(one for one in recent if slot.apex - one.end < REPEAT_AFTER_S)
        if found := _match(slot, room, recent, library, style):
            placed.append(found)
            recent = (*recent, found)
    left_leads = turn.stream(turn.speaker, "hand").random() < style.left_hand
    hands: tuple[Side, Side] = ("L", "R") if left_leads else ("R", "L")
    return [_cue(turn, placed, index, hands) for index in range(len(placed))], recent


def _match(
    slot: Slot, room: float, recent: Recent, library: Library, style: GestureStyle
) -> Placed | None:
    rows = similar_in_duration(library.durations, slot.duration, room)
    if not len(rows):
        return None
    last = recent[-1] if recent and slot.apex - recent[-1].end < 2 * LONGEST_HOLD_S else None
    hand = last.stroke.poses[-1] if last else REST
    parameters = library.parameters[rows]
    places = (slot.percentiles * (len(rows) - 1)).astype(int)
    wanted = np.sort(parameters, axis=0)[places, np.arange(len(places))]
    travel = np.linalg.norm(library.first_wrists[rows] - hand[WRIST], axis=1, keepdims=True)
    distances = np.hstack([np.abs(parameters - wanted), travel])
    costs = rank_sums(distances, np.array([*style.weights, TRANSITION_WEIGHT if last else 0.0]))
    forms = [one.stroke.form for one in recent[-3:]]
    costs += [SAME_FORM_COST * len(rows) * forms.count(library.strokes[row].form) for row in rows]
    used = {one.stroke.id for one in recent}
    for row in rows[np.argsort(costs, kind="stable")]:
        option = Placed(library.strokes[row], slot)
        free_from = last.end if last else 0.0
        in_time = option.start - free_from >= HURRY * travel_time(hand, option.stroke.poses[0])
        if in_time and option.stroke.id not in used:
            return option
    return None


def _cue(turn: Turn, placed: Sequence[Placed], index: int, hands: tuple[Side, Side]) -> Cue:
    this, stroke = placed[index], placed[index].stroke
    follows = index > 0 and _chained(placed[index - 1], this)
    leads = index + 1 < len(placed) and _chained(this, placed[index + 1])
    came_from = placed[index - 1].stroke.poses[-1] if follows else REST
    phases = [
        Phase(PREPARATION * travel_time(came_from, stroke.poses[0])),
        Phase(0.0, hold=1),
        Phase.fixed(stroke.apex * stroke.duration),
        Phase.fixed((1 - stroke.apex) * stroke.duration),
        Phase(LAST_HOLD_S, hold=2),
        Phase.fixed(0.0) if leads else Phase(RETRACTION * travel_time(stroke.poses[-1], REST)),
    ]
    ties = {"stroke": turn.at(this.slot.apex)}
    if leads:
        ties["relax"] = SyncRef(f"{turn.id}:{_name(placed[index + 1])}", "start")
    cause = f"accent on '{turn.utterance.words[this.slot.word].text}'"
    gesture = Gesture(stroke, hands if stroke.both_hands else hands[:1])
    lexeme = stroke.form.upper()
    return turn.cue(turn.speaker, _name(this), "gesture", lexeme, cause, gesture, phases, **ties)


def _chained(first: Placed, second: Placed) -> bool:
    return second.start - first.end < LONGEST_HOLD_S


def _name(placed: Placed) -> str:
    return f"gesture.w{placed.slot.word}"

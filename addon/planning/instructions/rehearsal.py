"""Runs the instructions ahead of the performance, to learn how long the lines must wait."""

from collections.abc import Sequence
from dataclasses import replace

from ...model.details import CAMERA
from ...model.transcript import Spoken
from ..addressing import Speech
from ..setting import TICK_S, Setting, Thoughts
from ..turn import Turn
from .director import Director, Entry
from .output import Floor

BREATH_S = 0.2
"""From the end of a movement to the first word."""


class Rehearsal:
    def __init__(self, setting: Setting) -> None:
        # A blocking of its own, so that no one starts the performance where this leaves them.
        self._director = Director(
            Floor(replace(setting, survey=lambda: setting.world), False, True)
        )
        self._ticks, self._news = 0, Thoughts()

    def over(self, speech: Speech, floor_free: float) -> float:
        director, line = self._director, speech.line
        director.add_opening(line.id, line.place, speech.reading.orders, floor_free)
        first = self._ticks
        while any(_holds_up(one, speech.speaker) for one in director.entries):
            self._news = director.step(round(self._ticks * TICK_S, 6), self._news)
            self._ticks += 1
        return (self._ticks - 1) * TICK_S + BREATH_S if self._ticks > first else 0.0

    def said(self, speech: Speech, spoken: Spoken) -> None:
        span, orders = (spoken.start, spoken.end), speech.reading.orders
        turn = Turn(spoken, speech.speaker, CAMERA, (), None, span, (0, 0), orders=orders)
        self._director.add_turn(turn)


def rehearsal_of(setting: Setting, speeches: Sequence[Speech]) -> Rehearsal | None:
    """None if no line has anything to wait for."""
    orders = (order for speech in speeches if speech.line.text for order in speech.reading.orders)
    mimed = any(order.instruction and order.direction.actor for order in orders)
    return Rehearsal(setting) if mimed else None


def _holds_up(entry: Entry, speaker: str) -> bool:
    """Talk goes on while someone waits for something, unless that is to wait to speak."""
    if not entry.wordless or not entry.waiting:
        return entry.wordless
    acts = entry.run.stage.acts if entry.run else ()
    return entry.hand.actor == speaker and [act.kind for act in acts] == ["wait"]

"""Moves the cast a few seconds ahead, as a bake would, and again only when plans change."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import floor, inf

import numpy as np

from ..animating import play
from ..model.arrays import Ints
from ..model.clock import Clock
from ..model.controls import Signals
from ..model.memo import Memo
from ..model.schedule import Schedule, Timed
from ..model.stage import Track
from ..moving.troupe import Troupe
from ..performance import Performance
from ..planning.setting import Setting
from ..retarget.character import Character
from ..windows import character_within
from .pose import Pose
from .program import Program
from .reel import ControlRows, Reel

IN_GOOD_TIME_S = 0.4
AHEAD_S, MARGIN_S = 4.0, 1.0
"""A window's edges differ from the whole, so the margins are made and not shown."""
NOTICED_M = 0.005
"""A head that strays this far from where it was expected makes those who watch it look again."""


@dataclass(frozen=True)
class Bodies:
    """The cast and what is round it, with a row for each frame in which anything moves."""

    characters: Mapping[str, Character]
    props: Mapping[str, Track]
    clock: Clock
    frames: int = 1
    controls: Callable[[str, Signals, Ints], ControlRows] = lambda *_: ControlRows({})


class Lookahead:
    """A tick moves whoever has new plans, or else one of those who can wait their turn."""

    def __init__(self, setting: Setting, bodies: Bodies) -> None:
        self._setting, self._bodies = setting, bodies
        self._program = Program(bodies.characters)
        self._reels: dict[str, Reel] = {}
        self._memos = {name: Memo() for name in bodies.characters}
        self._in_line: dict[str, None] = {}
        self._good_until = dict.fromkeys(bodies.characters, -inf)
        self._until = -inf

    def poses(
        self, changes: Mapping[int, Timed | None], troupe: Troupe | None, now: float
    ) -> dict[str, Pose]:
        since = self._program.update(changes)
        if now > self._until - IN_GOOD_TIME_S:
            self._move_window(now)
        urgent = [
            name
            for name, until in self._good_until.items()
            if now > until or since.get(name, inf) < until + 2 * MARGIN_S
        ]
        if urgent or self._in_line:
            self._render(urgent or [next(iter(self._in_line))], troupe, now)
        return {name: self._reels[name].pose(now) for name in self._memos}

    def _move_window(self, now: float) -> None:
        bodies, rate = self._bodies, float(self._bodies.clock.rate)
        self._until = now + AHEAD_S
        first, last = (floor(rate * edge) for edge in (now - MARGIN_S, self._until + MARGIN_S))
        frames = np.arange(max(first, 0), last + 2)
        self._times, self._rows = frames / rate, np.minimum(frames, bodies.frames - 1)
        self._characters = {
            name: character_within(one, self._rows) for name, one in bodies.characters.items()
        }
        self._in_line = dict.fromkeys(bodies.characters)

    def _render(self, movers: Sequence[str], troupe: Troupe | None, now: float) -> None:
        setting, bodies, times = self._setting, self._bodies, self._times
        schedule = self._program.between(times[0], times[-1] + MARGIN_S)
        cast, styles, layers = setting.project.cast, setting.styles, setting.layers
        performance = Performance((), schedule, cast, styles, layers, ())
        heads = {name: reel.figure for name, reel in self._reels.items() if name not in movers}
        scene = self._characters, bodies.props, times, bodies.clock
        ahead = times[times >= now]
        for name, played in play(performance, *scene, movers, heads, troupe, self._memos):
            if heads and (old := self._reels.get(name)):
                stray = np.abs(old.figure.eyes.at(ahead) - played.figure.eyes.at(ahead)).max()
                watchers = _watching(schedule, name) if stray > NOTICED_M else ()
                self._in_line |= dict.fromkeys(watchers)
            controls = bodies.controls(name, played.signals, self._rows)
            self._reels[name], self._good_until[name] = Reel(played, controls, times), self._until
        self._in_line = {name: None for name in self._in_line if name not in movers}


def _watching(schedule: Schedule, name: str) -> list[str]:
    behaviors = (timed.behavior for timed in schedule.behaviors)
    return [one.character for one in behaviors if getattr(one.detail, "target", None) == name]

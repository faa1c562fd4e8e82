"""Moves the cast a few seconds ahead, as a bake would, and again only when plans change."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from math import floor

import numpy as np

from ..animating import play
from ..model.arrays import Ints
from ..model.clock import Clock
from ..model.controls import Signals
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

AHEAD_S, MARGIN_S = 3.0, 1.0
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
    def __init__(self, setting: Setting, bodies: Bodies) -> None:
        self._setting, self._bodies = setting, bodies
        self._program = Program(bodies.characters)
        self._reels: dict[str, Reel] = {}
        self._until = -1.0
        self._watchers: set[str] = set()
        """Their turn comes a tick later, so that the one who moved is not kept waiting."""

    def poses(
        self, changes: Mapping[int, Timed | None], troupe: Troupe | None, now: float
    ) -> dict[str, Pose]:
        since = self._program.update(changes)
        stale = {name for name, time in since.items() if time < self._until + MARGIN_S}
        if now > self._until:
            self._until = now + AHEAD_S
            self._render(self._bodies.characters.keys(), troupe, now)
        elif stale or self._watchers:
            self._render(stale or self._watchers, troupe, now)
        return {name: reel.pose(now) for name, reel in self._reels.items()}

    def _render(self, movers: Collection[str], troupe: Troupe | None, now: float) -> None:
        setting, bodies, rate = self._setting, self._bodies, float(self._bodies.clock.rate)
        frames = np.arange(
            max(floor((now - MARGIN_S) * rate), 0), floor((self._until + MARGIN_S) * rate) + 2
        )
        times, rows = frames / rate, np.minimum(frames, bodies.frames - 1)
        schedule = self._program.between(times[0], times[-1] + MARGIN_S)
        cast, styles, layers = setting.project.cast, setting.styles, setting.layers
        performance = Performance((), schedule, cast, styles, layers, ())
        characters = {name: character_within(one, rows) for name, one in bodies.characters.items()}
        heads = {name: reel.figure for name, reel in self._reels.items() if name not in movers}
        ahead, watchers = times[times >= now], set[str]()
        for name, played in play(
            performance, characters, bodies.props, times, bodies.clock, movers, heads, troupe
        ):
            old = self._reels.get(name)
            self._reels[name] = Reel(played, bodies.controls(name, played.signals, rows), times)
            if heads and old:
                stray = np.abs(old.figure.eyes.at(ahead) - played.figure.eyes.at(ahead)).max()
                watchers |= _watching(schedule, name) if stray > NOTICED_M else set()
        self._watchers = (self._watchers | watchers) - set(movers)


def _watching(schedule: Schedule, name: str) -> set[str]:
    behaviors = (timed.behavior for timed in schedule.behaviors)
    return {one.character for one in behaviors if getattr(one.detail, "target", None) == name}

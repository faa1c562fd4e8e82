"""Where a character's attention is: the points that its looks go to, one after another."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..model import rotations
from ..model.arrays import Floats
from ..model.details import Look
from ..model.easing import ramp, window
from ..model.rotations import FORWARD, RIGHT, UP
from ..model.schedule import Schedule, Timed
from ..model.stage import Stage

AHEAD_M = 2.5
"""How far off a character looks when there is nothing to look at."""


@dataclass(frozen=True)
class Viewer:
    """One character's view of the stage."""

    name: str
    stage: Stage

    def position(self, times: Floats) -> Floats:
        return self.stage.figures[self.name].eyes.at(times)

    def facing(self, times: Floats) -> Floats:
        return rotations.unit(self.stage.figures[self.name].facing.at(times))

    def angles(self, look: Look, times: Floats, aversion: float = 1.0) -> Floats:
        """Radians left and up from where the head faces, and metres away, a row per time."""
        if look.target in self.stage.figures:
            point = self.stage.figures[look.target].eyes.at(times)
        elif look.target in self.stage.props:
            point = self.stage.props[look.target].at(times)
        else:
            point = self.point(np.array([[0.0, 0.0, AHEAD_M]]), times)
        seen = rotations.rotate(rotations.inverse(self.facing(times)), point - self.position(times))
        right, forward, up = seen.T
        left_angle = np.arctan2(-right, forward) + aversion * np.radians(look.left)
        up_angle = np.arctan2(up, np.hypot(right, forward)) + aversion * np.radians(look.up)
        return np.stack([left_angle, up_angle, np.linalg.norm(seen, axis=1)], axis=1)

    def point(self, angles: Floats, times: Floats) -> Floats:
        """The inverse of `angles`."""
        left, up, distance = angles.T[..., None]
        level = FORWARD * np.cos(left) - RIGHT * np.sin(left)
        seen = distance * (level * np.cos(up) + UP * np.sin(up))
        return self.position(times) + rotations.rotate(self.facing(times), seen)


Aim = Callable[[Timed, Look, Floats], Floats]
"""A look's angles at some times."""
Shift = Callable[[float], tuple[float, float]]
"""The delay and the duration of a shift of so many degrees."""


def follow(schedule: Schedule, times: Floats, aim: Aim, shift: Shift) -> Floats:
    """Angles that go to each look and stay on it. The first look holds from the beginning."""
    looks = schedule.having(Look)
    angles = np.tile([0.0, 0.0, AHEAD_M], (len(times), 1))
    moves = [(-np.inf, -np.inf)]
    for before, (timed, look) in pairwise(looks):
        moment = np.array([timed.start])
        change = (aim(timed, look, moment) - aim(*before, moment))[0, :2]
        delay, duration = shift(float(np.degrees(np.hypot(*change))))
        moves.append((timed.start + delay, timed.start + delay + duration))
    for index, (timed, look) in enumerate(looks):
        start, end = moves[index]
        rows = window(times, start, moves[index + 1][1] if index + 1 < len(looks) else np.inf)
        weight = ramp(times[rows], start, end)[:, None] if index else 1.0
        angles[rows] += weight * (aim(timed, look, times[rows]) - angles[rows])
    return angles

"""Arm poses and gesture strokes that belong to no rig.

An arm pose is one row of numbers, the same for either side:

- the wrist, out, forward and up from its shoulder, in the chest's axes and in arm lengths;
- swivel: the elbow's turn about the line from shoulder to wrist, away from the body;
- palm: twist (0 as in a handshake, positive toward palm up), flexion, and bend to the thumb;
- the curl of each finger from the thumb on, 0 straight and 1 in a fist, then their spread;
- the lift of the shoulder.

Angles are radians.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from .arrays import Floats

Side = Literal["L", "R"]
SIDES: tuple[Side, Side] = ("L", "R")
OUTWARD = {"L": -1.0, "R": 1.0}
"""The sign of `out` along a character's right axis."""

WRIST = slice(0, 3)
SWIVEL = 3
PALM = slice(4, 7)
CURLS = slice(7, 12)
SPREAD = 12
SHRUG = 13
POSE_SIZE = 14

REST = np.array(
    [0.09, 0.11, -0.965, 0.35, -0.1, 0.1, 0.0, 0.4, 0.2, 0.27, 0.33, 0.38, 0.2, 0.0],
)
"""An arm that hangs, with a soft elbow and loosely curled fingers."""

TYPICAL_ARM_M = 0.52
"""Upper arm plus forearm, for timing a move before the rig is known."""


@dataclass(frozen=True, eq=False)
class Stroke:
    """The expressive phase of a gesture."""

    id: str
    form: str
    """What a viewer would call it: `beat`, `offer`, `chop`."""
    poses: Floats
    """Evenly spaced in time."""
    duration: float
    apex: float
    """The share of the duration at which the hand arrives."""
    both_hands: bool


@dataclass(frozen=True)
class Gesture:
    """What a gesture behaviour needs to know, beyond its times."""

    stroke: Stroke
    sides: tuple[Side, ...]
    """The leading hand first."""


@dataclass(frozen=True, eq=False)
class Arm:
    """One arm's motion, a row per frame."""

    poses: Floats
    weight: Floats
    """0 where the arm is left to the layers beneath."""


def travel_time(start: Floats, end: Floats) -> float:
    """Seconds that a hand takes from one pose to another, by Fitts' law."""
    metres = float(np.linalg.norm(end[WRIST] - start[WRIST])) * TYPICAL_ARM_M
    return 0.12 * float(np.log1p(100 * metres))

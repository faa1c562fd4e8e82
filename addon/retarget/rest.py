"""Brings arms down from the T or A pose that characters are modelled in."""

from collections.abc import Collection

import numpy as np

from ..model.arrays import Floats
from ..model.rotations import angle, inverse, rotate, unit
from ..model.stroke import OUTWARD, REST, SIDES, Side
from .arms import has_arm, reach
from .kinematics import Puppet, Turns

LEAST_SPREAD = np.radians(22)
MOST_ELBOW_BEND = np.radians(55)
MOST_RISE = 0.3
"""An arm held closer, more bent or higher than these was posed on purpose, and is left."""
SHOULDER_DROP = 0.09
"""Share of the arm's spread by which the shoulder sinks as the arm comes down."""


def lower_arms(puppet: Puppet, sides: Collection[Side] = SIDES) -> Turns:
    turns: dict[str, Floats] = {}
    for side in sides:
        if has_arm(puppet, side) and (spread := _modelling_spread(puppet, side)):
            turns |= reach(puppet, side, REST[None], drop=SHOULDER_DROP * spread)
    return turns


def _modelling_spread(puppet: Puppet, side: Side) -> float:
    """Radians from hanging, for an arm in a modelling pose; otherwise 0."""
    to_chest = inverse(puppet.axes(puppet.skeleton.chest)[0])
    shoulder, elbow, wrist = (
        rotate(to_chest, puppet.pose.positions[f"{part}.{side}"][0])
        for part in ("upper_arm", "forearm", "hand")
    )
    out, _, up = unit(wrist - shoulder) * [OUTWARD[side], 1, 1]
    straight = angle(elbow - shoulder, wrist - elbow) < MOST_ELBOW_BEND
    spread_out = out > np.sin(LEAST_SPREAD) and up < MOST_RISE
    return float(np.arctan2(out, -up)) if straight and spread_out else 0.0

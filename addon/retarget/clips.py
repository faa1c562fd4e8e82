"""Reads a moving skeleton as an action that belongs to no rig."""

from collections.abc import Collection

import numpy as np

from ..model.actions import ARM, Captured
from ..model.arrays import Floats
from ..model.motion import SHIFT
from ..model.rotations import (
    FORWARD,
    UP,
    from_vector,
    inverse,
    length,
    multiply,
    rotate,
    to_vector,
)
from ..model.skeleton import NECK
from ..model.stroke import SIDES
from .capture import captured
from .kinematics import Puppet
from .legs import can_stand, leg_length
from .limb import has_arm

LEAST_TURN = np.radians(0.5)
MOST_SHIFT, MOST_PELVIS_YAW = np.array([0.15, 0.15, 0.5]), np.radians(40)
"""The feet stay planted, so the hips can follow a clip only so far."""


def captured_clip(puppet: Puppet, frame_s: float, keyed: Collection[str]) -> Captured:
    """`keyed` are the roles that the clip has keys for. It leaves the other parts alone."""
    series = _trunk(puppet)
    for side in (side for side in SIDES if has_arm(puppet, side)):
        poses = captured(puppet, side)
        held = any(f"{part}.{side}" in keyed for part in ("upper_arm", "forearm", "hand"))
        if held or np.ptp(poses, axis=0).max() > LEAST_TURN:
            series[f"{ARM}.{side}"] = poses
    frames = max(len(one) for one in puppet.pose.rotations.values())
    samples = {
        (part, axis): tuple(np.broadcast_to(column, frames).round(4).tolist())
        for part, values in series.items()
        for axis, column in enumerate(values.T)
    }
    return Captured(max(frames - 1, 1) * frame_s, samples)


def _trunk(puppet: Puppet) -> dict[str, Floats]:
    """Each part's turn from the one beneath it, and the hips' from how they start."""
    skeleton = puppet.skeleton
    if not puppet.has("hips", "head"):
        return {}
    hips, chest = puppet.axes("hips"), puppet.axes(skeleton.chest)
    neck = puppet.axes(skeleton.present(skeleton.chest, *NECK)[-1])
    x, y, _ = rotate(hips[0], FORWARD)
    ground = from_vector(UP * np.arctan2(-x, y))
    pairs = {
        "pelvis": (ground, hips),
        "spine": (hips, chest),
        "neck": (chest, neck),
        "head": (neck, puppet.axes("head")),
    }
    turns = {part: to_vector(multiply(inverse(a), b)) for part, (a, b) in pairs.items()}
    turns["pelvis"][:, 2] = turns["pelvis"][:, 2].clip(-MOST_PELVIS_YAW, MOST_PELVIS_YAW)
    moved = {part: turn for part, turn in turns.items() if length(turn).max() > LEAST_TURN}
    if can_stand(puppet):
        places = puppet.pose.positions["hips"]
        shift = rotate(inverse(ground), places - places[0]) / leg_length(puppet)
        if length(shift).max() > LEAST_TURN:
            moved[SHIFT] = shift.clip(-MOST_SHIFT, MOST_SHIFT * [1, 1, 0])
    return moved

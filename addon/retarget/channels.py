"""Turns as the numbers that a control's own rotation mode takes."""

import numpy as np

from ..model import rotations
from ..model.arrays import Floats
from ..model.controls import Control, Signal, bone_control
from ..model.rotations import IDENTITY, inverse, multiply
from ..model.skeleton import FINGER_PARTS, LEG_PARTS, Skeleton
from .kinematics import Puppet, Turns

TOLERANCE = np.radians(0.3)
TOLERANCES = {
    **dict.fromkeys(("hips", *LEG_PARTS), np.radians(0.1)),  # their errors slide the feet
    **dict.fromkeys(FINGER_PARTS, np.radians(0.49)),
}
SHIFT_TOLERANCE_M = 0.0007


def rotation_control(skeleton: Skeleton, role: str) -> Control:
    joint = skeleton.joints[role]
    suffixes = {"QUATERNION": "quaternion", "AXIS_ANGLE": "axis_angle"}
    attribute = f"rotation_{suffixes.get(joint.rotation_mode, 'euler')}"
    return bone_control(skeleton.armature, joint.bone, attribute)


def channel_values(rotation: Floats, mode: str) -> Floats:
    """A series of rotations as the channels of that rotation mode hold them."""
    if mode == "QUATERNION":
        return rotations.continuous(rotation)
    if mode == "AXIS_ANGLE":
        turn = rotations.to_vector(rotation)
        angle = rotations.length(turn)
        return np.hstack([angle, np.where(angle > 0, rotations.unit(turn), [0.0, 1.0, 0.0])])
    return rotations.to_euler(rotation, mode)


def turn_signals(beneath: Puppet, turns: Turns, frames: int) -> list[Signal]:
    """What a Combine layer must hold for these turns. Joints that never turn are left out."""
    signals = []
    for role, turn in turns.items():
        if rotations.length(rotations.to_vector(turn)).max() < 1e-4:
            continue
        turn = np.broadcast_to(turn, (frames, 4))
        mode = beneath.skeleton.joints[role].rotation_mode
        tolerance = TOLERANCES.get(role.partition(".")[0], TOLERANCE)
        if mode == "QUATERNION":
            values, tolerance = rotations.continuous(turn), tolerance / 2
        else:
            # These modes combine by adding channels, so the offset depends on what lies beneath.
            under = np.broadcast_to(beneath.pose.channels[role], (frames, 4))
            values = _offsets(under, multiply(under, turn), mode)
        signals.append(Signal(rotation_control(beneath.skeleton, role), values, tolerance))
    return signals


def shift_signal(beneath: Puppet, shift: Floats) -> Signal:
    """The hips' location channels, for a move through the world."""
    hips, pose = beneath.skeleton.joints["hips"], beneath.pose
    into_channels = multiply(pose.channels["hips"], inverse(pose.rotations["hips"]))
    values = rotations.rotate(into_channels, shift) / hips.metres_per_unit
    control = bone_control(beneath.skeleton.armature, hips.bone, "location")
    return Signal(control, values, SHIFT_TOLERANCE_M / hips.metres_per_unit)


def _offsets(under: Floats, total: Floats, mode: str) -> Floats:
    if mode == "AXIS_ANGLE":
        unchanged = channel_values(IDENTITY[None], mode)
        return channel_values(total, mode) - channel_values(under, mode) + unchanged
    start = channel_values(np.vstack([under[:1], total]), mode)
    return start[1:] - channel_values(under, mode)

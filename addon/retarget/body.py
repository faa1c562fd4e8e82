"""Solves the body's layers from the bottom up, each against the pose beneath it."""

from collections.abc import Collection

import numpy as np

from ..model.arrays import Floats
from ..model.controls import Layer, Signals
from ..model.motion import SHIFT, Bends, Motion
from ..model.rotations import continuous, rotate
from ..model.skeleton import LEG_PARTS
from ..model.stage import Figure, Track
from .bends import bend
from .channels import shift_signal, turn_signals
from .gesture import gesture_turns
from .kinematics import Puppet, Turns
from .legs import can_stand, leg_length, plant_feet, sink_to_reach


def drive_body(
    puppet: Puppet, motion: Motion, frames: int, animated: Collection[str]
) -> tuple[Signals, Puppet]:
    """Each layer's signals, and the pose that they add up to.

    `animated` holds the roles that the user's own animation moves.
    """
    signals: Signals = {}
    turns, shift = _idle(puppet, motion.idle, animated)
    signals[Layer.IDLE] = turn_signals(puppet, turns, frames)
    if shift is not None:
        signals[Layer.IDLE].append(shift_signal(puppet, shift))
    puppet = puppet.turned(turns, shift)

    turns = gesture_turns(puppet, motion)
    signals[Layer.GESTURE] = turn_signals(puppet, turns, frames)
    puppet = puppet.turned(turns)

    turns = bend(puppet, motion.head)
    signals[Layer.GAZE] = turn_signals(puppet, turns, frames)
    return signals, puppet.turned(turns)


def figure_of(puppet: Puppet, times: Floats) -> Figure:
    eyes = puppet.skeleton.present("eye.L", "eye.R") or ["head"]
    between_eyes = np.mean([puppet.pose.positions[role] for role in eyes], axis=0)
    facing = continuous(puppet.axes("head"))
    return Figure(
        Track(times[: len(between_eyes)], between_eyes), Track(times[: len(facing)], facing)
    )


def _idle(puppet: Puppet, bends: Bends, animated: Collection[str]) -> tuple[Turns, Floats | None]:
    stepping = any(role.partition(".")[0] in ("hips", *LEG_PARTS) for role in animated)
    if SHIFT not in bends or stepping or not can_stand(puppet):
        return bend(puppet, {part: turn for part, turn in bends.items() if part != "pelvis"}), None
    if not puppet.skeleton.joints["hips"].metres_per_unit:
        return _idle(puppet, bends, ["hips"])
    turns = bend(puppet, bends)
    shift = rotate(puppet.axes("hips"), bends[SHIFT]) * leg_length(puppet)
    shift = shift + sink_to_reach(puppet, puppet.turned(turns, shift))
    return {**turns, **plant_feet(puppet, puppet.turned(turns, shift))}, shift

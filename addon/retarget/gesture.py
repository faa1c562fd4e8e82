"""The Gesture layer's turns: the torso's lean, then each arm from there."""

from ..model.arrays import Floats
from ..model.motion import Motion
from ..model.rotations import scaled
from .arms import has_arm, reach
from .bends import bend
from .kinematics import Puppet


def gesture_turns(puppet: Puppet, motion: Motion) -> dict[str, Floats]:
    turns = bend(puppet, motion.lean)
    leaning = puppet.turned(turns)
    for side, arm in motion.arms.items():
        if has_arm(puppet, side):
            reached = reach(leaning, side, arm.poses)
            turns |= {role: scaled(turn, arm.weight) for role, turn in reached.items()}
    return turns

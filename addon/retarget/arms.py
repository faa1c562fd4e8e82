"""Reaches arm poses on a rig, by two-bone IK solved into its FK controls."""

import numpy as np

from ..model.arrays import Floats
from ..model.rotations import (
    FORWARD,
    RIGHT,
    UP,
    between,
    cross,
    from_axes,
    from_vector,
    inverse,
    length,
    multiply,
    rotate,
    unit,
)
from ..model.skeleton import Skeleton
from ..model.stroke import OUTWARD, PALM, REST, SHRUG, SWIVEL, WRIST, Side
from ..model.torso import Torso
from .bends import bend
from .hands import hand_axes, shape_fingers
from .kinematics import Puppet

TYPICAL_SHOULDER = 0.33
"""Arm lengths from the midline, for which strokes are drawn."""
REACH = (0.3, 0.985)
CLEARANCE = 0.085
"""Arm lengths from the trunk's skin to the middle of the wrist."""
SHOULDER_LIFT = np.radians(5)
"""For each arm length that the wrist rises."""

LOW_AHEAD, ELBOW_THEN = unit(FORWARD - UP), unit(-FORWARD - UP)
"""With no swivel, the elbow of an arm that reaches low ahead points down and back."""

TWIST_SHARES = {"forearm": 0.6, "forearm_twist": 0.8}


def has_arm(puppet: Puppet, side: Side) -> bool:
    return puppet.has(*(f"{part}.{side}" for part in ("upper_arm", "forearm", "hand")))


def reach(puppet: Puppet, side: Side, poses: Floats, drop: float = 0.0) -> dict[str, Floats]:
    """The turns that bring one arm to these poses, its shoulder lowered by `drop` radians."""
    outward, skeleton = OUTWARD[side], puppet.skeleton
    lift = poses[:, SHRUG] + SHOULDER_LIFT * (poses[:, WRIST][:, 2] - REST[WRIST][2]) - drop
    turns = bend(puppet, {f"shoulder.{side}": -outward * FORWARD * lift[:, None]})
    puppet = puppet.turned(turns)
    chest = puppet.axes(skeleton.chest)
    upper, lower = _solve(puppet, side, _wrist_goal(puppet, side, poses), poses[:, SWIVEL])
    twist, flexion, deviation = poses[:, PALM].T[..., None]
    upper_at_rest, lower_at_rest, hand_at_rest = _axes_at_rest(skeleton, side)

    def twisted(share: float) -> Floats:
        return multiply(lower, from_vector(outward * FORWARD * twist * share))

    hand = multiply(twisted(1), from_vector(outward * UP * flexion), from_vector(RIGHT * deviation))
    forearm_share = TWIST_SHARES["forearm"] / (2 if puppet.has(f"forearm_twist.{side}") else 1)
    moves = {
        f"upper_arm.{side}": (upper, upper_at_rest),
        f"forearm.{side}": (twisted(forearm_share), lower_at_rest),
        f"forearm_twist.{side}": (twisted(TWIST_SHARES["forearm_twist"]), lower_at_rest),
        f"hand.{side}": (hand, hand_at_rest),
    }
    wanted = {
        role: multiply(chest, axes, inverse(at_rest), skeleton.joints[role].rest_rotation)
        for role, (axes, at_rest) in moves.items()
        if puppet.has(role)
    }
    return turns | puppet.turns_to(wanted) | shape_fingers(puppet, side, hand_at_rest, poses)


def _bone_lengths(puppet: Puppet, side: Side) -> tuple[float, float]:
    elbow = f"forearm.{side}"
    return puppet.distance(f"upper_arm.{side}", elbow), puppet.distance(elbow, f"hand.{side}")


def _wrist_goal(puppet: Puppet, side: Side, poses: Floats) -> Floats:
    """Metres from the shoulder in the chest's axes, clear of the trunk and within reach."""
    arm = sum(_bone_lengths(puppet, side))
    shoulders = puppet.skeleton.present("upper_arm.L", "upper_arm.R")
    half_width = puppet.distance(shoulders[0], shoulders[-1]) / 2
    shoulder = OUTWARD[side] * half_width * RIGHT
    goal = poses[:, WRIST] * arm
    # A hand drawn at the midline gets there on broad shoulders and on narrow ones.
    goal[:, 0] += np.minimum(goal[:, 0], 0.0) * (half_width / (TYPICAL_SHOULDER * arm) - 1)
    goal[:, 0] *= OUTWARD[side]
    if puppet.skeleton.torso is not None:
        goal = _outside(puppet.skeleton.torso, shoulder + goal, CLEARANCE * arm) - shoulder
    return unit(goal) * np.clip(length(goal), REACH[0] * arm, REACH[1] * arm)


def _outside(torso: Torso, points: Floats, margin: float) -> Floats:
    """Points pushed level, and smoothly, out of the trunk's rounded outline."""
    half_width, front, back = (
        np.interp(points[:, 2], torso.heights, outline)
        for outline in (torso.half_widths, torso.fronts, torso.backs)
    )
    middle = np.stack([np.zeros_like(front), (front + back) / 2], axis=1)
    radii = np.stack([half_width, (front - back) / 2], axis=1) + margin
    offsets = points[:, :2] - middle
    depth = np.maximum((np.abs(offsets / radii) ** 2.5).sum(axis=1) ** 0.4, 1e-6)
    cleared = 1 + 0.04 * np.logaddexp(0.0, (depth - 1) / 0.04)
    return np.column_stack([middle + offsets * (cleared / depth)[:, None], points[:, 2]])


def _solve(puppet: Puppet, side: Side, goal: Floats, swivel: Floats) -> tuple[Floats, Floats]:
    """Upper arm and forearm as rotations whose Y runs along them and whose X is the elbow's."""
    upper, lower = _bone_lengths(puppet, side)
    span, line = length(goal), unit(goal)
    pole = rotate(between(LOW_AHEAD, line), ELBOW_THEN)
    pole = rotate(from_vector(-OUTWARD[side] * line * swivel[:, None]), pole)
    along = (upper * upper - lower * lower + span * span) / (2 * span)
    elbow = line * along + pole * np.sqrt(np.maximum(upper * upper - along * along, 0.0))
    hinge = cross(pole, line)
    return from_axes(elbow, hinge), from_axes(goal - elbow, hinge)


def _axes_at_rest(skeleton: Skeleton, side: Side) -> tuple[Floats, Floats, Floats]:
    shoulder, elbow, wrist = (
        skeleton.joints[f"{part}.{side}"].rest_position for part in ("upper_arm", "forearm", "hand")
    )
    upper, lower = unit(elbow - shoulder), unit(wrist - elbow)
    # A clearly bent elbow shows its hinge; a straight one is taken to bend forward.
    bent = cross(upper, lower)
    hinge = unit(bent * (length(bent) / 0.3) ** 2 + 0.3 * cross(upper, FORWARD))
    return from_axes(upper, hinge), from_axes(lower, hinge), hand_axes(skeleton, side, hinge)

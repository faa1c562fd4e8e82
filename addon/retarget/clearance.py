"""Keeps hands and forearms out of the body and out of each other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..model.arrays import Flags, Floats
from ..model.easing import smoothstep
from ..model.rotations import UP, across, inverse, length, rotate, unit
from ..model.stroke import SWIVEL, WRIST, Side
from ..model.torso import Hull
from .hand_model import digits, placed
from .kinematics import Puppet
from .limb import Limb, Socket, solve

PASSES = 4
"""Moving a wrist turns its hand, so each pass leaves a little for the next."""
EASE_S = 0.08
"""A hand starts to give way this long before it would touch."""
FINGER, THUMB, KNUCKLE, PALM_RADIUS, WRIST_RADIUS = 0.05, 0.08, 0.08, 0.1, 0.13
"""Radii in hand lengths."""
FOREARM_SHARES, FOREARM_RADIUS = np.array([0.8, 0.55, 0.25]), 0.05
HEAD_MARGIN = 0.05
"""Arm lengths. The head moves after the arms are solved, and so needs more room."""
MOST_SWIVEL_STEP = np.radians(14)


@dataclass(frozen=True, eq=False)
class Posed:
    """An arm whose poses are fitted to its rig."""

    limb: Limb
    socket: Socket
    poses: Floats
    freedom: Floats
    """0 in frames where the arm is not ours to move."""


def cleared(
    puppet: Puppet, arms: Mapping[Side, Posed], frame_s: float, margin: float
) -> dict[Side, Posed]:
    """`margin` is in arm lengths."""
    hulls = puppet.skeleton.torso.hulls if puppet.skeleton.torso else ()
    radius, result = max(round(EASE_S / frame_s), 1), dict(arms)
    for _ in range(PASSES):
        if len(result) == 2:
            parting = _parting(*(_spheres(arm)[:2] for arm in result.values()))
            for sign, (side, arm) in zip((0.5, -0.5), list(result.items()), strict=True):
                result[side] = _pushed(arm, _eased(sign * parting, radius))
        for side, arm in list(result.items()):
            centres, radii, elbows = _spheres(arm)
            room = margin * arm.socket.metres
            # The forearm's upper half is cleared by the elbow, not by the wrist.
            push = _escape(puppet, hulls, centres[:, :-2], radii[:-2] + room, arm.socket.metres)
            result[side] = _pushed(arm, _eased(push, radius))
            sunk = _escape(
                puppet, hulls, elbows, np.array([radii[-1] / 2, radii[-1]]), arm.socket.metres
            )
            turn = np.minimum(length(sunk) / (0.3 * arm.socket.metres), MOST_SWIVEL_STEP)
            result[side].poses[:, SWIVEL] += _eased(turn, 2 * radius)[:, 0] * arm.freedom
    return result


def _spheres(arm: Posed) -> tuple[Floats, Floats, Floats]:
    """In the world: the centres and radii of spheres that fill hand and forearm, and the elbow."""
    reached, joints = solve(arm.limb, arm.poses), digits(arm.poses)
    roots = joints[:, :, 0]
    hand = [np.zeros_like(roots[:, :1]), roots[:, [0, 1, 4]], roots[:, [2, 4]] / 2]
    hand.append(joints[:, :, [1, 3]].reshape(len(joints), -1, 3))
    forearm = (
        reached.elbow[:, None] + FOREARM_SHARES[:, None] * (reached.wrist - reached.elbow)[:, None]
    )
    points = [placed(arm.limb, reached, np.hstack(hand)), forearm, reached.elbow[:, None]]
    sizes = (
        np.repeat([WRIST_RADIUS, KNUCKLE, PALM_RADIUS, THUMB, FINGER], [1, 3, 2, 2, 8])
        * arm.limb.hand
    )
    world = arm.socket.to_world(np.hstack(points))
    return (
        world[:, :-1],
        np.append(sizes, [FOREARM_RADIUS] * 3) * arm.socket.metres,
        world[:, [-1, -3]],
    )


def _pushed(arm: Posed, push: Floats) -> Posed:
    poses = arm.poses.copy()
    poses[:, WRIST] += arm.socket.direction(push) * (arm.freedom / arm.socket.metres)[:, None]
    return replace(arm, poses=poses)


def _escape(
    puppet: Puppet, hulls: tuple[Hull, ...], centres: Floats, radii: Floats, arm_m: float
) -> Floats:
    """The move, away from the spine or up off a lap, that takes every sphere out of every hull."""
    frames, positions = len(centres), puppet.pose.positions
    push = np.zeros((frames, 3))
    if not hulls:
        return push
    middle = centres.mean(axis=1)
    spine = positions[puppet.skeleton.present("hips", puppet.skeleton.chest)[0]]
    upward = rotate(puppet.axes(puppet.skeleton.chest), UP)
    away = unit(across(middle - spine, upward))
    spans = length(centres - middle[:, None]).max(axis=1) + radii.max() + HEAD_MARGIN * arm_m
    for hull in hulls:
        origin = np.broadcast_to(positions[hull.role], (frames, 3))
        to_hull = np.broadcast_to(inverse(puppet.axes(hull.role)), (frames, 4))
        rows = np.flatnonzero(_in_box(rotate(to_hull, middle - origin), hull, spans))
        if not len(rows):
            continue
        way = away[rows]
        if hull.role.startswith("thigh"):
            shin = positions[hull.role.replace("thigh", "shin")]
            lap = smoothstep(3 * length(across(unit(shin - origin), upward))[rows] - 1.6)
            way = unit(way + lap * (np.broadcast_to(upward, (frames, 3))[rows] - way))
        local = (centres[rows] - origin[rows, None]) @ rotate(to_hull[rows, None], np.eye(3))
        sizes = radii + (HEAD_MARGIN * arm_m if hull.role == "head" else 0.0)
        distance = _exit(hull, local, sizes, rotate(to_hull[rows], way))
        push[rows] = np.where(distance > length(push[rows]), distance * way, push[rows])
    return push


def _in_box(points: Floats, hull: Hull, room: Floats) -> Flags:
    return np.asarray(((points > hull.low - room) & (points < hull.high + room)).all(axis=-1))


def _exit(hull: Hull, centres: Floats, radii: Floats, way: Floats) -> Floats:
    """How far along `way` the spheres of each frame must go to be outside."""
    frame, sphere = np.nonzero(_in_box(centres, hull, radii[:, None]))
    depths = hull.offsets + radii[sphere, None] - centres[frame, sphere] @ hull.normals.T
    inside = depths.min(axis=1, initial=np.inf) > 0
    slopes = np.maximum(way[frame[inside]] @ hull.normals.T, 1e-6)
    depths = depths[inside]
    # A sphere that only grazes a far corner is not worth a long way round.
    exits = np.minimum((depths / slopes).min(axis=1), 4 * depths.min(axis=1))
    distance = np.zeros(len(centres))
    np.maximum.at(distance, frame[inside], exits)
    return distance[:, None]


def _parting(first: tuple[Floats, Floats], second: tuple[Floats, Floats]) -> Floats:
    """The move of the first arm that would take it out of the second."""
    (ours, our_radii), (theirs, their_radii) = first, second
    touching = our_radii[:, None] + their_radii
    overlap = (ours.min(axis=1) < theirs.max(axis=1) + touching.max()) & (
        theirs.min(axis=1) < ours.max(axis=1) + touching.max()
    )
    rows, push = np.flatnonzero(overlap.all(axis=1)), np.zeros((len(ours), 3))
    gaps = ours[rows, :, None] - theirs[rows, None]
    depths = touching - length(gaps)[..., 0]
    nearness = np.maximum(depths + 2 * touching, 0.0)[..., None]
    way = unit((nearness * gaps).sum(axis=(1, 2)))
    push[rows] = way * depths.max(axis=(1, 2), initial=0.0)[:, None]
    return push


def _eased(pushes: Floats, radius: int) -> Floats:
    """Smooth in time, and nowhere smaller."""
    if len(pushes) == 1:
        return pushes

    def windows(values: Floats) -> Floats:
        padded = np.pad(values, ((radius, radius), (0, 0)), mode="edge")
        return np.lib.stride_tricks.sliding_window_view(padded, 2 * radius + 1, axis=0)

    kernel = np.hanning(2 * radius + 3)[1:-1]
    size = windows(windows(length(pushes)).max(axis=-1)) @ (kernel / kernel.sum())
    return unit(windows(windows(pushes) @ kernel) @ kernel) * size

"""Gestures as arm poses over time: preparation, stroke, hold and retraction."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats
from ..model.easing import ramp, spline, window
from ..model.motion import Bends
from ..model.rotations import FORWARD, RIGHT, UP, length, unit
from ..model.schedule import Schedule, Timed
from ..model.stroke import (
    CURLS,
    OUTWARD,
    PALM,
    REST,
    SIDES,
    SPREAD,
    WRIST,
    Arm,
    Gesture,
    Side,
    travel_time,
)
from ..styles.gesture import GestureStyle
from .looking import Viewer

SECOND_HAND_LAG_S = 0.055
SECOND_HAND_SIZE = 0.88
"""Two hands that mirror each other exactly look like a puppet's."""
PALM_LAG_S, FINGER_LAG_S = 0.035, 0.07
"""Each joint down the arm follows through after the one above."""
HOLD_SAG, HOLD_SAG_S = 0.07, 1.2
"""A held hand sinks this share of the way to rest, on this time scale."""
IDLE_RETRACTION = 2.0
"""Share of Fitts' time in which a hand drops when the next gesture does not need it."""
TAKEOVER_SHARE = 0.5
"""Of the preparation: by then the gesture alone places the arm, whatever lies beneath."""


@dataclass(frozen=True)
class _Move:
    timed: Timed
    poses: Floats
    lag: float
    end: float
    """When this arm is at rest again; infinite if the next move takes over from the hold."""


def render_arms(
    schedule: Schedule, viewer: Viewer, times: Floats, style: GestureStyle
) -> dict[Side, Arm]:
    arms = {}
    for side in SIDES:
        if moves := _moves(schedule, side):
            poses, weight = _arm(moves, times)
            poses[:, PALM] = _arm(moves, times - PALM_LAG_S)[0][:, PALM]
            fingers = slice(CURLS.start, SPREAD + 1)
            poses[:, fingers] = _arm(moves, times - FINGER_LAG_S)[0][:, fingers]
            arms[side] = Arm(poses, weight)
    return arms


def render_lean(arms: dict[Side, Arm]) -> Bends:
    """The chest leans and turns a little after the hands."""
    bends = []
    for side, arm in arms.items():
        out, forward, up = (arm.poses[:, WRIST] - REST[WRIST]).T[..., None]
        turn = OUTWARD[side] * (2.5 * forward - 6.0 * out)
        bends.append(np.radians(UP * turn - RIGHT * 1.2 * forward - FORWARD * OUTWARD[side] * up))
    return {"spine": np.sum(bends, axis=0)} if bends else {}


def _moves(schedule: Schedule, side: Side) -> list[_Move]:
    own = [(timed, gesture) for timed, gesture in schedule.having(Gesture) if side in gesture.sides]
    moves = []
    for index, (timed, gesture) in enumerate(own):
        poses, lag = gesture.stroke.poses, 0.0
        if side != gesture.sides[0]:
            poses, lag = poses.copy(), SECOND_HAND_LAG_S
            poses[:, WRIST] = _blend(REST, poses, np.array(SECOND_HAND_SIZE))[:, WRIST]
        end, relax = timed.end, timed.sync["relax"]
        if end - relax < 1e-6:
            taken_over = index + 1 < len(own) and own[index + 1][0].start <= relax + 1e-6
            end = np.inf if taken_over else relax + IDLE_RETRACTION * travel_time(poses[-1], REST)
        moves.append(_Move(timed, poses, lag, end))
    return moves


def _arm(moves: list[_Move], times: Floats) -> tuple[Floats, Floats]:
    """Each move takes the arm from wherever the earlier ones have it, so nothing can jump."""
    poses, weight = np.tile(REST, (len(times), 1)), np.zeros(len(times))
    covered = 0.0
    for index, move in enumerate(moves):
        start, ready = move.timed.start, move.timed.sync["ready"]
        if np.isfinite(move.end):
            covered = max(covered, move.end + move.lag)
        else:
            following = moves[index + 1]
            covered = max(covered, following.timed.sync["ready"] + following.lag + 1e-6)
        rows = window(times, start, covered)
        own_times = times[rows] - move.lag
        own_poses, own_weight = _alone(move, own_times)
        poses[rows] = _blend(poses[rows], own_poses, ramp(own_times, start, ready))
        takeover = ramp(own_times, start, start + TAKEOVER_SHARE * (ready - start))
        weight[rows] += takeover * (own_weight - weight[rows])
    return poses, weight


def _alone(move: _Move, times: Floats) -> tuple[Floats, Floats]:
    sync = move.timed.sync
    knots = np.linspace(sync["strokeStart"], sync["strokeEnd"], len(move.poses))
    poses = spline(times, knots, move.poses)
    held = np.maximum(times - sync["strokeEnd"], 0.0) / HOLD_SAG_S
    poses = _blend(poses, REST, HOLD_SAG * held * held / (1 + held * held))
    if not np.isfinite(move.end):
        return poses, np.ones(len(times))
    let_go = move.end - TAKEOVER_SHARE * (move.end - sync["relax"])
    return _blend(poses, REST, ramp(times, sync["relax"], move.end)), 1 - ramp(
        times, let_go, move.end
    )


def _blend(start: Floats, end: Floats, share: Floats) -> Floats:
    """The wrist swings about the shoulder on an arc, where a straight line would cut inside."""
    share = share[..., None]
    poses = start + share * (end - start)
    from_reach, to_reach = length(start[..., WRIST]), length(end[..., WRIST])
    poses[..., WRIST] = unit(poses[..., WRIST]) * (from_reach + share * (to_reach - from_reach))
    return poses

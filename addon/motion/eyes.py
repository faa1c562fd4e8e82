"""The eyes: saccades between looks, small shifts within them, and lids that follow."""

import numpy as np

from ..model.arrays import Floats
from ..model.chance import stream
from ..model.details import Look
from ..model.face import Units
from ..model.motion import Eyes
from ..model.schedule import Schedule, Timed
from .looking import Viewer, follow

MOST_LEFT, MOST_UP, MOST_DOWN = np.radians([35, 20, 30])
FULL_UNIT = np.radians(30)

FIXATION_S = (0.5, 1.5)
FACE_POINTS = np.radians([[0.9, 0.0], [-0.9, 0.0], [0.0, 0.0], [0.0, -1.4]])
"""Left and up: a partner's two eyes, the bridge of the nose, and toward the mouth."""
WANDER = 2.0
"""Averted eyes drift this many times further."""


def render_eyes(schedule: Schedule, viewer: Viewer, times: Floats, blinks: Units) -> Eyes:
    """`viewer` sees the heads as they finally move, so the eyes hold a target through a nod."""

    def aim(timed: Timed, look: Look, when: Floats) -> Floats:
        angles = viewer.angles(look, when)
        angles[:, :2] += _fixations(look, when - timed.start)
        return angles

    angles = follow(schedule, times, aim, lambda degrees: (0.0, saccade_seconds(degrees)))
    angles[:, :2] = angles[:, :2].clip([-MOST_LEFT, -MOST_DOWN], [MOST_LEFT, MOST_UP])
    left, up = angles[:, :2].T / FULL_UNIT
    rising, falling = up.clip(0, 1), (-up).clip(0, 1)
    lids = {**blinks, "lids_up": rising, "lids_down": falling}
    sideways = {"look_left": left.clip(0, 1), "look_right": (-left).clip(0, 1)}
    looks = {"look_up": rising, "look_down": falling, **sideways}
    return Eyes(viewer.point(angles, times), lids, looks)


def saccade_seconds(degrees: float) -> float:
    return 0.021 + 0.0022 * degrees


def _fixations(look: Look, elapsed: Floats) -> Floats:
    count = int(elapsed.max(initial=0.0) / FIXATION_S[0]) + 1
    draws = stream(look.noise).random((count, 2))
    ends = np.cumsum(FIXATION_S[0] + draws[:, 0] * (FIXATION_S[1] - FIXATION_S[0]))
    points = FACE_POINTS[(draws[:, 1] * len(FACE_POINTS)).astype(int)]
    return np.asarray(points[np.searchsorted(ends, elapsed)] * (WANDER if look.averted else 1.0))

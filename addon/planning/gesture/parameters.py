"""The five expressive parameters of a stroke, measured from its poses."""

import numpy as np

from ...model.arrays import Floats
from ...model.stroke import CURLS, SWIVEL, TYPICAL_ARM_M, WRIST

PARAMETERS = ("velocity", "acceleration", "path", "swivel", "opening")

OPEN_HAND_M, FIST_M = 0.17, 0.08
"""Mean distance from the wrist to the fingertips."""


def measure(poses: Floats, durations: Floats) -> Floats:
    """For strokes of shape (n, samples, pose): m/s, m/s², metres, degrees and metres."""
    steps = np.linalg.norm(np.diff(poses[:, :, WRIST], axis=1), axis=2) * TYPICAL_ARM_M
    step_s = durations[:, None] / steps.shape[1]
    speeds = steps / step_s
    gains = np.diff(speeds, axis=1, prepend=0.0) / step_s
    first_peak = (np.diff(gains, axis=1, append=-np.inf) < 0).argmax(axis=1)
    curl = poses[:, :, CURLS].mean(axis=(1, 2))
    return np.stack(
        [
            speeds.max(axis=1),
            gains[np.arange(len(poses)), first_peak],
            steps.sum(axis=1),
            np.degrees(poses[:, :, SWIVEL].mean(axis=1)),
            OPEN_HAND_M + (FIST_M - OPEN_HAND_M) * curl,
        ],
        axis=1,
    )

"""Writes offsets in the form that a Combine layer takes for each kind of control."""

import numpy as np

from ...model.arrays import Floats
from ...model.face_rig import Channel

_TINY = 1e-9


def layer_values(channel: Channel, offsets: Floats) -> Floats:
    """The values of a Combine layer that moves a control by these offsets, a row each."""
    if channel.kind == "quaternion":
        return _quaternions(offsets)
    if channel.kind == "axis_angle":
        offsets = _axis_angles(channel.base, offsets) - channel.base
    return np.asarray(offsets + np.array(channel.identity))


def _quaternions(turns: Floats) -> Floats:
    angles = np.linalg.norm(turns, axis=1, keepdims=True)
    return np.hstack([np.cos(angles / 2), turns * np.sinc(angles / (2 * np.pi)) / 2])


def _axis_angles(base: tuple[float, ...], turns: Floats) -> Floats:
    base_axis = np.array(base[1:]) / max(float(np.linalg.norm(base[1:])), _TINY)
    first, then = _quaternions(base[0] * base_axis[None])[0], _quaternions(turns)
    scalar = first[0] * then[:, 0] - then[:, 1:] @ first[1:]
    vector = first[0] * then[:, 1:] + then[:, :1] * first[1:] + np.cross(first[1:], then[:, 1:])
    length = np.linalg.norm(vector, axis=1, keepdims=True)
    # No turn has no axis. It borrows that of the largest, so that the axis never swings.
    usual = vector[length.argmax()] / max(float(length.max()), _TINY)
    axes = np.where(length > 1e-6, vector / np.maximum(length, _TINY), usual)
    signs = np.where(axes @ usual < 0, -1.0, 1.0)[:, None]
    return np.asarray(signs * np.column_stack([2 * np.arctan2(length[:, 0], scalar), axes]))

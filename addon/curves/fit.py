"""Fits few Bezier keys, on whole frames and at the extremes, to a sampled signal."""

import numpy as np

from ..model.arrays import Flags, Floats, Ints
from ..model.controls import Signal
from ..model.keys import SMOOTH, STEPPED, Channel, Keys

SWING_TOLERANCES = 3.0
"""A turn of the signal is an extreme, and gets a key, if it swings by this many tolerances."""


def fit(signal: Signal, first_frame: int, pins: Ints) -> dict[Channel, Keys]:
    """Key each component on the same frames, among them the ends and the pinned rows.

    The keys between two pins depend on nothing outside them but the adjoining samples.
    """
    values = signal.values
    fixed = np.zeros(len(values), bool)
    fixed[[0, -1]] = fixed[pins] = fixed[signal.exact] = True
    if signal.stepped:
        slopes = np.zeros_like(values)
        fixed[1:] |= (values[1:] != values[:-1]).any(axis=1)
        rows = np.flatnonzero(fixed)
    else:
        slopes = _slopes(values)
        fixed |= _extremes(values, fixed, signal.tolerance * SWING_TOLERANCES)
        rows = _refine(values, slopes, fixed, signal.tolerance)
        rows = _prune(values, slopes, rows, fixed, signal.tolerance)
    style = STEPPED if signal.stepped else SMOOTH
    return {
        (signal.control, index): _keys(first_frame + rows, values[rows, index], slope, style)
        for index, slope in enumerate(slopes[rows].T)
    }


def constant(value: float, frame: int) -> Keys:
    """One key, which holds for all time."""
    return _keys(np.array([frame]), np.array([value]), np.zeros(1), SMOOTH)


def _slopes(values: Floats) -> Floats:
    """Per frame; level at a turn or beside a hold, so that the curve does not overshoot."""
    steps = np.diff(values, axis=0, prepend=values[:1], append=values[-1:])
    before, after = steps[:-1], steps[1:]
    agree = before * after > 0
    return np.where(agree, 2 * before * after / np.where(agree, before + after, 1.0), 0.0)


def _extremes(values: Floats, pinned: Flags, swing: float) -> Flags:
    """Between each two pins, the turns of the component that moves most."""
    found = np.zeros(len(values), bool)
    edges = np.flatnonzero(pinned)
    travel = np.add.reduceat(np.abs(np.diff(values, axis=0, append=values[-1:])), edges)
    for start, end, moved in zip(edges[:-1], edges[1:], travel[:-1], strict=True):
        if moved.max() > swing:
            found[start + _turns(values[start : end + 1, moved.argmax()], swing)] = True
    return found


def _turns(values: Floats, swing: float) -> Ints:
    direction = np.sign(np.diff(values))
    candidates = [*(np.flatnonzero(direction[1:] != direction[:-1]) + 1).tolist(), len(values) - 1]
    heights = values.tolist()
    turns, best, rising = [], 0, 0.0
    for row in candidates:
        change = heights[row] - heights[best]
        if change * rising > 0:
            best = row
        elif abs(change) > swing:
            turns.append(best)
            best, rising = row, change
    return np.array(turns, np.int64)


def _errors(values: Floats, slopes: Floats, rows: Ints) -> Floats:
    """At every row, how far the curve through these keys is from the signal."""
    widths = np.diff(rows)
    left, right = np.repeat(rows[:-1], widths), np.repeat(rows[1:], widths)
    width = (right - left)[:, None]
    t = (np.arange(len(left)) - left)[:, None] / width
    curve = (
        values[left]
        + (values[right] - values[left]) * (t * t * (3 - 2 * t))
        + (slopes[left] * (1 - t) - slopes[right] * t) * (width * t * (1 - t))
    )
    return np.append(np.linalg.norm(curve - values[:-1], axis=1), 0.0)


def _refine(values: Floats, slopes: Floats, keyed: Flags, tolerance: float) -> Ints:
    """Split every stretch that strays at its worst row, until none does."""
    keyed = keyed.copy()
    while True:
        rows = np.flatnonzero(keyed)
        errors = _errors(values, slopes, rows)
        worst = np.repeat(np.maximum.reduceat(errors, rows), np.diff(rows, append=len(values)))
        splits = (errors > tolerance) & (errors == worst)
        if not splits.any():
            return rows
        keyed |= splits


def _prune(values: Floats, slopes: Floats, rows: Ints, fixed: Flags, tolerance: float) -> Ints:
    """Drop the keys that later splits made needless, trying every other one at a time."""
    for parity in (1, 0, 1):
        order = np.arange(len(rows))
        since_fixed = order - np.maximum.accumulate(np.where(fixed[rows], order, 0))
        trial = (since_fixed > 0) & (since_fixed % 2 == parity)
        kept = rows[~trial]
        worst = np.maximum.reduceat(_errors(values, slopes, kept), kept)
        needed = worst[np.searchsorted(kept, rows, side="right") - 1] > tolerance
        rows = rows[~trial | needed]
    return rows


def _keys(frames: Ints, values: Floats, slopes: Floats, style: Floats) -> Keys:
    # Handles a third of the way to each neighbour make the Bezier the cubic that was fitted.
    thirds = np.diff(frames, prepend=frames[0] - 3, append=frames[-1] + 3) / 3
    reach = np.stack([-thirds[:-1], np.zeros(len(frames)), thirds[1:]], axis=1)
    points = np.stack([frames[:, None] + reach, values[:, None] + reach * slopes[:, None]], axis=-1)
    return Keys(points, np.tile(style, (len(frames), 1)))

"""Picks the stroke whose parameters rank nearest to the wanted ones."""

import numpy as np

from ...model.arrays import Floats, Ints

DURATION_LEEWAY = 0.2


def similar_in_duration(durations: Floats, slot_s: float, room_s: float) -> Ints:
    """The strokes about as long as the slot that end before the next slot starts."""
    near = np.abs(durations - slot_s) <= DURATION_LEEWAY * slot_s + 1e-9
    return np.flatnonzero(near & (durations <= room_s))


def rank_sums(distances: Floats, weights: Floats) -> Floats:
    """Each row's weighted sum of its ranks, from 1, in the columns. Ties share a rank."""
    ranks = [np.searchsorted(np.sort(column), column) + 1 for column in distances.round(9).T]
    return np.asarray(weights @ np.array(ranks))

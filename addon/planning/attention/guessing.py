"""Where to look for a thing that is out of sight."""

from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats
from ...model.rotations import unit
from .belief import Belief

CLEARLY_LIKELIER = 1.25
ELSEWHERE = np.cos(np.radians(14))
WORTH_A_GLANCE = 0.02
"""Of the best cell's chance."""
TURNING_COST = 0.3
"""The share of a place's appeal that is lost if it lies straight behind."""


def likeliest(belief: Belief, weights: Floats | float = 1.0) -> Floats:
    """The best cell's centre, drawn toward those of its neighbours that are likely too."""
    grid, odds = belief.map
    odds = odds * weights
    x, y = np.unravel_index(odds.argmax(), odds.shape)
    cells = tuple(np.array(grid.near(grid.centres[x, y])).T)
    shares = odds[cells] ** 2 + 1e-300
    return np.asarray(shares @ grid.centres[cells] / shares.sum())


@dataclass
class Guess:
    """The eyes rest on the likeliest place, and when that shows nothing, try another."""

    place: Floats
    since: float
    aside: bool = False


def guess(
    belief: Belief,
    old: Guess | None,
    eye: Floats,
    way: Floats,
    ahead: Floats | None,
    now: float,
    times: tuple[float, float],
    rng: np.random.Generator,
) -> Guess:
    """`times`: the shortest glance and the dwell. `ahead` is given if the body cannot turn."""
    if old is not None and now - old.since < times[0] - 1e-6:
        return old
    grid, odds = belief.map
    ways = unit(grid.centres - eye)
    appeal: Floats = 1.0 - TURNING_COST * (1 - ways @ way) / 2
    if ahead is not None:
        appeal *= np.where(ways @ ahead > -0.45, 1.0, 1e-6)
    best = likeliest(belief, appeal)
    if old is None:
        return Guess(best, now)
    bored = now - old.since >= times[1] * (0.6 if old.aside else 1.0)
    if old.aside:
        return Guess(best, now) if bored else old
    chances = odds * appeal
    if chances.max() > CLEARLY_LIKELIER * chances[grid.near(old.place)[0]] and (
        np.linalg.norm(best - old.place) > grid.cell / 2
    ):
        return Guess(best, now)
    others = chances * (ways @ unit(old.place - eye) < ELSEWHERE)
    others *= others > WORTH_A_GLANCE * chances.max()
    if not bored or not others.any():
        return old
    cell = rng.choice(others.size, p=others.ravel() / others.sum())
    return Guess(grid.centres.reshape(-1, 3)[cell], now, aside=True)

"""How strongly a behaviour that comes, stays and goes is showing."""

from ..model.arrays import Floats
from ..model.easing import ramp, window
from ..model.schedule import Timed


def envelope(timed: Timed, times: Floats) -> tuple[slice, Floats]:
    """The rows that a behaviour with four sync points covers, and its weight in them."""
    start, full, relax, end = timed.sync.values()
    rows = window(times, start, end)
    return rows, ramp(times[rows], start, full) * (1 - ramp(times[rows], relax, end))

"""Joins what several sources have asked of the same bodies."""

from collections.abc import Sequence

from ..model.schedule import Schedule
from ..model.score import Block
from .solve import solve


def joined(parts: Sequence[Schedule], later: Sequence[tuple[float, Block]] = ()) -> Schedule:
    """`later` are blocks, each with the time at which it is sent."""
    schedule = solve(
        (),
        Schedule(
            tuple(timed for part in parts for timed in part.behaviors),
            tuple(warning for part in parts for warning in part.warnings),
        ),
    )
    for time, block in later:
        schedule = solve([block], schedule, time)
    return schedule

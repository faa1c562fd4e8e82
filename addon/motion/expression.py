"""Face units over time."""

from collections.abc import Collection

import numpy as np

from ..model.arrays import Floats
from ..model.details import Expression
from ..model.face import Units
from ..model.schedule import Schedule
from .envelopes import envelope


def render_units(schedule: Schedule, times: Floats, wanted: Collection[str]) -> Units:
    """Where two behaviours work one unit, it follows the stronger."""
    units: dict[str, Floats] = {}
    for timed, expression in schedule.having(Expression):
        rows, weight = envelope(timed, times)
        for name, peak in expression.units.items():
            if name in wanted:
                if name not in units:
                    units[name] = np.zeros(len(times))
                units[name][rows] = np.maximum(units[name][rows], min(peak, 1.0) * weight)
    return units

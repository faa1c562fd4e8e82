"""A face's motion, in units that belong to no rig."""

from collections.abc import Mapping
from dataclasses import dataclass

from .arrays import Floats, Ints

Units = Mapping[str, Floats]
"""Signals from 0 to 1, one value per sampled time. A unit that is left out is at 0."""

FACS_UNITS = (1, 2, 4, 5, 6, 7, 9, 10, 12, 14, 15, 16, 17, 18, 20, 23, 24, 25, 26)
EXPRESSION_UNITS = tuple(f"au{number}.{side}" for number in FACS_UNITS for side in "LR")
"""FACS action units. L and R are the character's own sides."""

LID_UNITS = ("blink.L", "blink.R", "lids_up", "lids_down")
"""A blink of 1 shuts the eye. The lids follow a look up or down, which is 30 degrees at 1."""

LOOK_UNITS = ("look_up", "look_down", "look_left", "look_right")
"""The eyes' turn, 30 degrees at 1, for a face whose eyes are shape keys."""


@dataclass(frozen=True, eq=False)
class Mouth:
    """Speech on jaw, lips and tongue."""

    units: Units
    seal: Floats
    """1 where the lips must meet, whatever the expression."""
    contacts: Ints
    """The samples at which lips meet lips or teeth, which key fitting must keep exactly."""

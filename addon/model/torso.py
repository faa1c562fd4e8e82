"""The shape of a character's body."""

from dataclasses import dataclass

from .arrays import Floats


@dataclass(frozen=True, eq=False)
class Torso:
    """The trunk's outline in metres, a row per height, from between the shoulders."""

    heights: Floats
    half_widths: Floats
    fronts: Floats
    backs: Floats

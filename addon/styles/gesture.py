"""How a character uses the hands."""

from typing import Annotated

from msgspec import Meta

from ..presets import Record
from .numbers import Amount, Share


class GestureStyle(Record, frozen=True):
    library: str = "default"
    strokes_per_minute: Amount = 38.0
    energy: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    """Moves the wanted speed and size up or down the library's range."""
    left_hand: Share = 0.3
    """The share of turns that the left hand leads."""
    weights: tuple[Amount, Amount, Amount, Amount, Amount] = (1.0, 1.0, 1.0, 1.0, 1.0)
    """For velocity, acceleration, path length, swivel and hand opening."""

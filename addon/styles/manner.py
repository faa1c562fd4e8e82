"""How a character looks, listens and stands."""

from ..presets import Record
from .numbers import Amount, Positive, Share


class GazeStyle(Record, frozen=True):
    nets: tuple[str, ...] = ("planning", "comment", "control", "feedback", "glances")
    chances: dict[str, Share] = {}  # noqa: RUF012 (msgspec copies it)
    """By node name, in place of the chance that its net gives."""
    head_share: Share = 0.85
    """How much of the way to a partner the head turns."""
    head_motion: Amount = 1.0
    blinks_per_minute: Positive = 19.0


class FaceStyle(Record, frozen=True):
    brows: Share = 0.5
    """The chance of raised brows on a strong accent."""
    smiles: Share = 0.3
    """The chance of a smile at a pause."""


class IdleStyle(Record, frozen=True):
    action: str = "standing"
    amount: Amount = 1.0
    breaths_per_minute: Positive = 15.0
    weight_shifts_per_minute: Amount = 4.0

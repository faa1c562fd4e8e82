"""What can be done to a behaviour or a block once it has been sent."""

from dataclasses import dataclass
from typing import Literal

Curve = Literal["linear", "smooth", "instant"]


@dataclass(frozen=True)
class Cutoff:
    """An interrupt or a takeover, in seconds from the behaviour's start."""

    after: float
    planned: tuple[float, ...]
    """Where its sync points were until then."""


@dataclass(frozen=True)
class ParameterChange:
    """Takes a running behaviour's `amount` or `volume` from one value to another."""

    behavior: str
    parameter: Literal["amount", "volume"]
    first: float | None
    """None for the value that it has."""
    last: float
    curve: Curve = "linear"


@dataclass(frozen=True)
class Change:
    """A `ParameterChange` that has begun, in seconds from the start of what it changes."""

    id: str
    start: float
    end: float
    how: ParameterChange


@dataclass(frozen=True)
class Activate:
    """Starts a block that was planned beforehand."""

    block: str


@dataclass(frozen=True)
class Wait:
    """Time passes, and nothing moves."""

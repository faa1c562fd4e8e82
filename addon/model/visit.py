"""What a place sounds like and what a visitor does there, measured before the minds start."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from .events import Event
from .plays import Play
from .transcript import Contour, Utterance


@dataclass(frozen=True)
class Sound:
    """An ambient sound or an effect."""

    play: Play
    length: float
    level: Contour
    """0 in silence and 1 at full scale, by decibels."""
    starts: tuple[float, ...] = ()
    """When it sounds unasked."""


@dataclass(frozen=True)
class Visit:
    sounds: Mapping[str, Sound] = field(default_factory=dict)
    phrases: Mapping[str, tuple[Utterance, ...]] = field(default_factory=dict)
    """By name, those among which an actor chooses."""
    events: tuple[Event, ...] = ()
    """Recorded messages, and movement in the visitor's video."""
    duration: float = 0.0
    """Of the recordings."""

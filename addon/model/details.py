"""What each kind of behaviour needs to know, beyond its times."""

from collections.abc import Mapping
from dataclasses import dataclass

from .stroke import Gesture
from .transcript import Utterance

CAMERA = ""
"""The target of a character who has no one else to look at."""


@dataclass(frozen=True)
class Say:
    utterance: Utterance


@dataclass(frozen=True)
class Look:
    """A look at a character, an object or the camera, or that many degrees off it."""

    target: str
    left: float = 0.0
    up: float = 0.0
    noise: int = 0
    """Seeds the small shifts that the eyes make while they rest there."""

    @property
    def averted(self) -> bool:
        return bool(self.left or self.up)


@dataclass(frozen=True)
class HeadMove:
    degrees: float
    repetition: int = 1


@dataclass(frozen=True)
class Expression:
    units: Mapping[str, float]
    """Each face unit's value at the peak."""


@dataclass(frozen=True)
class Act:
    """An action from `presets/actions`, played with its own noise."""

    action: str
    amount: float = 1.0
    noise: int = 0


Detail = Say | Look | HeadMove | Expression | Gesture | Act

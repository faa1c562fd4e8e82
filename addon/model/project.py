"""What a scene remembers about its conversation. This is a stored format."""

from dataclasses import dataclass, field
from pathlib import Path

from .dialogue import Dialogue
from .manner import Chances, Eyeline
from .speech_options import SpeechOptions
from .transcript import VoiceNorm

LAYER_NAMES = ("lips", "expression", "gaze", "gesture", "idle")


@dataclass(frozen=True)
class Settings:
    layers: tuple[str, ...] = LAYER_NAMES
    seed: int = 0
    preset: str = "default"
    speech: SpeechOptions = field(default_factory=SpeechOptions)


@dataclass(frozen=True)
class Part:
    """One character in the cast."""

    object: str = ""
    """The armature or, for a character with none, the object; empty until one is chosen."""
    file: str = ""
    """The name of the file that it was imported from, so that it is not imported twice."""
    preset: str = ""
    """Its own style, in place of the scene's."""
    bones: dict[str, str] = field(default_factory=dict)
    """Corrections to the mapping, by role; an empty name leaves the role unplayed."""
    shapes: dict[str, tuple[str, ...]] = field(default_factory=dict)
    chances: Chances = field(default_factory=dict)
    eyelines: tuple[Eyeline, ...] = ()


@dataclass(frozen=True)
class Project:
    dialogue: Dialogue | None = None
    cast: dict[str, Part] = field(default_factory=dict)
    """By the name that the dialogue uses."""
    settings: Settings = field(default_factory=Settings)
    norms: dict[str, VoiceNorm] = field(default_factory=dict)
    origin: int | None = None
    """The frame of time 0, from the first bake on."""
    folder: Path | None = None
    """Where the .blend was when this was stored, so that files beside it can move with it."""

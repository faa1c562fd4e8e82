"""What the user can choose about hearing and voicing lines."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class SpeechOptions:
    """Each field is a keyword of the Python API and a flag of the command line."""

    audio: Path | None = None
    """One recording for the whole input, or a folder with a file per line (ID.wav)."""
    language: str = "en"
    """The language spoken, as a code such as en, en-gb, es or ja."""
    require_audio: bool = False
    """Refuse a line that has no recording, instead of giving it a synthetic voice."""
    voices: Mapping[str, str] = field(default_factory=dict)
    """A synthetic voice by speaker: female, male, an espeak-ng variant or a Piper voice."""

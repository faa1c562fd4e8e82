"""What the user can choose about hearing and voicing lines."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class SpeechOptions:
    """Each field is a keyword of the Python API and a flag of the command line."""

    audio: Path | None = None
    """One recording for the whole input, or a folder with a file per line (ID.wav)."""
    language: str = "en"
    require_audio: bool = False

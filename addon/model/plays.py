"""Sounds other than the lines."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Play:
    """What an `audiofile` behaviour sounds. Its character may be empty."""

    file: Path
    volume: float = 1.0
    pan: float = 0.0
    made: bool = False
    """Byplay made the file, in its cache, so a scene packs it."""

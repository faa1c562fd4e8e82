"""Finds each line's recording."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..model.dialogue import Line
from ..model.errors import InputError, Place
from ..model.speech_options import SpeechOptions
from .audio import is_audio


def with_recordings(lines: Sequence[Line], options: SpeechOptions) -> tuple[list[Line], list[str]]:
    """The lines with the audio that the options give them, and a warning for each take missing."""
    folder = options.audio if options.audio and options.audio.is_dir() else None
    takes = _takes(folder) if folder else {}
    found, warnings = [], []
    for line in lines:
        take = takes.get(line.id.casefold()) if folder else options.audio
        found.append(line if line.audio else replace(line, audio=take))
        if found[-1].audio or not any(map(str.isalnum, line.text)):
            continue
        cause = f"line {line.id} has no recording" + (f" in {folder}" if folder else "")
        if options.require_audio:
            remedy = f"Save its take there as {line.id}.wav" if folder else "Give one with --audio"
            raise InputError(line.place, cause, remedy)
        if folder:
            warnings.append(f"{line.place}: {cause}, so a synthetic voice speaks it.")
    return found, warnings


def content_hash(path: Path) -> str:
    """What identifies a recording, whatever it is called."""
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        cause = f"cannot be read ({error.strerror or error})"
        raise InputError(Place(str(path)), cause, "Check the recording's path") from None


def _takes(folder: Path) -> dict[str, Path]:
    """By lower-case id. Of two files with one name the WAV wins, and is read even if damaged."""
    try:
        files = sorted(folder.iterdir())
    except OSError as error:
        cause = f"cannot be read ({error.strerror or error})"
        raise InputError(Place(str(folder)), cause, "Check the folder's permissions") from None
    waves = [file for file in files if file.suffix.lower() == ".wav"]
    return {file.stem.casefold(): file for file in (*filter(is_audio, files), *waves)}

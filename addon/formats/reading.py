"""Reads a file as dialogue, choosing its reader by suffix and content."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from ..model.dialogue import Dialogue, Line
from ..model.errors import InputError, Place
from .fountain import read_fountain
from .plain import read_plain
from .speeches import Script, dialogue_of
from .text_files import TextFile, check_file, read_text

# Text that would otherwise be spoken, markup and all.
_OTHER_FORMATS = {
    "rich text (RTF)": re.compile(r"\A\s*\{\\rtf"),
    "a PDF": re.compile(r"\A%PDF-"),
    "XML or HTML": re.compile(r"\A\s*<(?:\?xml|!doctype|html)", re.IGNORECASE),
    "JSON": re.compile(r'\A\s*(?:\[\s*)?\{\s*"'),
    "a TextGrid": re.compile(r'\A\s*File type = "ooTextFile'),
    "subtitles": re.compile(r"\A\s*\[Script Info\]|^[\d:.,]+ *--> *\d", re.MULTILINE),
}
# A screenplay's action has these before a colon, so they are no sign of a plain script.
_CAPTIONS = ("SUPER", "TITLE", "TITLE CARD", "INSERT", "SIGN", "CHYRON", "CAPTION", "SFX", "NOTE")
_MAX_CUE_WORDS = 4  # longer capitals in a file that is not named as Fountain are a title or a shout


def read_dialogue(path: Path) -> Dialogue:
    """The lines of a script."""
    check_file(path)
    reader = READERS.get(path.suffix.lower())
    if reader is None:
        raise InputError(
            Place(str(path)),
            f"{path.suffix} files are not read as scripts",
            "Save it as Fountain (.fountain), or as `NAME: words` lines (.txt)",
        )
    return dialogue_of(path, reader(path))


def read_recording(audio: Path, text: Path | None) -> Dialogue:
    """The lines of a recording: those of `text`, or else one whose words are still unknown."""
    check_file(audio)
    if text is None:
        return Dialogue(audio, (Line("l1", None, "", Place(str(audio)), audio=audio),))
    dialogue = read_dialogue(text)
    lines = tuple(replace(line, audio=audio) for line in dialogue.lines)
    return Dialogue(audio, lines, dialogue.warnings)


def _read_screenplay(path: Path) -> Script:
    """Fountain, unless more of the file reads as `NAME: words`."""
    file = _script_text(path)
    script = max(read_fountain(file), read_plain(file), key=_named_speeches)
    return replace(script, warnings=file.warnings + script.warnings)


def _read_text(path: Path) -> Script:
    """Plain text, unless more of the file reads as Fountain."""
    file = _script_text(path)
    plain, fountain = read_plain(file), read_fountain(file)
    script = fountain if _clear_cues(fountain) > _named_speeches(plain) else plain
    return replace(script, warnings=file.warnings + script.warnings)


def _script_text(path: Path) -> TextFile:
    file = read_text(path)
    if not file.text.strip():
        raise InputError(file.place(), "is empty", "Write some dialogue in it, as `NAME: words`")
    for kind, sign in _OTHER_FORMATS.items():
        if sign.search(file.text):
            remedy = "Save the dialogue as plain text or Fountain"
            raise InputError(file.place(), f"holds {kind}, not a plain script", remedy)
    return file


def _named_speeches(script: Script) -> int:
    return sum(line.speaker not in (None, *_CAPTIONS) for line in script.speeches)


def _clear_cues(script: Script) -> int:
    """The speeches that cannot be mere wrapped capitals, as in a corpus transcript."""
    return sum(
        len((line.speaker or "").split()) <= _MAX_CUE_WORDS and not line.text.isupper()
        for line in script.speeches
    )


READERS: dict[str, Callable[[Path], Script]] = {
    ".fountain": _read_screenplay,
    ".spmd": _read_screenplay,
    ".txt": _read_text,
    ".text": _read_text,
    ".md": _read_text,
    ".lab": _read_text,
    "": _read_text,
}
"""By lower-case suffix."""

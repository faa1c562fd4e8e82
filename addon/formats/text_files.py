"""Opens a text file however it was saved, and refuses what is not one."""

import codecs
import re
import unicodedata
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ..model.errors import InputError, Place
from .limits import MAX_ROWS, MAX_TEXT_BYTES

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_LATIN_PAGES = ("cp1252", "mac_roman", "cp1250", "cp850")  # likeliest first
_OTHER_PAGES = (
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp932",
    "gb18030",
    "big5",
    "cp949",
)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_MAX_STRAY_CONTROLS = 2  # more than a slip of the keyboard leaves
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*[mK]")
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\xad\x1a]")
_LINE_END = re.compile("\r{0,2}\n|[\r\x0b\x0c\x85\u2028\u2029]")
# What a wrong code page makes of Latin text. Each match counts against that page.
_MISREAD = re.compile(
    r"[^\x00-\x7f\w‘’“”„–—…«»¡¿€£°\xa0]|[ƒªº¹²³¼½¾µˆˇﬁﬂı]"  # a rare sign
    r"|(?<=[a-z])[À-ÞŒŠŽŸ]|(?<=[A-Z]{2})[à-þ]"  # the wrong case
    r"|(?<=\w)[‘“”„«»¡¿€£°](?=\w)|(?<=\w)[„¡¿]"  # a sign inside a word
    r"|(?<=\s)[ÐÑÒÓÔÕ](?=[\sA-Z]|[a-z]{3})"  # a Mac's dashes and quotes
)


class Row(NamedTuple):
    """One line of a file, numbered from 1."""

    number: int
    text: str


@dataclass(frozen=True)
class TextFile:
    """A file's text: composed Unicode, with `\\n` for every line end."""

    path: Path
    text: str
    warnings: tuple[str, ...] = ()

    def rows(self) -> list[Row]:
        if self.text.count("\n") > MAX_ROWS:
            raise InputError(self.place(), f"has over {MAX_ROWS:,} rows of text", "Split it")
        return [Row(number, text) for number, text in enumerate(self.text.split("\n"), 1)]

    def place(self, line: int | None = None) -> Place:
        return Place(str(self.path), line)


def excerpt(text: str) -> str:
    """The start of some text, quoted for a message."""
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= 40 else f'"{words[:37]}..."'


def keyword(text: str) -> str:
    """A name as it is compared: whatever its case, its letters' width, or a full stop after it."""
    plain = unicodedata.normalize("NFKC", text).casefold().strip()
    return plain.rstrip(".:") or plain


def cleaned(text: str) -> str:
    """Text from inside a container, in the same form as a text file's."""
    return unicodedata.normalize("NFC", _CONTROL.sub("", _visible(text)))


def check_file(path: Path) -> None:
    """Refuse a path that is not a file."""
    place = Place(str(path))
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError, ValueError):
        raise InputError(place, "there is no such file", "Check its name and folder") from None
    except OSError as error:
        raise _unreadable(place, error) from None
    if path.is_dir():
        raise InputError(place, "is a folder", "Give one of the files in it")


def read_bytes(path: Path, limit: int) -> bytes:
    """A file's content, if it has at most `limit` bytes."""
    check_file(path)
    place = Place(str(path))
    try:
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise _unreadable(place, error) from None
    if len(data) > limit:
        cause = f"is over {limit / 1e6:g} MB, too large for a script"
        raise InputError(place, cause, "Check that it is the right file, or split it")
    return data


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> TextFile:
    """A text file in any Unicode encoding or, with a warning, in a legacy code page."""
    data = read_bytes(path, limit)
    place = Place(str(path))
    certain = _unicode_encoding(data)
    encoding = certain or _legacy_encoding(data, place)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        cause = f"is not text, or is damaged: byte {error.start} is not valid {encoding.upper()}"
        raise InputError(place, cause, "Save the script again as UTF-8 text") from None
    text = _visible(text)
    _refuse_controls(text, place)
    text = unicodedata.normalize("NFC", text)
    guess = (
        f"{place}: is not UTF-8, and was read as {encoding}. If letters are wrong, save as UTF-8."
    )
    return TextFile(path, text, () if certain else (guess,))


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", _LINE_END.sub("\n", _TERMINAL_COLOUR.sub("", text)))


def _unicode_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero bytes of its spaces, line ends and Latin letters.
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) > max(4 * min(even, odd), len(data) // 100, _MAX_STRAY_CONTROLS):
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        data.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "utf-8"


def _legacy_encoding(data: bytes, place: Place) -> str:
    _refuse_controls(_TERMINAL_COLOUR.sub("", data.decode("latin-1")), place)
    # Latin text has its accents one or two at a time. Statistical detectors fail on so few.
    high_runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data)]
    if sum(length for length in high_runs if length <= 2) > sum(high_runs) / 2:
        return min(
            _LATIN_PAGES, key=lambda page: len(_MISREAD.findall(data.decode(page, "replace")))
        )

    from charset_normalizer import from_bytes  # slow to import, and seldom needed

    if best := from_bytes(data, cp_isolation=list(_OTHER_PAGES)).best():
        return best.encoding
    raise InputError(place, "is in an unknown text encoding", "Save it as UTF-8")


def _refuse_controls(text: str, place: Place) -> None:
    found = list(islice(_CONTROL.finditer(text), _MAX_STRAY_CONTROLS + 1))
    if len(found) > _MAX_STRAY_CONTROLS:
        raise InputError(place, "is not a text file", "Save the script as plain text or Fountain")
    if found:
        raise InputError(
            Place(place.file, text.count("\n", 0, found[0].start()) + 1),
            f"has the control character U+{ord(found[0][0]):04X}, which is not text",
            "Delete it, or save the script again as plain text",
        )


def _unreadable(place: Place, error: OSError) -> InputError:
    cause = f"cannot be read ({error.strerror or error})"
    return InputError(place, cause, "Check its permissions, and that no other program locks it")

"""What every reader finds in a file, and the one way in which that becomes a `Dialogue`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..model.dialogue import Dialogue, Direction, Line
from ..model.errors import InputError, Place
from .markup import has_words, read_markup

# These say where a voice comes from, or that it goes on. Any other extension directs the speaker.
_EXTENSION = re.compile(
    r"(?:(?:v\.? ?o|o\.? ?[sc]|cont['’]?d?|continued|continuing|more|voice[- ]?over"
    r"|off(?:[- ]?(?:screen|stage|camera))?|pre[- ]?lap|filtered|subtitled?)[\s.,/;]*)+",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(\[（]([^()\[\]（）]*)[)\]）]")


@dataclass(frozen=True)
class Script:
    """A reader's findings: lines with no id yet, whose `text` is still as it was written."""

    speeches: tuple[Line, ...]
    warnings: tuple[str, ...] = ()


def speech(cue: str | None, written: str, place: Place, scene: int = 0) -> Line:
    """One speech for a `Script`, under a cue such as `JACK (V.O.)` or `JACK (angrily)`."""
    asides = [text for text in _BRACKETED.findall(cue or "") if not _EXTENSION.fullmatch(text)]
    text = "".join(f"({aside}) " for aside in asides) + written
    return Line("", name_in(cue or "") or None, text, place, scene=scene)


def name_in(cue: str) -> str:
    """A cue without its extensions and styling."""
    return " ".join(_BRACKETED.sub(" ", cue).split()).strip("*_ ")


def excerpt(text: str) -> str:
    """The start of some text, quoted for a message."""
    words = " ".join(text.split())
    return f'"{words}"' if len(words) <= 40 else f'"{words[:37]}..."'


def dialogue_of(source: Path, script: Script) -> Dialogue:
    """Read each speech's markup, drop the wordless ones, and number the rest."""
    warnings = list(script.warnings)
    speeches = []
    for written in _one_spelling_each(script.speeches):
        words = read_markup(written.text)
        if words.unclosed:
            warnings.append(f"{written.place}: a bracket is never closed, so its words are spoken.")
        speeches.append(
            replace(written, text=words.text, directions=words.directions, emphasis=words.emphasis)
        )
    lines, skipped = _spoken_lines(speeches)
    if not lines:
        raise InputError(
            Place(str(source)),
            "has no dialogue: nothing in it is spoken",
            "Write lines as `NAME: words`, or as a NAME in capitals with the words below it",
        )
    warnings += map(_skip_notice, skipped)
    numbered = (replace(line, id=line.id or f"l{count}") for count, line in enumerate(lines, 1))
    return Dialogue(source, tuple(numbered), tuple(warnings))


def _one_spelling_each(speeches: Iterable[Line]) -> Iterable[Line]:
    spellings: dict[str, str] = {}
    for line in speeches:
        name = line.speaker and spellings.setdefault(line.speaker.casefold(), line.speaker)
        yield replace(line, speaker=name)


def _spoken_lines(speeches: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The lines, and the wordless speeches that have no line of the same speaker next to them."""
    lines: list[Line] = []
    skipped: list[Line] = []
    for turn in _turns(speeches):
        first = len(lines)
        carried: list[Direction] = []
        for line in turn:
            if has_words(line.text):
                lines.append(replace(line, directions=(*carried, *line.directions)))
                carried = []
            else:
                carried += (Direction(direction.text, 0) for direction in line.directions)
        if len(lines) == first:
            skipped += turn
        elif carried:
            last = lines[-1]
            trailing = (Direction(direction.text, len(last.text.split())) for direction in carried)
            lines[-1] = replace(last, directions=(*last.directions, *trailing))
    return lines, skipped


def _turns(speeches: Sequence[Line]) -> Iterable[list[Line]]:
    """Runs of one speaker in one scene. A speech stays dual only beside someone else's words."""
    turn: list[Line] = []
    for line in speeches:
        if line.with_previous:
            beside = turn and turn[-1].speaker != line.speaker and turn[-1].scene == line.scene
            line = replace(line, with_previous=bool(beside) and has_words(turn[-1].text))
        if turn and (turn[-1].speaker, turn[-1].scene) != (line.speaker, line.scene):
            yield turn
            turn = []
        turn.append(line)
    if turn:
        yield turn


def _skip_notice(line: Line) -> str:
    lost = " ".join(f"({direction.text})" for direction in line.directions) or "the speech"
    return (
        f"{line.place}: {line.speaker or 'the speaker'} says no words here, so {lost} is skipped."
    )

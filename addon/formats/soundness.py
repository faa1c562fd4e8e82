"""Checks what any reader found: against the limits, and for times that contradict each other."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ..model.dialogue import Line
from ..model.errors import InputError, Place
from ..model.face import CHARTS, RESTS
from .limits import (
    MAX_LINE_CHARACTERS,
    MAX_LINES,
    MAX_MARKED_LINE_S,
    MAX_NAME_CHARACTERS,
    MAX_SOUND_S,
)
from .marks import end_of
from .text_files import excerpt

_SLACK_S = 0.1  # programs round their times, and let neighbours overlap by a little


def check_speeches(source: Path, speeches: Sequence[Line]) -> None:
    if len(speeches) > MAX_LINES:
        raise InputError(Place(str(source)), f"has over {MAX_LINES:,} lines", "Split it")
    for line in speeches:
        if len(line.text) > MAX_LINE_CHARACTERS:
            cause = f"this speech has over {MAX_LINE_CHARACTERS:,} characters"
            raise InputError(line.place, cause, "Divide it into several")
        for name in (line.id, line.speaker or ""):
            if len(name) > MAX_NAME_CHARACTERS:
                cause = f"{excerpt(name)} is too long for a name or an id"
                raise InputError(line.place, cause, f"Use up to {MAX_NAME_CHARACTERS} letters")
        _check_marks(line)


def timing_notices(lines: Sequence[Line]) -> Iterator[str]:
    """One mouth cannot say two lines at once."""
    busy: dict[str | None, Line] = {}
    for line in lines:
        if line.start is None or line.end is None:
            continue
        other = busy.get(line.speaker)
        if other and (other.start or 0.0) <= line.start < (other.end or 0.0) - _SLACK_S:
            who = f"{line.speaker} says" if line.speaker else "unless more are cast, one mouth says"
            yield f"{line.place}: this overlaps the line at {other.place}, so {who} both at once."
        if other is None or line.end > (other.end or 0.0):
            busy[line.speaker] = line


def _check_marks(line: Line) -> None:
    if any(shape.label not in CHARTS.get(line.chart or "", ()) for shape in line.shapes):
        raise InputError(line.place, "has mouth shapes of no known chart", "Export it again")
    shapes = [shape for shape in line.shapes if shape.label != RESTS[line.chart or ""]]
    marks = [*line.words, *line.phones, *shapes]
    if not marks:
        return
    if line.start is None:
        raise InputError(line.place, "has timed words but no start", "Give the line its start too")
    for mark in marks:
        if end_of(mark) - mark.start > MAX_SOUND_S:
            cause = f"{excerpt(mark.label)} lasts over {MAX_SOUND_S:g} s, from {mark.start:g} s"
            raise InputError(line.place, cause, "Correct its times")
    times = [line.start, *(time for mark in marks for time in (mark.start, end_of(mark)))]
    if max(times) - min(times) > MAX_MARKED_LINE_S:
        cause = f"this line's sounds are spread over more than {MAX_MARKED_LINE_S / 60:g} minutes"
        raise InputError(line.place, cause, "Correct its times, or divide it")

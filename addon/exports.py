"""Writes reports and alignments, in the format that the file's name asks for."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from .formats.textgrid import textgrid
from .model.transcript import Spoken
from .outputs import whole_file
from .report import Report, as_json

ALIGN_SUFFIXES = [".json", ".TextGrid"]


def write_json(path: Path, report: Report) -> None:
    _write(path, as_json(report))


def write_alignment(path: Path, lines: Sequence[Spoken], report: Report, rate: Fraction) -> None:
    _write(path, as_json(report) if path.suffix.lower() == ".json" else textgrid(lines))


def _write(path: Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")

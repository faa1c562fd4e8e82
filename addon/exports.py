"""Writes reports and alignments, in the format that the file's name asks for."""

from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path

from .formats.mouth_cues import moho_dat, rhubarb_tsv
from .formats.rttm import write_rttm
from .formats.textgrid import textgrid
from .model.speech_options import SpeakerTurn
from .model.transcript import Spoken
from .outputs import whole_file
from .report import Report, as_json

ALIGN_SUFFIXES = [".json", ".TextGrid", ".tsv", ".dat", ".rttm"]


def write_json(path: Path, report: Report) -> None:
    _write(path, as_json(report))


def write_alignment(path: Path, lines: Sequence[Spoken], report: Report, rate: Fraction) -> None:
    suffix, utterances = path.suffix.lower(), [spoken.utterance for spoken in lines]
    if suffix == ".json":
        write_json(path, report)
    elif suffix == ".textgrid":
        _write(path, textgrid(lines))
    elif suffix == ".rttm":
        turns = (SpeakerTurn(u.line.speaker or "Speaker", u.start, u.end) for u in utterances)
        write_rttm(path, utterances[0].audio.stem, turns)
    else:
        from .retarget.face.cues import mouth_cues  # slow to load, and only these need it

        if suffix == ".tsv":
            _write(path, rhubarb_tsv(mouth_cues(utterances)))
        else:
            _write(path, moho_dat(mouth_cues(utterances, "preston_blair"), float(rate)))


def _write(path: Path, text: str) -> None:
    with whole_file(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")

"""Writes mouth cues as Rhubarb's .tsv and as Moho's switch data, .dat."""

from collections.abc import Sequence

from ..model.face import MouthCue


def rhubarb_tsv(cues: Sequence[MouthCue]) -> str:
    """A start time and a shape per line. The last line marks the end, with the mouth at rest."""
    rows = [(cue.start, cue.shape) for cue in cues]
    rows.append((cues[-1].end if cues else 0.0, "X"))
    return "".join(f"{time:.2f}\t{shape}\n" for time, shape in rows)


def moho_dat(cues: Sequence[MouthCue], fps: float = 24.0, rest: str = "rest") -> str:
    """A frame, counted from 1, and a shape per line. Of cues on one frame, the last is kept."""
    frames = {1 + round(cue.start * fps): cue.shape for cue in cues}
    end = 1 + round(cues[-1].end * fps) if cues else 1
    frames[max(end, max(frames, default=0) + 1)] = rest
    return "MohoSwitch1\n" + "".join(f"{frame} {shape}\n" for frame, shape in frames.items())

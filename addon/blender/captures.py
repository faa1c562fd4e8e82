"""Keyframed clips, for use as actions."""

from pathlib import Path

from ..formats.improv.repertoire import MOTION_FILES
from ..model.actions import Captured
from ..retarget.clips import captured_clip
from .takes import takes_in_file, takes_of_actions


def capture(name: str) -> Captured:
    """An action of the open file, or the first of a motion file."""
    is_file = name.lower().endswith(MOTION_FILES)
    take = (takes_in_file(Path(name)) if is_file else takes_of_actions([name]))[0]
    return captured_clip(take.puppet, take.frame_s, take.keyed)

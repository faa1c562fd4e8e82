"""Directions that take time, and end on a condition."""

from collections.abc import Sequence

from ...model.schedule import Schedule
from ..setting import Mind, Setting
from ..turn import Turn


def minds(setting: Setting, turns: Sequence[Turn], planned: Schedule) -> Sequence[Mind]:
    return ()

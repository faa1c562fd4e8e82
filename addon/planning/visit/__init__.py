"""A visitor, and the sounds of a place."""

from collections.abc import Sequence

from ...model.schedule import Schedule
from ..setting import Mind, Setting
from ..turn import Turn


def minds(setting: Setting, turns: Sequence[Turn], planned: Schedule) -> Sequence[Mind]:
    return ()

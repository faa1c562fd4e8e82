"""A visitor, and the sounds of a place."""

from collections.abc import Sequence

from ...formats.limits import MAX_SCENE_S
from ...model.schedule import Schedule
from ..setting import Mind, Setting
from ..turn import Turn
from .phrases import Speaking
from .reco import Listening
from .sounds import Soundscape


def minds(setting: Setting, turns: Sequence[Turn], planned: Schedule) -> Sequence[Mind]:
    visit = setting.visit
    if not visit.sounds and setting.project.settings.visit.visit is None:
        return ()
    end = turns[-1].span[1] if turns else MAX_SCENE_S
    return Listening(visit), Speaking(setting), Soundscape(setting, end)

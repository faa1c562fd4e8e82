"""Dancing and singing."""

from collections.abc import Sequence

from ...model.schedule import Schedule
from ...model.transcript import Utterance
from ..setting import Arrangement, Mind, Setting
from ..turn import Turn


def minds(setting: Setting, turns: Sequence[Turn], planned: Schedule) -> Sequence[Mind]:
    return ()


def arrange(setting: Setting, utterances: tuple[Utterance, ...]) -> Arrangement:
    return Arrangement(utterances)

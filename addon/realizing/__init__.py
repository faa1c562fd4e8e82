"""BML to behaviours, and what becomes of them."""

from ..model.transcript import Utterance
from ..planning.setting import Arrangement, Setting


def arrange(setting: Setting, utterances: tuple[Utterance, ...]) -> Arrangement:
    return Arrangement(utterances)

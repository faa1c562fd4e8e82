"""What holds at each phoneme and pause of a turn: the conditions that the nets test."""

from collections.abc import Iterator

from ...model.transcript import Utterance
from ..patnet import Occasion, Step
from ..turn import Turn

FACTS = (
    *("turn_start", "short_turn", "turn_beginning", "accent", "question"),
    *("phrase", "turn_end", "turn_over", "pause"),
)
SHORT_TURN_S = 1.5

Stretch = tuple[str, str, str, float, float]
"""A fact, a key for this occasion of it, the cause in words, and its start and end."""


def steps_of(turn: Turn) -> list[Step]:
    """A step for each phoneme, each pause, and the silence after the last word."""
    utterance = turn.utterance
    times = sorted({utterance.start, *(phone.start for phone in utterance.phones)})
    facts: dict[float, dict[str, Occasion]] = {time: {} for time in times}
    for fact, key, cause, start, end in _stretches(utterance):
        inside = [time for time in times if start <= time < end]
        for time in inside:
            facts[time][fact] = Occasion(key, cause, len(inside))
    facts[times[0]]["turn_start"] = Occasion("start", "the turn starts", 1)
    for index, pause in enumerate(utterance.pauses):
        before = [word.text for word in utterance.words if word.start < pause.start]
        cause = f"pause after '{before[-1]}'" if before else "pause"
        facts.setdefault(pause.start, {})["pause"] = Occasion(f"pause{index}", cause, 1)
    over = {"turn_over": Occasion("over", "the turn is over", 1)}
    if utterance.phrases and utterance.phrases[-1].question:
        over["question"] = Occasion("asked", "a question was asked", 1)
    facts.setdefault(utterance.end, {}).update(over)
    return [Step(turn.scene_time(time), facts[time]) for time in sorted(facts)]


def _stretches(utterance: Utterance) -> Iterator[Stretch]:
    words, accents = utterance.words, utterance.accents
    start, end = utterance.start, utterance.end
    if end - start < SHORT_TURN_S:
        yield "short_turn", "short", "a short turn", start, end
    if accents:
        # A turn that opens on its accent still has a beginning: its first phoneme.
        first_accent = max(accents[0].start, start + 1e-6)
        yield "turn_beginning", "beginning", "the turn begins", start, first_accent
        yield "turn_end", "end", "the turn ends", accents[-1].start, end
    for accent in accents:
        cause = f"accent on '{words[accent.word].text}'"
        yield (
            "accent",
            f"w{accent.word}",
            cause,
            accent.start,
            max(accent.peak, accent.start + 1e-6),
        )
    for phrase in utterance.phrases:
        first, last = words[phrase.first_word], words[phrase.last_word]
        key = f"phrase{phrase.first_word}"
        yield "phrase", key, f"the phrase from '{first.text}'", first.start, last.end
        if phrase.question:
            cause = f"question ending on '{last.text}'"
            yield "question", f"question{phrase.last_word}", cause, last.start, last.end

"""When a line's words and phones sound, before prosody is read from them."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.transcript import Phone, Vocalisation, Word
from .tokens import Token


@dataclass(frozen=True)
class Timing:
    """Times count from the start of the audio file."""

    start: float
    end: float
    words: tuple[Word, ...] = ()
    marks: tuple[str, ...] = ()
    """The `Token.mark` of each word."""
    phones: tuple[Phone, ...] = ()
    vocalisations: tuple[Vocalisation, ...] = ()
    doubt: str | None = None


def timing_of(tokens: Sequence[Token], phones: Sequence[Phone], otherwise: float = 0.0) -> Timing:
    """Gather phones, whose `word` is an index in `tokens`, into words.

    A token with no phone has no word. With no phones at all, the line is an instant at `otherwise`.
    """
    spans: dict[int, tuple[float, float]] = {}
    for phone in phones:
        if phone.word >= 0:
            spans[phone.word] = (spans.get(phone.word, (phone.start,))[0], phone.end)
    renumbered = {old: new for new, old in enumerate(spans)}
    return Timing(
        start=phones[0].start if phones else otherwise,
        end=phones[-1].end if phones else otherwise,
        words=tuple(Word(tokens[i].text, *span, tokens[i].index) for i, span in spans.items()),
        marks=tuple(tokens[i].mark for i in spans),
        phones=tuple(
            Phone(p.symbol, p.start, p.end, renumbered.get(p.word, -1), p.stressed) for p in phones
        ),
    )

"""What a script's parentheticals ask for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .. import presets
from ..model.details import HeadMove
from ..model.dialogue import Direction, Line
from ..model.transcript import Utterance
from ..presets import Record
from .gaze.plan import head_move
from .turn import Cue, Turn


class HeadDirection(Record, frozen=True):
    phrases: tuple[str, ...]
    lexeme: str
    degrees: float
    count: int = 1


class Vocabulary(Record, frozen=True):
    head: tuple[HeadDirection, ...] = ()


def with_addressee(utterance: Utterance, characters: Sequence[str]) -> Utterance:
    """Carry `(to Cecily)` into the line."""
    line = utterance.line
    named = next(filter(None, (_addressed(one, characters) for one in line.directions)), None)
    return replace(utterance, line=replace(line, addressee=line.addressee or named))


def plan_directions(turn: Turn) -> tuple[list[Cue], list[str]]:
    """The cues that the line's directions ask for, and a warning for each one not understood."""
    vocabularies = presets.load_all("directions", Vocabulary).values()
    moves = {phrase: one for words in vocabularies for one in words.head for phrase in one.phrases}
    heard = [sound.kind for sound in turn.utterance.vocalisations]
    line = turn.utterance.line
    cues, warnings = [], []
    for index, direction in enumerate(line.directions):
        text = direction.text.strip().casefold()
        if move := moves.get(text):
            cause, detail = f"direction ({direction.text})", HeadMove(move.degrees, move.count)
            name, time = f"direction{index}", _time_of(direction, turn)
            cues.append(head_move(turn, turn.speaker, name, move.lexeme, cause, detail, time))
        elif not _addressed(direction, turn.present) and not any(kind in text for kind in heard):
            warnings.append(_not_understood(line, direction))
    return cues, warnings


def _addressed(direction: Direction, characters: Sequence[str]) -> str | None:
    match = re.fullmatch(r"to\s+(.+)", direction.text.strip().casefold())
    return next((name for name in characters if match and name.casefold() == match[1]), None)


def _time_of(direction: Direction, turn: Turn) -> float:
    later = (word.start for word in turn.utterance.words if word.token >= direction.word)
    return turn.scene_time(next(later, turn.utterance.end))


def _not_understood(line: Line, direction: Direction) -> str:
    return f"{line.place}: the direction ({direction.text}) was not understood, and is skipped"

"""When each line starts, and to whom it is said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil, floor
from pathlib import Path

from ..model.chance import stream
from ..model.details import CAMERA
from ..model.transcript import Spoken, Utterance
from .turn import Turn

LEAD_IN_S = 0.9
"""Time to find the partner, breathe in and raise a hand before the first word."""
TAIL_S = 1.5
"""Time for the hands to come to rest after the last one."""
REPLY_GAP_S = (0.2, 0.42)
OWN_GAP_S = 0.5
SCENE_GAP_S = 1.5
SPAN_LEAD_S = 0.15
"""A span opens this long before its first sound, when the lips start to move."""


@dataclass(frozen=True)
class Conversation:
    """What turn-taking needs to know besides the lines."""

    characters: tuple[str, ...]
    speakers: Mapping[str, str]
    """The character who says each line, by line id."""
    tick: float
    """Sound starts on a multiple of this many seconds, as strips start on frames."""
    seed: int = 0
    least_duration: float = 0.0
    props: tuple[str, ...] = ()
    takes: Mapping[str, int] = field(default_factory=dict)
    kept_starts: Mapping[str, float] = field(default_factory=dict)
    """Where lines started before. A line stays there unless an earlier one overruns it."""


def take_turns(utterances: Sequence[Utterance], talk: Conversation) -> list[Turn]:
    """The turns, in the order of their starts."""
    placed = sorted(_place(utterances, talk), key=lambda spoken: spoken.start)
    speakers = [talk.speakers[spoken.utterance.line.id] for spoken in placed]
    edges = _span_edges(placed, talk)
    return [
        Turn(
            spoken=spoken,
            speaker=speaker,
            addressee=_addressee(spoken.utterance, index, speakers, talk.characters),
            listeners=tuple(name for name in talk.characters if name != speaker),
            next_speaker=next((s for s in speakers[index + 1 : index + 2] if s != speaker), None),
            span=(edges[index], edges[index + 1]),
            seed=(talk.seed, talk.takes.get(spoken.utterance.line.id, 0)),
            props=talk.props,
        )
        for index, (spoken, speaker) in enumerate(zip(placed, speakers, strict=True))
    ]


def _place(utterances: Sequence[Utterance], talk: Conversation) -> list[Spoken]:
    one_recording = len({u.audio for u in utterances}) == 1 and not utterances[0].synthetic
    placed: list[Spoken] = []
    last_from: dict[Path, Spoken] = {}
    floor_free = 0.0
    for utterance in utterances:
        line, earlier = utterance.line, last_from.get(utterance.audio)
        if line.audio_start is not None:
            ticks = round(line.audio_start / talk.tick)
        elif line.start is not None:
            ticks = round((line.start - utterance.start) / talk.tick)
        elif earlier and not utterance.synthetic and utterance.start > earlier.utterance.start:
            ticks = round(earlier.audio_start / talk.tick)
        elif one_recording and not placed:
            ticks = 0
        else:
            start = _free_start(utterance, placed[-1] if placed else None, floor_free, talk)
            ticks = max(ceil((start - utterance.start) / talk.tick - 1e-6), 0)
        last_from[utterance.audio] = spoken = Spoken(utterance, ticks * talk.tick)
        placed.append(spoken)
        floor_free = max(floor_free, spoken.end)
    return placed


def _free_start(
    utterance: Utterance, previous: Spoken | None, floor_free: float, talk: Conversation
) -> float:
    line = utterance.line
    kept = talk.kept_starts.get(line.id)
    if previous is None:
        return LEAD_IN_S if kept is None else kept - talk.tick / 2
    before = previous.utterance.line
    if line.with_previous:
        return previous.start
    if kept is not None and kept >= floor_free + SPAN_LEAD_S:
        return kept - talk.tick / 2
    if line.scene != before.scene:
        return floor_free + SCENE_GAP_S
    if talk.speakers[line.id] == talk.speakers[before.id]:
        return floor_free + OWN_GAP_S
    return floor_free + stream(talk.seed, line.id, "gap").uniform(*REPLY_GAP_S)


def _span_edges(placed: Sequence[Spoken], talk: Conversation) -> list[float]:
    ticks = [0]
    for spoken in placed[1:]:
        ticks.append(max(floor((spoken.start - SPAN_LEAD_S) / talk.tick + 1e-6), ticks[-1] + 1))
    duration = max(max(spoken.end for spoken in placed) + TAIL_S, talk.least_duration)
    ticks.append(max(ceil(duration / talk.tick - 1e-6), ticks[-1] + 1))
    return [count * talk.tick for count in ticks]


def _addressee(
    utterance: Utterance, index: int, speakers: Sequence[str], characters: Sequence[str]
) -> str:
    """Whoever is named, or else whoever spoke last, speaks next, or is there at all."""
    named = [name for name in characters if name == utterance.line.addressee]
    others = (*named, *reversed(speakers[:index]), *speakers[index:], *characters)
    return next((name for name in others if name != speakers[index]), CAMERA)

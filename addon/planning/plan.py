"""The recipe: from heard lines to a Score for the whole cast."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..model.controls import Layer
from ..model.details import Say
from ..model.score import Block, Constraint, Phase, Score, SyncRef
from ..model.transcript import Utterance
from ..styles import Style
from .blinks import plan_blinks
from .directions import plan_directions, with_addressee
from .face import plan_brows, plan_smiles
from .gaze.nets import load_nodes
from .gaze.plan import plan_gaze
from .gesture.plan import plan_gestures
from .idle import plan_breaths, plan_idle
from .turn import Cue, Turn
from .turn_taking import Conversation, take_turns

Styles = Mapping[str, Style]


@dataclass(frozen=True)
class Plan:
    turns: tuple[Turn, ...]
    score: Score
    """A block for each turn."""
    warnings: tuple[str, ...]


def plan(
    utterances: Sequence[Utterance], talk: Conversation, styles: Styles, layers: Collection[Layer]
) -> Plan:
    turns = take_turns([with_addressee(one, talk.characters) for one in utterances], talk)
    directed = [plan_directions(turn) for turn in turns]
    cues = [_speech(turn) for turn in turns]
    if Layer.GAZE in layers:
        cues += [cue for asked_for, _ in directed for cue in asked_for]
        cues += _eyes_and_heads(turns, styles)
    if Layer.EXPRESSION in layers:
        cues += _faces(turns, styles)
    if Layer.GESTURE in layers:
        cues += _gestures(turns, styles)
    if Layer.IDLE in layers:
        cues += _idle_life(turns, styles)
    warnings = tuple(warning for _, complaints in directed for warning in complaints)
    return Plan(tuple(turns), _blocks(turns, cues), warnings)


def _speech(turn: Turn) -> Cue:
    spoken, say = turn.spoken, Say(turn.utterance)
    phases = [Phase.fixed(spoken.end - spoken.start)]
    start = SyncRef(offset=spoken.start)
    return turn.cue(turn.speaker, "speech", "speech", None, "the script", say, phases, start=start)


def _eyes_and_heads(turns: Sequence[Turn], styles: Styles) -> Iterator[Cue]:
    nodes = {name: load_nodes(style.gaze) for name, style in styles.items()}
    for turn in turns:
        gaze = plan_gaze(turn, nodes)
        yield from gaze
        for name in turn.present:
            yield from plan_blinks(turn, name, gaze, styles[name].gaze)


def _faces(turns: Sequence[Turn], styles: Styles) -> Iterator[Cue]:
    for turn in turns:
        yield from plan_brows(turn, styles[turn.speaker].face)
        for name in turn.present:
            yield from plan_smiles(turn, name, styles[name].face)


def _gestures(turns: Sequence[Turn], styles: Styles) -> Iterator[Cue]:
    for name, style in styles.items():
        yield from plan_gestures(turns, name, style.gesture)


def _idle_life(turns: Sequence[Turn], styles: Styles) -> Iterator[Cue]:
    for name, style in styles.items():
        yield from plan_breaths(turns, name, style.idle)
        for turn in turns:
            yield from plan_idle(turn, name, style.idle)


def _blocks(turns: Sequence[Turn], cues: Iterable[Cue]) -> Score:
    by_line: dict[str, list[Cue]] = {turn.id: [] for turn in turns}
    for cue in cues:
        by_line[cue.line].append(cue)
    return tuple(
        Block(
            line,
            tuple(cue.behavior for cue in own),
            tuple(
                Constraint(SyncRef(cue.behavior.id, sync), time)
                for cue in own
                for sync, time in cue.ties.items()
            ),
        )
        for line, own in by_line.items()
    )

"""Runs the nets over one turn, and writes what they do as looks and head moves."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from ...model.arrays import Floats
from ...model.details import HeadMove, Look
from ...model.score import Phase
from ..patnet import Draw, Firing, Node, Occasion, run
from ..turn import Cue, Turn
from .facts import steps_of
from .nets import GazeAction

LOOK_S = 0.4
"""From the saccade until the head has settled."""

HEAD_TIMES_S = {
    "NOD": (0.1, 0.17, 0.3, 0.3),
    "SHAKE": (0.0, 0.16, 0.36, 0.3),
    "TILT": (0.0, 0.45, 0.3, 0.9),
    "RAISE": (0.0, 0.35, 0.3, 0.7),
}
"""Wind-up, stroke, each repetition, and return."""

Nodes = Sequence[Node[GazeAction]]


def plan_gaze(turn: Turn, nodes: Mapping[str, Nodes], draw: Draw | None = None) -> list[Cue]:
    """`nodes` holds each character's own nets. All run on the same draws, so they agree."""
    steps, draw = steps_of(turn), draw or _draws(turn)
    roles = {
        "speaker": [turn.speaker],
        "addressee": [name for name in turn.listeners if name == turn.addressee],
        "listener": turn.listeners,
        "next_speaker": [name for name in turn.listeners if name == turn.next_speaker],
    }
    cues = []
    for character in turn.present:
        # The speaker's part comes from the speaker's nets, since listeners answer to it.
        theirs = {node.name: node for node in nodes[turn.speaker] if node.actor == "speaker"}
        own = [theirs.get(node.name, node) for node in nodes[character]]
        firings = [one for one in run(own, steps, roles, draw) if one.actor == character]
        cues += _cues(turn, firings)
    return cues


def head_move(
    turn: Turn, character: str, name: str, lexeme: str, cause: str, move: HeadMove, start: float
) -> Cue:
    wind_up, stroke, repeat, back = HEAD_TIMES_S[lexeme]
    still = Phase.fixed(0.0)
    repeats = Phase(repeat * (move.repetition - 1))
    phases = [Phase(wind_up), still, Phase(stroke), repeats, still, Phase(back)]
    return turn.cue(
        character, name, "head", lexeme, cause, move, phases, strokeStart=turn.at(start)
    )


def _draws(turn: Turn) -> Draw:
    @cache
    def numbers(node: str, actor: str, occasion: Occasion) -> Floats:
        return turn.stream(actor, node, occasion.key).random(occasion.steps)

    return lambda node, actor, occasion, step: float(numbers(node, actor, occasion)[step])


def _cues(turn: Turn, firings: Sequence[Firing[GazeAction]]) -> list[Cue]:
    cues: list[Cue] = []
    last_look = None
    for firing in firings:
        actor, cause = firing.actor, f"{firing.occasion.cause} ({firing.node.name})"
        for index, action in enumerate(firing.node.do):
            name = f"{firing.node.name}.{firing.occasion.key}" + (f".{index}" if index else "")
            rng = turn.stream(actor, name)
            time = firing.time + rng.uniform(*action.delay)
            if action.act not in ("look", "look_away"):
                move = HeadMove(action.degrees * rng.uniform(0.7, 1.2), action.count)
                cues.append(head_move(turn, actor, name, action.act.upper(), cause, move, time))
            elif action.act != last_look:
                last_look = action.act
                partner = turn.addressee if actor == turn.speaker else turn.speaker
                look = Look(partner, *_aversion(action, rng), noise=turn.noise(actor, name))
                phases, start = [Phase(LOOK_S)], turn.at(time)
                cues.append(
                    turn.cue(actor, name, "gazeShift", None, cause, look, phases, start=start)
                )
    return cues


def _aversion(action: GazeAction, rng: np.random.Generator) -> tuple[float, float]:
    """Degrees left and up. People look aside and down far more often than up."""
    if action.act == "look":
        return 0.0, 0.0
    degrees = action.degrees * rng.uniform(0.7, 1.3)
    slope = np.radians(rng.triangular(-60, -20, 30))
    return degrees * float(np.cos(slope) * rng.choice([-1, 1])), degrees * float(np.sin(slope))

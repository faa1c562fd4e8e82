"""Parallel transition networks: nodes entered on a condition, which act if a draw allows it."""

import heapq
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Generic, TypeVar

from ..presets import Record
from ..styles.numbers import Amount, Share

Action = TypeVar("Action")


class Arc(Record, frozen=True):
    to: str
    delay: Amount = 0.0
    odds: Amount = 1.0
    """Scales the chance of the node that it leads to."""


class Node(Record, Generic[Action], frozen=True):
    name: str
    actor: str
    """A role. The node runs apart for everyone who has it."""
    do: tuple[Action, ...]
    chance: Share = 1.0
    """That it acts at all in one occasion, however many steps that lasts."""
    when: str | None = None
    """The fact that enters it. With none, only an arc does."""
    unless: tuple[str, ...] = ()
    channel: str = "gaze"
    lasts: Amount = 0.0
    """Seconds for which it blocks the actor's other nodes on that channel."""
    then: tuple[Arc, ...] = ()
    otherwise: tuple[Arc, ...] = ()
    """Followed if the occasion ends and the node has not acted."""


@dataclass(frozen=True)
class Occasion:
    """One stretch over which a fact holds."""

    key: str
    cause: str
    steps: int


@dataclass(frozen=True)
class Step:
    time: float
    facts: Mapping[str, Occasion]


@dataclass(frozen=True)
class Firing(Generic[Action]):
    node: Node[Action]
    actor: str
    time: float
    occasion: Occasion


Draw = Callable[[str, str, Occasion, int], float]
"""A number from 0 to 1 for a node, an actor and one step of an occasion. Low numbers pass."""


def chance_per_step(chance: float, steps: int) -> float:
    """Repeated draws compound; this many at the returned chance add up to the given one."""
    return float(1 - (1 - chance) ** (1 / steps))


def run(
    nodes: Sequence[Node[Action]],
    steps: Sequence[Step],
    roles: Mapping[str, Sequence[str]],
    draw: Draw,
) -> list[Firing[Action]]:
    """Step the nets through their conditions, and return what they do, in order of time."""
    by_name = {node.name: node for node in nodes}
    order = count()
    visits: list[tuple[float, int, _Visit[Action]]] = []

    def enter(node: Node[Action], time: float, occasion: Occasion, step: int, odds: float) -> None:
        for actor in roles.get(node.actor, ()):
            visit = _Visit(Firing(node, actor, time, occasion), step, min(node.chance * odds, 1.0))
            heapq.heappush(visits, (time, next(order), visit))

    steps_seen: dict[Occasion, int] = {}
    for step in steps:
        for node in nodes:
            occasion = step.facts.get(node.when or "")
            if occasion and not any(fact in step.facts for fact in node.unless):
                enter(node, step.time, occasion, steps_seen.get(occasion, 0), 1.0)
        steps_seen |= {one: steps_seen.get(one, 0) + 1 for one in step.facts.values()}

    fired: list[Firing[Action]] = []
    finished: set[tuple[str, str, str]] = set()
    busy_until: dict[tuple[str, str], float] = {}
    while visits:
        time, _, visit = heapq.heappop(visits)
        node, actor, occasion = visit.firing.node, visit.firing.actor, visit.firing.occasion
        if (node.name, actor, occasion.key) in finished:
            continue
        acts = time >= busy_until.get((actor, node.channel), time) and draw(
            node.name, actor, occasion, visit.step
        ) < chance_per_step(visit.chance, occasion.steps)
        if acts:
            fired.append(visit.firing)
            busy_until[actor, node.channel] = time + node.lasts
        if acts or visit.step == occasion.steps - 1:
            finished.add((node.name, actor, occasion.key))
            for arc in node.then if acts else node.otherwise:
                once = Occasion(occasion.key, occasion.cause, 1)
                enter(by_name[arc.to], time + arc.delay, once, 0, arc.odds)
    return fired


@dataclass(frozen=True)
class _Visit(Generic[Action]):
    firing: Firing[Action]
    step: int
    chance: float

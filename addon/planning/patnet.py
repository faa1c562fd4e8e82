"""Parallel transition networks: nodes entered on a condition, which act if a draw allows it."""

import heapq
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Generic, Literal, TypeVar

from ..presets import Record
from ..styles.numbers import Amount, Share

Action = TypeVar("Action")


class Arc(Record, frozen=True):
    to: str
    delay: Amount = 0.0
    odds: Amount = 1.0
    """Scales the chance of the node that it leads to."""


class Fit(Record, frozen=True):
    """The share of annotated talk that gives a node its chance."""

    state: Literal["alone", "overlap", "pause"]
    signal: Literal["gaze", "away", "nod", "smile"]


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
    channel: str = ""
    """The sub-net, such as gaze or head, that does one thing at a time. With none it is alone."""
    lasts: Amount = 0.0
    """Seconds for which it blocks the actor's other nodes on that channel."""
    then: tuple[Arc, ...] = ()
    otherwise: tuple[Arc, ...] = ()
    """Followed if the occasion ends and the node has not acted."""
    fit: Fit | None = None
    about: str = ""
    """What it does, for a list that the user reads."""


@dataclass(frozen=True)
class Occasion:
    """One stretch over which a fact holds."""

    key: str
    cause: str
    steps: int
    span: tuple[float, float] | None = None
    """The start and end of the word or phrase that it concerns."""
    weight: float = 1.0
    """How marked it is, 0 to 1."""
    subject: str | None = None
    """Whom it is about."""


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


def with_odds(chance: float, odds: float) -> float:
    """The chance with its odds scaled. What never happens, or always does, stays so."""
    return chance * odds / (1 - chance + chance * odds)


def run(
    nodes: Sequence[Node[Action]],
    steps: Sequence[Step],
    roles: Callable[[str, float], Sequence[str]],
    draw: Draw,
    odds: Callable[[str, str, float], float] = lambda node, actor, time: 1.0,
) -> list[Firing[Action]]:
    """Step the nets through their conditions, and return what they do, in order of time.

    `roles` says who has a role at a time, and `odds` how an actor's mood then sways a node.
    """
    by_name = {node.name: node for node in nodes}
    times = [step.time for step in steps]
    order = count()
    visits: list[tuple[float, int, _Visit[Action]]] = []

    def enter(firing: Firing[Action], step: int, share: float) -> None:
        node, time = firing.node, firing.time
        facts = steps[max(bisect_right(times, time) - 1, 0)].facts
        if not any(fact in facts for fact in node.unless):
            chance = with_odds(min(node.chance * share, 1.0), odds(node.name, firing.actor, time))
            heapq.heappush(visits, (time, next(order), _Visit(firing, step, chance)))

    steps_seen: dict[tuple[str, Occasion], int] = {}
    for step in steps:
        for node in nodes:
            if occasion := step.facts.get(node.when or ""):
                seen = steps_seen.get((node.when or "", occasion), 0)
                for actor in roles(node.actor, step.time):
                    enter(Firing(node, actor, step.time, occasion), seen, 1.0)
        steps_seen |= {fact: steps_seen.get(fact, 0) + 1 for fact in step.facts.items()}

    fired: list[Firing[Action]] = []
    finished: set[tuple[str, str, str]] = set()
    busy_until: dict[tuple[str, str], float] = {}
    while visits:
        time, _, visit = heapq.heappop(visits)
        node, actor, occasion = visit.firing.node, visit.firing.actor, visit.firing.occasion
        if (node.name, actor, occasion.key) in finished:
            continue
        acts = time >= busy_until.get((actor, node.channel or node.name), time) and draw(
            node.name, actor, occasion, visit.step
        ) < chance_per_step(visit.chance, occasion.steps)
        if acts:
            fired.append(visit.firing)
            busy_until[actor, node.channel or node.name] = time + node.lasts
        if acts or visit.step == occasion.steps - 1:
            finished.add((node.name, actor, occasion.key))
            for arc in node.then if acts else node.otherwise:
                to, then = by_name[arc.to], time + arc.delay
                # Within a role, an arc leads on only the one who took it.
                for who in [actor] if to.actor == node.actor else roles(to.actor, then):
                    enter(Firing(to, who, then, replace(occasion, steps=1)), 0, arc.odds)
    return fired


@dataclass(frozen=True)
class _Visit(Generic[Action]):
    firing: Firing[Action]
    step: int
    chance: float

"""The gaze nets of `presets/nets`, with a style's own chances."""

from typing import Literal

from msgspec.structs import replace

from ... import presets
from ...model.errors import InputError, Place
from ...presets import Record
from ...styles.manner import GazeStyle
from ...styles.numbers import Amount
from ..patnet import Node
from .facts import FACTS

ROLES = ("speaker", "addressee", "listener", "next_speaker")


class GazeAction(Record, frozen=True):
    act: Literal["look", "look_away", "nod", "shake", "tilt", "raise"]
    degrees: Amount = 0.0
    count: int = 1
    delay: tuple[Amount, Amount] = (0.0, 0.0)
    """The range of the actor's own reaction time."""


class Net(Record, frozen=True):
    nodes: tuple[Node[GazeAction], ...]


def load_nodes(style: GazeStyle) -> list[Node[GazeAction]]:
    nets = {name: presets.load("nets", name, Net) for name in style.nets}
    names = [node.name for net in nets.values() for node in net.nodes]
    for name, net in nets.items():
        for node in net.nodes:
            place = Place(f"net {name}, node {node.name}")
            _check(place, "node", [arc.to for arc in (*node.then, *node.otherwise)], names)
            _check(place, "fact", [*node.unless, *filter(None, [node.when])], list(FACTS))
            _check(place, "actor", [node.actor], list(ROLES))
    _check(Place("the style's gaze chances"), "node", list(style.chances), names)
    return [
        replace(node, chance=style.chances.get(node.name, node.chance))
        for net in nets.values()
        for node in net.nodes
    ]


def _check(place: Place, what: str, used: list[str], known: list[str]) -> None:
    for name in used:
        if name not in known:
            raise InputError(place, f"there is no {what} {name}", f"Use one of {', '.join(known)}")

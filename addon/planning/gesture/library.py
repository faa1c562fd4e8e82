"""A library of strokes, grown from the forms in `presets/gestures`."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ... import presets
from ...model.arrays import Floats
from ...model.chance import stream
from ...model.easing import spline
from ...model.errors import InputError, Place
from ...model.stroke import CURLS, PALM, POSE_SIZE, SPREAD, SWIVEL, WRIST, Stroke
from ...presets import Record
from ...styles.numbers import Positive, Share
from .parameters import measure

SAMPLES = 16
SIZES = (0.55, 1.5)
PLACE_SPREAD = np.array([0.05, 0.04, 0.07])
"""Standard deviation of where a stroke is made, in arm lengths."""


class HandShape(Record, frozen=True):
    name: str
    curls: tuple[float, float, float, float, float]
    spread: float


class KeyPose(Record, frozen=True):
    at: Share
    wrist: tuple[float, float, float]
    palm: tuple[float, float, float]
    hand: str
    swivel: float = 22.0
    shrug: float = 0.0


class Form(Record, frozen=True):
    name: str
    count: int
    seconds: tuple[Positive, Positive]
    apex: Share
    both_hands: Share
    poses: tuple[KeyPose, ...]


class Forms(Record, frozen=True):
    hands: tuple[HandShape, ...]
    forms: tuple[Form, ...]


@dataclass(frozen=True, eq=False)
class Library:
    """Strokes, with what matching needs as arrays, a row for each."""

    strokes: tuple[Stroke, ...]
    durations: Floats
    parameters: Floats
    first_wrists: Floats

    @staticmethod
    def of(strokes: list[Stroke]) -> "Library":
        poses = np.stack([stroke.poses for stroke in strokes])
        durations = np.array([stroke.duration for stroke in strokes])
        return Library(tuple(strokes), durations, measure(poses, durations), poses[:, 0, WRIST])


def load_library(name: str) -> Library:
    return _grow(name, presets.load("gestures", name, Forms))


@cache
def _grow(name: str, forms: Forms) -> Library:
    hands = {hand.name: hand for hand in forms.hands}
    for form in forms.forms:
        for hand in {pose.hand for pose in form.poses} - hands.keys():
            place = Place(f"gestures {name}, form {form.name}")
            raise InputError(place, f"there is no hand {hand}", f"Use one of {', '.join(hands)}")
    return Library.of([stroke for form in forms.forms for stroke in _variants(form, hands)])


def _variants(form: Form, hands: dict[str, HandShape]) -> list[Stroke]:
    rng, count = stream("form", form.name), form.count
    drawn = np.array([_row(pose, hands[pose.hand]) for pose in form.poses])
    keys = np.repeat(drawn[:, None], count, axis=1)
    size = rng.uniform(*SIZES, (count, 1))
    middle = drawn.mean(axis=0)
    keys[..., WRIST] += (size - 1) * (keys - middle)[..., WRIST]
    keys[..., WRIST] += rng.normal(0, PLACE_SPREAD, (count, 3)).clip(-0.1, 0.1)
    keys[..., PALM] += (size - 1) / 2 * (keys - middle)[..., PALM]
    keys[..., PALM] += rng.normal(0, np.radians([9, 4, 3]), (count, 3))
    keys[..., SWIVEL] += np.radians(rng.uniform(-7, 10, count))
    loose = rng.normal(0, 0.05, (count, 1)) + rng.normal(0, 0.025, (count, 5))
    keys[..., CURLS] = (keys[..., CURLS] + loose).clip(0, 1)
    keys[..., SPREAD] += rng.normal(0, 0.1, count)
    poses = spline(np.linspace(0, 1, SAMPLES), np.array([pose.at for pose in form.poses]), keys)
    durations, both = rng.uniform(*form.seconds, count), rng.random(count) < form.both_hands
    return [
        Stroke(f"{form.name}.{n}", form.name, poses[:, n], durations[n], form.apex, bool(both[n]))
        for n in range(count)
    ]


def _row(pose: KeyPose, hand: HandShape) -> Floats:
    angles = np.radians([pose.swivel, *pose.palm])
    row = np.array([*pose.wrist, *angles, *hand.curls, hand.spread, np.radians(pose.shrug)])
    return row.reshape(POSE_SIZE)

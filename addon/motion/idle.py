"""Plays actions: for each part a range, and sines and noise that move it within that range."""

from typing import Literal

import numpy as np

from .. import presets
from ..model.arrays import Floats
from ..model.chance import stream
from ..model.details import Act
from ..model.easing import ramp, window
from ..model.errors import InputError, Place
from ..model.motion import PARTS, SHIFT, Bends
from ..model.schedule import Schedule, Timed
from ..presets import Record
from ..styles.numbers import Positive
from .envelopes import envelope

AXES = ("right", "forward", "up")


class Wave(Record, frozen=True):
    shape: Literal["sine", "cosine", "noise"]
    hz: Positive
    weight: Positive = 1.0


class ActionChannel(Record, frozen=True):
    part: str
    axis: Literal["right", "forward", "up"]
    range: tuple[float, float]
    waves: tuple[Wave, ...] = ()
    """With none, the channel stays at the end of its range."""


class Action(Record, frozen=True):
    channels: tuple[ActionChannel, ...]


def render_idle(schedule: Schedule, times: Floats) -> Bends:
    """Passing actions add to the stance, which lasts until the next one takes over.

    Where two plays of one action overlap, it is their weighted mean, and never twice as large.
    """
    acts = schedule.having(Act)
    actions = {name: _load(name) for name in {act.action for _, act in acts}}
    parts = sorted({channel.part for action in actions.values() for channel in action.channels})
    stance, passing = np.zeros((2, len(times), len(parts), 3))

    def play(timed: Timed, act: Act, rows: slice) -> Floats:
        return _values(actions[act.action], act, times[rows] - timed.start, parts)

    shifts = [(timed, act) for timed, act in acts if timed.behavior.kind == "postureShift"]
    for index, (timed, act) in enumerate(shifts):
        replaced = shifts[index + 1][0].end if index + 1 < len(shifts) else np.inf
        rows = window(times, timed.start, replaced)
        weight = ramp(times[rows], timed.start, timed.end)[:, None, None]
        stance[rows] += weight * (play(timed, act, rows) - stance[rows])
    for name in sorted(actions):
        total, weights = np.zeros_like(passing), np.zeros((len(times), 1, 1))
        for timed, act in acts:
            if timed.behavior.kind == "posture" and act.action == name:
                rows, weight = envelope(timed, times)
                total[rows] += weight[:, None, None] * play(timed, act, rows)
                weights[rows, 0, 0] += weight
        passing += total / np.maximum(weights, 1.0)
    return {part: (stance + passing)[:, column] for column, part in enumerate(parts)}


def value_in_range(channel: ActionChannel, level: Floats) -> Floats:
    low, high = channel.range
    return low + (high - low) * level


def noise(phase: Floats, rng: np.random.Generator) -> Floats:
    """Coherent noise from -1 to 1, for phases from 0, with about one swing per unit."""
    phase = phase + rng.random()
    cell = phase.astype(int)
    slopes = rng.uniform(-2, 2, cell.max(initial=0) + 2)
    t = phase - cell
    fade = t**3 * (10 - 15 * t + 6 * t * t)
    return np.asarray(slopes[cell] * t * (1 - fade) + slopes[cell + 1] * (t - 1) * fade)


def _load(name: str) -> Action:
    action = presets.load("actions", name, Action)
    for part in {channel.part for channel in action.channels} - {*PARTS, SHIFT}:
        remedy = f"Use one of {', '.join([SHIFT, *PARTS])}"
        raise InputError(Place(f"action {name}"), f"there is no part {part}", remedy)
    return action


def _values(action: Action, act: Act, elapsed: Floats, parts: list[str]) -> Floats:
    values = np.zeros((len(elapsed), len(parts), 3))
    for channel in action.channels:
        value = act.amount * value_in_range(channel, _level(channel, act, elapsed))
        column = values[:, parts.index(channel.part), AXES.index(channel.axis)]
        column += value if channel.part == SHIFT else np.radians(value)
    return values


def _level(channel: ActionChannel, act: Act, elapsed: Floats) -> Floats:
    """Where in its range the channel is, 0 to 1."""
    if not channel.waves:
        return np.ones(len(elapsed))
    total = np.zeros(len(elapsed))
    for index, wave in enumerate(channel.waves):
        phase = wave.hz * elapsed
        if wave.shape == "noise":
            swing = noise(phase, stream(act.noise, channel.part, channel.axis, index))
        else:
            swing = (np.sin if wave.shape == "sine" else np.cos)(2 * np.pi * phase)
        total += wave.weight * swing
    return (1 + total / sum(wave.weight for wave in channel.waves)) / 2

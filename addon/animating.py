"""From a performance to keys, with no Blender: move, retarget and fit."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from .curves.carry import stitch
from .curves.fit import fit
from .model.arrays import Floats
from .model.clock import Clock
from .model.controls import Layer, Signals
from .model.keys import Curves
from .model.motion import Motion
from .model.progress import Progress
from .model.stage import Stage, Track
from .motion.eyes import render_eyes
from .motion.head import aim_head
from .motion.looking import Viewer
from .motion.render import render_motion
from .performance import Performance
from .retarget.body import drive_body, figure_of
from .retarget.character import Character, drive_features, stance_signals
from .windows import character_within, chunks_of, schedule_near


def animate(
    performance: Performance,
    characters: Mapping[str, Character],
    props: Mapping[str, Track],
    clock: Clock,
    rows: slice,
    progress: Progress,
) -> dict[str, Curves]:
    """Each character's keys over some rows of the bake's frames, a few minutes at a time."""
    times = clock.times(performance.duration)
    edges = np.searchsorted(times, [turn.span[0] - 1e-6 for turn in performance.turns])
    chunks = chunks_of(range(len(times))[rows], edges, clock)
    pieces: dict[str, list[Curves]] = {name: [] for name in characters}
    for number, (own, padded) in enumerate(chunks):
        when = times[padded]
        near = replace(performance, schedule=schedule_near(performance.schedule, when[0], when[-1]))
        within = {name: character_within(one, padded) for name, one in characters.items()}
        inside = edges[(edges >= padded.start) & (edges < padded.start + len(when))]
        pins = np.array([*inside, *own]) - padded.start
        for one in pieces.values():
            one.append({})
        for done, (name, signals) in enumerate(_signals(near, within, props, when, clock)):
            share = (number + done / (2 * len(characters))) / len(chunks)
            for layer, signal in ((layer, one) for layer, all_ in signals.items() for one in all_):
                progress("Making keys", share)
                keys = fit(signal, clock.origin + padded.start, pins)
                pieces[name][-1].setdefault(layer, {}).update(keys)
    frames = [(clock.origin + own[0], clock.origin + own[1]) for own, _ in chunks]
    return {name: stitch(own, frames, float(clock.rate)) for name, own in pieces.items()}


def _signals(
    performance: Performance,
    characters: Mapping[str, Character],
    props: Mapping[str, Track],
    times: Floats,
    clock: Clock,
) -> Iterator[tuple[str, Signals]]:
    """Bodies move first, so that eyes can find the faces where they then are."""
    parts = {name: performance.schedule.of(name) for name in characters}
    stage = Stage({name: one.figure for name, one in characters.items()}, props)
    figures, posed = dict(stage.figures), dict(characters)
    motions: dict[str, Motion] = {}
    bodies: dict[str, Signals] = {name: {} for name in characters}

    def move(name: str, character: Character) -> None:
        if character.puppet is not None:
            bodies[name], puppet = drive_body(
                character.puppet, motions[name], len(times), character.strengths
            )
            bodies[name][Layer.BODY] = stance_signals(character, len(times))
            figures[name], posed[name] = figure_of(puppet, times), replace(character, puppet=puppet)

    def viewer(name: str) -> Viewer:
        return Viewer(name, Stage(figures, props), stage)

    for name, character in characters.items():
        style, layers = performance.styles[name], performance.layers
        motions[name] = render_motion(parts[name], Viewer(name, stage), times, style, layers)
        move(name, character)
    for name, character in characters.items():
        if character.puppet and not character.aims_eyes and motions[name].head:
            gaze = performance.styles[name].gaze
            aimed = aim_head(parts[name], viewer(name), times, gaze, motions[name].head)
            motions[name] = replace(motions[name], head=aimed)
            move(name, character)
        yield name, bodies.pop(name)
    for name in characters:
        eyes = None
        if Layer.GAZE in performance.layers:
            eyes = render_eyes(parts[name], viewer(name), times, motions[name].blinks)
        head, fps = viewer(name).position(times), float(clock.rate)
        yield name, drive_features(posed[name], motions[name], eyes, head, fps)

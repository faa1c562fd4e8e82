"""From a project to keys, with no Blender: hear, plan, schedule, move, retarget and fit."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from .casting import players
from .curves.carry import stitch
from .curves.fit import fit
from .model.arrays import Floats
from .model.clock import Clock
from .model.controls import Layer, Signals
from .model.errors import InputError
from .model.keys import Curves
from .model.motion import Motion
from .model.progress import Progress
from .model.project import Part, Project
from .model.schedule import Schedule
from .model.stage import Stage, Track
from .model.transcript import Transcript
from .motion.eyes import render_eyes
from .motion.head import aim_head
from .motion.looking import Viewer
from .motion.render import render_motion
from .planning.plan import plan
from .planning.turn import Turn
from .planning.turn_taking import Conversation
from .report import Report, report
from .retarget.body import drive_body, figure_of
from .retarget.character import Character, drive_features, stance_signals
from .revising.behaviors import edited_score
from .scheduling.solve import solve
from .styles import Style
from .styles.parts import style_of
from .windows import character_within, chunks_of, schedule_near


@dataclass(frozen=True)
class Performance:
    """Who does what and when, before any rig is involved."""

    turns: tuple[Turn, ...]
    schedule: Schedule
    cast: Mapping[str, Part]
    styles: Mapping[str, Style]
    layers: frozenset[Layer]
    warnings: tuple[str, ...]

    @property
    def duration(self) -> float:
        return self.turns[-1].span[1]

    @property
    def targets(self) -> set[str]:
        """Whatever is looked or pointed at, other than the cast."""
        named = (
            getattr(timed.behavior.detail, "target", None) for timed in self.schedule.behaviors
        )
        return {name for name in named if name and name not in self.cast}

    def report(self, warnings: Sequence[str] = ()) -> Report:
        objects = {name: part.object or None for name, part in self.cast.items()}
        lines = [turn.spoken for turn in self.turns]
        result = report(lines, [*self.warnings, *warnings], objects, self.schedule)
        for line, turn in zip(result["lines"], self.turns, strict=True):
            line |= {"character": turn.speaker, "addressee": turn.addressee or None}
        return result


def direct(
    project: Project,
    transcript: Transcript,
    clock: Clock,
    least_duration: float = 0.0,
    props: Sequence[str] = (),
    kept_starts: Mapping[str, float] | None = None,
) -> Performance:
    settings, cast = project.settings, tuple(project.cast)
    styles = {name: style_of(part, settings) for name, part in project.cast.items()}
    layers = frozenset(Layer[name.upper()] for name in settings.layers)
    speakers = players([utterance.line for utterance in transcript.utterances], cast)
    talk = Conversation(
        cast,
        speakers,
        1 / float(clock.rate),
        settings.seed,
        least_duration,
        tuple(props),
        takes={line: edits.take for line, edits in project.edits.items()},
        kept_starts=kept_starts or {},
    )
    planned = plan(transcript.utterances, talk, styles, layers)
    _check_start(planned.turns[0])
    schedule = solve(edited_score(planned.score, project.edits, styles))
    read = project.dialogue.warnings if project.dialogue else ()
    warnings = (*read, *transcript.warnings, *planned.warnings, *schedule.warnings)
    return Performance(planned.turns, schedule, project.cast, styles, layers, warnings)


def _check_start(turn: Turn) -> None:
    if turn.spoken.start < 0:
        cause = f"line {turn.id} starts before the first frame of the bake"
        raise InputError(turn.utterance.line.place, cause, "Move it, or its sound strip, later")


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

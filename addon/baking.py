"""Bakes a project into a scene. Nothing there changes until all the keys are known."""

from dataclasses import replace
from pathlib import Path

from .blender import session
from .blender.eye_rig import build_eye_rig
from .blender.sampling import Sampled, sample_scene
from .blender.session import Scene
from .blender.sound_strips import lay_sound
from .blender.storage import store_project, store_report
from .blender.writing import write_character
from .model.clock import Clock
from .model.controls import Layer
from .model.keys import Curves
from .model.progress import Progress
from .model.project import Project
from .model.transcript import Transcript
from .pipeline import Performance, animate
from .report import Report


def clock_of(scene: Scene, project: Project) -> Clock:
    origin = scene.frame_start if project.origin is None else project.origin
    return Clock(session.frame_rate(scene), origin)


def bake_project(
    scene: Scene,
    project: Project,
    transcript: Transcript,
    performance: Performance,
    folder: Path | None,
    progress: Progress,
) -> Report:
    """`folder` is where the .blend will be saved, if it has not been yet."""
    clock = clock_of(scene, project)
    times = clock.times(performance.duration)
    cast = performance.cast
    progress("Measuring characters", 0.0)
    sampled = sample_scene(scene, cast, performance.targets, clock, times)
    curves = animate(performance, sampled.characters, sampled.props, clock, progress)
    progress("Writing keys", 0.0)
    frames = clock.origin, clock.origin + len(times) - 1
    warnings = _write(scene, project, sampled, curves, frames)
    folder = session.blend_folder() or folder
    lay_sound(scene, [turn.spoken for turn in performance.turns], clock, folder)
    scene.frame_end = frames[1]
    store_project(
        scene, replace(project, norms=transcript.norms, origin=clock.origin, folder=folder)
    )
    report = performance.report(warnings)
    store_report(scene, report)
    return report


def _write(
    scene: Scene,
    project: Project,
    sampled: Sampled,
    curves: dict[str, Curves],
    frames: tuple[int, int],
) -> list[str]:
    warnings = []
    for name, character in sampled.characters.items():
        root, rest = scene.objects[project.cast[name].object], dict(sampled.rest)
        if character.puppet and character.eyes and Layer.GAZE in curves[name]:
            build_eye_rig(scene, character.puppet.skeleton, character.eyes)
            rest[character.eyes.target] = character.eyes.home
        warnings += write_character(root, curves[name], rest, frames)
        if character.puppet is None:
            warnings.append(f"{name}: no head bone was found on {root.name}, so its body is still")
        if character.face.missing:
            warnings.append(
                f"{name}: {root.name} has no control for {', '.join(character.face.missing)}"
            )
    scene.frame_set(scene.frame_current)
    return warnings

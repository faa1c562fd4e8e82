"""The steps of `plan` and `bake` that need Blender, in the order that fails soonest."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from .baking import bake_project, clock_of
from .blender import session
from .blender.session import Scene
from .blender.storage import load_project
from .casting import is_file, players
from .hearing import hear
from .model.dialogue import Dialogue
from .model.progress import Progress
from .model.project import Project
from .model.transcript import Transcript
from .options import updated
from .pipeline import Performance, direct
from .report import Report
from .staging import prop_names, with_cast, with_speakers


@dataclass(frozen=True)
class Job:
    dialogue: Dialogue | None
    """None for the one that the scene has."""
    cast: Mapping[str, str]
    scene: Path | None
    rate: Fraction | None
    keywords: Mapping[str, Any]
    progress: Progress


def plan_job(job: Job) -> Report:
    scene = session.open_file(job.scene) if job.scene else session.current_scene()
    with _provisionally(scene, job, keep=False):
        return _prepare(scene, job, given=job.scene is not None)[2].report()


def bake_job(job: Job, output: Path | None) -> Report:
    fresh = output is not None and bool(job.cast) and all(map(is_file, job.cast.values()))
    if job.scene is not None:
        scene = session.open_file(job.scene)
    else:
        scene = session.start_empty() if fresh else session.current_scene()
    with _provisionally(scene, job, keep=True):
        project, transcript, performance = _prepare(scene, job, job.scene is not None or not fresh)
        folder = output.absolute().parent if output else None
        report = bake_project(scene, project, transcript, performance, folder, job.progress)
    if output is not None:
        session.save_copy(output)
    return report


@contextmanager
def _provisionally(scene: Scene, job: Job, keep: bool) -> Iterator[None]:
    """Imports and a new frame rate are taken back, unless the block succeeds and is to be kept."""
    before, rate = session.all_datablocks(), (scene.render.fps, scene.render.fps_base)
    done = False
    try:
        if job.rate is not None:
            session.set_frame_rate(scene, job.rate)
        yield
        done = keep
    finally:
        if not done:
            session.remove_all_but(before)
            scene.render.fps, scene.render.fps_base = rate


def _prepare(scene: Scene, job: Job, given: bool) -> tuple[Project, Transcript, Performance]:
    """`given` says that the scene is the user's, so that the bake must last as long as it does."""
    project = load_project(scene)
    dialogue = job.dialogue or project.dialogue
    project = replace(project, dialogue=dialogue, settings=updated(project.settings, job.keywords))
    project = with_cast(scene, project, job.cast, job.progress)
    project = with_speakers(scene, project, dialogue.speakers if dialogue else ())
    project = replace(project, cast={n: part for n, part in project.cast.items() if part.object})
    players(dialogue.lines if dialogue else (), list(project.cast))
    transcript = hear(project, job.progress)
    clock = clock_of(scene, project)
    least_duration = clock.time(scene.frame_end) if given else 0.0
    return (
        project,
        transcript,
        direct(project, transcript, clock, least_duration, prop_names(scene, project)),
    )

"""Measures what a visit's files hold, before the minds start."""

from .blender.session import Scene
from .formats.messages import read_messages
from .model.clock import Clock
from .model.progress import Progress, quiet
from .model.project import Project
from .model.visit import Visit


def sense_visit(scene: Scene, project: Project, clock: Clock, progress: Progress = quiet) -> Visit:
    options = project.settings.visit
    events = read_messages(options.messages) if options.messages else ()
    return Visit(events=events, duration=max((event.time for event in events), default=0.0))

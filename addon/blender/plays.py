"""Puts music, phrases and the sounds of a place in the scene."""

from pathlib import Path

from bpy.types import Scene

from ..model.clock import Clock
from ..model.schedule import Schedule


def lay_plays(scene: Scene, schedule: Schedule, clock: Clock, folder: Path | None) -> None:
    """Each `Play` of the schedule, in place of those of the last bake."""

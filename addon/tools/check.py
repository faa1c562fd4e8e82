"""Measures a baked scene."""

from ..model.progress import Progress, quiet
from ..options import PathLike
from ..report import Report
from .scenes import opened


def check(scene: PathLike | None = None, *, progress: Progress = quiet) -> Report:
    """Measure the evaluated motion: `passed`, figures by character, `faults` and `notes`."""
    played = opened(scene)
    from ..checks.run import check_scene

    return check_scene(played, progress)

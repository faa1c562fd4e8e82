"""Runs a sheet of jobs."""

import os
from importlib.util import find_spec
from pathlib import Path

from ..exports import write_json
from ..model.errors import InputError, Place
from ..model.progress import Progress, quiet
from ..options import PathLike
from ..outputs import check_output
from ..report import Report

MOST_WORKERS = 8
"""Unless the user asks for more: each holds a Blender and the speech models."""
PATIENCE_S = 900.0


def batch(
    input: PathLike,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    changed_only: bool = False,
    report: PathLike | None = None,
    timeout: float = PATIENCE_S,
    progress: Progress = quiet,
) -> Report:
    """Make each row's output, on `jobs` local workers or on the Dask cluster at `scheduler`.

    A bad row fails alone, and the report says why. A step that shows no progress for `timeout`
    seconds is tried again. A batch that was interrupted goes on where it was.
    """
    sheet = Path(input)
    if find_spec("distributed") is None:
        cause = "needs Dask, which comes with Byplay's pip package and not with the extension"
        remedy = "Install Byplay with pip in Python 3.11 or 3.13, and run `byplay batch` there"
        raise InputError(Place("batch"), cause, remedy)
    for name, number in (("jobs", jobs), ("timeout", timeout)):
        if number is not None and not 0 < number < 1e6:
            raise InputError(Place(f"{name} {number}"), "is out of range", "Give a number above 0")
    if report is not None:
        check_output(Path(report), [".json"], [sheet])
    from ..batch.run import run_batch
    from ..formats.job_sheet import read_job_sheet

    rows = read_job_sheet(sheet)
    workers = jobs or (None if scheduler else min(os.cpu_count() or 1, MOST_WORKERS))
    result = run_batch(sheet, rows, scheduler, workers, changed_only, timeout, progress)
    if report is not None:
        write_json(Path(report), result)
    return result

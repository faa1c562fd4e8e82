"""Bake, export and render every row of a sheet, on this machine or on a Dask cluster."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator

from ..report import Report
from ..tools.batch import PATIENCE_S, batch
from .arguments import Arguments
from .console import Console

SOME_FAILED = 1


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="JOBS.csv", help="with the columns input and output, and any options")
    add("--jobs", type=int, metavar="N", help="how many at once; by default one for each core")
    add("--scheduler", metavar="ADDRESS", help="of a running Dask cluster that shares the files")
    add("--changed-only", action="store_true", help="skip rows whose content is as it was")
    add("--report", metavar="OUT.json", help="write what became of each row")
    patience = f"try again a job that shows no progress for so long; by default {PATIENCE_S:g}"
    add("--timeout", type=float, default=PATIENCE_S, metavar="SECONDS", help=patience)


def run(arguments: Arguments, console: Console) -> int:
    report = batch(**arguments, progress=console.progress)
    jobs = report["jobs"]
    console.warn([*report["warnings"], *_gathered(jobs)])
    for error in filter(None, (job["error"] for job in jobs)):
        print(f"byplay: {error}", file=sys.stderr)
    console.result("{done} done, {skipped} up to date, {failed} failed".format(**report))
    return SOME_FAILED if report["failed"] else 0


def _gathered(jobs: Iterable[Report]) -> Iterator[str]:
    """A thousand rows with one character would all say the same of it."""
    rows: dict[str, list[int]] = {}
    for job in jobs:
        for warning in job["warnings"]:
            rows.setdefault(warning, []).append(job["row"])
    for warning, (first, *others) in rows.items():
        yield f"row {first}{f' and {len(others)} more' if others else ''}: {warning}"

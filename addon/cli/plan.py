"""Plan the performance and write its report, without baking."""

from argparse import ArgumentParser

from .. import api
from ..exports import PLAN_SUFFIXES
from .arguments import Arguments, add_output, add_performance
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT", nargs="?", help="by default, that of --scene")
    add_output(parser, PLAN_SUFFIXES)
    add_performance(parser)


def run(arguments: Arguments, console: Console) -> None:
    report = api.plan(**arguments, progress=console.progress)
    console.warn(report["warnings"])
    console.result(f"Wrote {arguments['output']}")

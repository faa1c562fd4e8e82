"""Time the words and phones of a recording."""

from argparse import ArgumentParser

from .. import api
from ..exports import ALIGN_SUFFIXES
from .arguments import Arguments, add_hearing, add_output
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="AUDIO")
    add_output(parser, ALIGN_SUFFIXES)
    add_hearing(parser)


def run(arguments: Arguments, console: Console) -> None:
    report = api.align(**arguments, progress=console.progress)
    console.warn(report["warnings"])
    console.result(f"Wrote {arguments['output']}")

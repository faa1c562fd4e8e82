"""Time the words and phones of a recording."""

from argparse import ArgumentParser

from .. import api
from .arguments import Arguments, add_hearing
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="AUDIO")
    parser.add_argument(
        "-o",
        "--output",
        required=True,
        metavar="OUT",
        help="a .json, .TextGrid, Rhubarb .tsv or Moho .dat file",
    )
    add_hearing(parser)


def run(arguments: Arguments, console: Console) -> None:
    report = api.align(**arguments, progress=console.progress)
    console.warn(report["warnings"])
    console.result(f"Wrote {arguments['output']}")

"""Bake a conversation onto its cast, and save the scene."""

from argparse import ArgumentParser

from .. import api
from .arguments import Arguments, add_performance
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", metavar="INPUT", nargs="?", help="by default, the dialogue in --scene"
    )
    parser.add_argument("-o", "--output", required=True, metavar="OUT.blend")
    parser.add_argument("--report", metavar="OUT.json", help="also write what was planned, and why")
    add_performance(parser)
    add = parser.add_argument
    add("--strips", action="store_true", help="take the recordings from the scene's sequencer")
    add("--lines", metavar="LIST", help="bake these line ids, or all, whether or not they changed")
    add("--frames", metavar="A-B", help="bake only the lines in this range, as a shot")
    add("--handles", type=int, default=0, metavar="N", help="frames more on each side of it")
    add("--close-gaps", action="store_true", help="let lines that are not fixed move up")


def run(arguments: Arguments, console: Console) -> None:
    report = api.bake(**arguments, progress=console.progress)
    console.warn(report["warnings"])
    console.result(f"Wrote {arguments['output']}")

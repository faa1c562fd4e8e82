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


def run(arguments: Arguments, console: Console) -> None:
    report = api.bake(**arguments, progress=console.progress)
    console.warn(report["warnings"])
    console.result(f"Wrote {arguments['output']}")

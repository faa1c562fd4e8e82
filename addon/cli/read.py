"""Show what was understood of a script."""

from argparse import ArgumentParser

from .. import api
from ..report import as_json
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", metavar="INPUT")
    parser.add_argument("--text", metavar="FILE", help="the words, when the input is a recording")
    parser.add_argument("--fps", metavar="RATE", help="the frame rate of a Moho .dat file")
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def run(arguments: Arguments, console: Console) -> None:
    report = api.read(arguments["input"], text=arguments["text"], fps=arguments["fps"])
    if arguments["json"]:
        console.result(as_json(report))
        return
    console.warn(report["warnings"])
    for line in report["lines"]:
        speaker = f"{line['speaker']}: " if line["speaker"] else ""
        console.result(f"{line['id']:<5} {speaker}{line['text']}")

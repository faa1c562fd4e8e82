"""Render matched gestures and two baselines as a blinded set, with a rating sheet."""

from argparse import ArgumentParser

from ..tools.study import study
from .arguments import Arguments, add_performance
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", help="by default, the dialogue in --scene")
    add("-o", "--output", required=True, metavar="DIR", help="give raters DIR/trials alone")
    add("--clips", type=int, default=6, metavar="N", help="lines to show in each condition")
    add("--size", default="640x360", metavar="WxH", help="of one frame; by default 640x360")
    add_performance(parser)


def run(arguments: Arguments, console: Console) -> None:
    key = study(**arguments, progress=console.progress)
    console.result(f"Wrote {len(key['trials'])} trials and their key to {arguments['output']}")

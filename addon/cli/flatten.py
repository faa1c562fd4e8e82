"""Play one plain action on each character in place of its layers, or bring the layers back."""

from argparse import ArgumentParser

from ..tools.export import flatten
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE.blend")
    add("-o", "--output", required=True, metavar="OUT.blend")
    add("--character", metavar="NAME", help="only this one of the cast")
    add("--restore", action="store_true", help="bring the layers back")


def run(arguments: Arguments, console: Console) -> None:
    flatten(**arguments, progress=console.progress)
    console.result(f"Wrote {arguments['output']}")

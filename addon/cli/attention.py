"""Draw in a baked scene where its watchers believe things are, and what they feel."""

from argparse import ArgumentParser

from ..tools.attention import attention
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE.blend")
    add("-o", "--output", required=True, metavar="OUT.blend")
    add("--remove", action="store_true", help="take the drawing out again")


def run(arguments: Arguments, console: Console) -> None:
    attention(**arguments, progress=console.progress)
    console.result(f"Wrote {arguments['output']}")

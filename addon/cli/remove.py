"""Take Byplay's animation out of a scene, which leaves its characters as they were."""

from argparse import ArgumentParser

from ..tools.edit import remove
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("scene", metavar="SCENE.blend")
    parser.add_argument("-o", "--output", required=True, metavar="OUT.blend")
    parser.add_argument("--character", metavar="NAME", help="only this one's")


def run(arguments: Arguments, console: Console) -> None:
    remove(**arguments)
    console.result(f"Wrote {arguments['output']}")

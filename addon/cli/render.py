"""Render a preview with sound, or a contact sheet."""

from argparse import ArgumentParser

from ..tools.render import render
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE.blend")
    add("-o", "--output", required=True, metavar="OUT", help="an .mp4, or a .png contact sheet")
    add("--size", default="640x360", metavar="WxH", help="of one frame; by default 640x360")
    add("--frames", metavar="A-B", help="by default the scene's")


def run(arguments: Arguments, console: Console) -> None:
    render(**arguments, progress=console.progress)
    console.result(f"Wrote {arguments['output']}")

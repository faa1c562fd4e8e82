"""Render a video with sound, numbered frames, or a contact sheet."""

from argparse import ArgumentParser
from typing import get_args

from ..tools.render import Engine, render
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE.blend")
    outputs = "an .mp4; frames, as shot_####.png or .jpg; or a .png contact sheet"
    add("-o", "--output", required=True, metavar="OUT", help=outputs)
    add("--size", metavar="WxH", help="of one frame; by default 640x360, or the scene's")
    add("--frames", metavar="A-B", help="by default the scene's")
    engines = "a fast preview (the default), or the scene's own engine, lights and settings"
    add("--engine", choices=get_args(Engine), default="preview", help=engines)
    cameras = "an object, scene, or auto for cuts on the turns; by default the scene's, if any"
    add("--camera", metavar="NAME", help=cameras)
    add("--subtitles", action="store_true", help="show the words on the picture")


def run(arguments: Arguments, console: Console) -> None:
    render(**arguments, progress=console.progress)
    console.result(f"Wrote {arguments['output']}")

"""Build, bake and render a short scene with two characters."""

from argparse import ArgumentParser
from pathlib import Path

from .. import presets
from ..tools.demo import demo
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("-o", "--output", default=".", metavar="DIR", help="where demo.blend and demo.mp4 go")
    examples = ", ".join(presets.names("examples"))
    add("--example", metavar="NAME", help=f"another scene, of {examples}")
    add("--no-video", dest="video", action="store_false", help="leave out demo.mp4")
    add(
        "--no-download",
        dest="download",
        action="store_false",
        help="use simple characters, rather than fetch 48 MB of CC0 data once",
    )


def run(arguments: Arguments, console: Console) -> None:
    console.warn(demo(**arguments, progress=console.progress)["warnings"])
    name = Path(arguments["example"] or "demo").stem
    files = f"{name}.blend and {name}.mp4" if arguments["video"] else f"{name}.blend"
    console.result(f"Wrote {files} in {arguments['output']}")

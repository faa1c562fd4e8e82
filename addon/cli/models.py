"""List, install or remove the optional speech models."""

from argparse import ArgumentParser

from ..tools.models import models
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("action", nargs="?", choices=("install", "remove"))
    parser.add_argument("names", nargs="*", metavar="NAME")
    parser.add_argument("--folder", metavar="DIR", help="install from here instead of downloading")


def run(arguments: Arguments, console: Console) -> None:
    for name in arguments["names"]:
        if arguments["action"] == "install":
            models(install=name, folder=arguments["folder"], progress=console.progress)
        else:
            models(remove=name)
    for one in models():
        state = "installed" if one["installed"] else f"{one['megabytes']} MB"
        console.result(f"{one['name']} ({state}, {one['licence']}): {one['purpose']}")

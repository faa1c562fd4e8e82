"""Perform BML and events that programs on this computer send over a socket."""

import signal
import sys
from argparse import ArgumentParser
from functools import partial

from ..live.protocol import DEFAULT_PORT
from ..tools.serve import serve
from .arguments import Arguments, add_performance
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("input", metavar="INPUT", nargs="?", help="scripts, directions or music to run meanwhile")
    add("--characters", metavar="LIST", help="names to perform with no rig, in place of --cast")
    add("--port", type=int, default=DEFAULT_PORT, metavar="N", help="0 takes any that is free")
    add("--record", metavar="OUT", help="at the end, write a .take file, or bake a .blend")
    add("--stop-after", type=float, metavar="SECONDS", help="by default it stops on Ctrl-C")
    add("--sound", action="store_true", help="play speech and other sounds")
    add_performance(parser, text=False)


def run(arguments: Arguments, console: Console) -> None:
    # Being told to end must not lose the take.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        serve(**arguments, say=partial(print, file=sys.stderr, flush=True))
    finally:
        signal.signal(signal.SIGTERM, before)
    if arguments["record"]:
        console.result(f"Wrote {arguments['record']}")

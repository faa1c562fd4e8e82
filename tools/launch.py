"""Reads the command line, and moves to a suitable Python if this is not one."""

from __future__ import annotations

import argparse
import signal
import subprocess
import sys
from collections.abc import Sequence

from . import ROOT
from .errors import SetupError
from .pythons import find_python

_USAGE = "python3 build.py [--python PYTHON] {demo,test,lint,zip} [arguments]"
_HELP = f"""usage: {_USAGE}

Each command first sets up what it needs, in a .venv-* folder of this checkout.

  demo   bake and render the demo into the current folder; takes the options of `byplay demo`
  test   run the tests; takes the arguments of pytest
  lint   check style, formatting, types and the direction of imports
  zip    write the Blender extension to dist/; takes --platform and -o

  --python PYTHON   3.11 (Blender 4.5), 3.13 (Blender 5), or the path of either"""


def main(argv: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    # No -h of our own after the command: there it belongs to pytest or to byplay.
    parser = argparse.ArgumentParser("build.py", _USAGE, add_help=False, allow_abbrev=False)
    parser.add_argument("--python")
    parser.add_argument("command", nargs="?", choices=("demo", "test", "lint", "zip"))
    options, arguments = parser.parse_known_args(argv)
    if options.command is None:
        print(_HELP)
        return 0 if {"-h", "--help"} & set(arguments) else 2
    try:
        python = find_python(options.python)
        if python.executable != sys.executable:
            print(f"Using Python {python.version}: {python.executable}", flush=True)
            script = str(ROOT / "build.py")
            return subprocess.call([python.executable, script, options.command, *arguments])

        from .commands import COMMANDS  # older Pythons cannot import it

        return COMMANDS[options.command](arguments)
    except SetupError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT

"""Installs the zip named first, uses it, and writes what it saw to the file named second."""

import json
import pkgutil
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import bpy

PACKAGE = "bl_ext.user_default.byplay"

archive, report = sys.argv[1:]
foreign = ("byplay", "cffi", "espeakng_loader", "msgspec", "pocketsphinx", "soundfile")
seen = {"found_before": [name for name in foreign if find_spec(name)]}

bpy.ops.extensions.package_install_files(
    filepath=archive, repo="user_default", enable_on_install=True
)
seen["enabled"] = PACKAGE in bpy.context.preferences.addons

modules = pkgutil.walk_packages(import_module(PACKAGE).__path__, f"{PACKAGE}.")
seen["imported"] = [
    import_module(module.name).__name__.removeprefix(f"{PACKAGE}.")
    for module in modules
    if not module.name.endswith("__main__")
]

Path(report).write_text(json.dumps(seen))

"""Asks a child process whether Workbench can draw: with no GL driver it kills its process."""

import subprocess
import sys
from functools import cache

import bpy

# A software driver on a busy machine needs tens of seconds to compile its shaders.
PATIENCE_S = 180
SUCCESS = "Workbench draws"
TRIAL = f"""
import os, bpy
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
scene.render.engine = "BLENDER_WORKBENCH"
scene.render.resolution_x = scene.render.resolution_y = 8
scene.display.render_aa = "OFF"
bpy.ops.render.render()
print({SUCCESS!r}, flush=True)
"""


@cache
def workbench_works() -> bool:
    """Whether this machine has a graphics driver, be it a software one."""
    if not bpy.app.background:
        return True
    # Blender's own Python cannot import bpy; the bpy wheel has no executable.
    blender = [bpy.app.binary_path, "--background", "--factory-startup", "--python-expr"]
    command = blender if bpy.app.binary_path else [sys.executable, "-c"]
    try:
        trial = subprocess.run(
            [*command, TRIAL], stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE_S
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return SUCCESS.encode() in trial.stdout

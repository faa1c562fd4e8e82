"""Runs Blender's renderer a few frames at a time, so that progress shows and Ctrl+C works."""

import ctypes
import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Scene

from ...model.errors import InputError, Place
from ...model.progress import Progress

# Each run of the renderer loads the scene anew, which costs about as much as one frame.
FRAMES_PER_RUN = 24
# Close to lossless, at a fifth of PNG's size on disk.
JPEG_QUALITY = 98


def render_stills(
    stage: Scene, frames: Sequence[int], folder: Path, progress: Progress
) -> dict[int, Path]:
    """Render rising frames into `folder`; returns each frame's file."""
    settings = stage.render
    settings.use_sequencer = False
    settings.use_file_extension = settings.use_overwrite = True
    settings.filepath = str(folder / "#######")
    set_format(stage, "IMAGE", "JPEG")
    settings.image_settings.quality = JPEG_QUALITY
    stage.frame_step = 1
    done = 0
    for first, last in _runs(frames):
        progress("Rendering", done / len(frames))
        run_renderer(stage, first, last)
        done += last - first + 1
    progress("Rendering", 1.0)
    return {frame: folder / f"{frame:07}.jpg" for frame in frames}


def set_format(stage: Scene, media: str, file_format: str) -> None:
    """Choose what the renderer writes."""
    image: Any = stage.render.image_settings
    if hasattr(image, "media_type"):  # Blender 5
        image.media_type = media
    image.file_format, image.color_mode = file_format, "RGB"
    image.color_management = "FOLLOW_SCENE"


def run_renderer(stage: Scene, first: int, last: int) -> None:
    """Render a range of frames to the scene's output path."""
    stage.frame_start, stage.frame_end = first, last
    try:
        with _hushed():
            bpy.ops.render.render(animation=True, scene=stage.name)
    except RuntimeError as error:
        cause = f"Blender could not render them ({str(error).strip()})"
        remedy = "Check the scene's camera and the disk's free space"
        raise InputError(Place(f"frames {first}-{last}"), cause, remedy) from None


def _runs(frames: Sequence[int]) -> list[tuple[int, int]]:
    runs: list[tuple[int, int]] = []
    for frame in frames:
        if runs and frame == runs[-1][1] + 1 and frame - runs[-1][0] < FRAMES_PER_RUN:
            runs[-1] = (runs[-1][0], frame)
        else:
            runs.append((frame, frame))
    return runs


@contextmanager
def _hushed() -> Iterator[None]:
    """Drops what Blender's C code prints, which `redirect_stdout` cannot reach."""
    _flush()
    kept = {stream: os.dup(stream) for stream in (1, 2)}
    with tempfile.TemporaryFile() as sink:
        try:
            for stream in kept:
                os.dup2(sink.fileno(), stream)
            yield
        finally:
            _flush()
            for stream, original in kept.items():
                os.dup2(original, stream)
                os.close(original)


def _flush() -> None:
    sys.stdout.flush()
    sys.stderr.flush()
    ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None).fflush(None)

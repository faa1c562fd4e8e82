"""Renders a scene to a video with sound or to a contact sheet, with no display or GPU."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from types import MappingProxyType

import bpy
from bpy.types import Scene

from ...model.errors import InputError, Place
from ...model.progress import Progress, quiet
from ...outputs import check_output, whole_file
from .cameras import cut_cameras
from .look import set_preview_look
from .sheet import sheet_frames, write_sheet
from .shots import Turn
from .stills import render_stills
from .subjects import find_subjects
from .video import write_video

__all__ = ["SUFFIXES", "Turn", "render"]

SUFFIXES = (".mp4", ".png")
# From one H.264 macroblock to 8K.
SMALLEST_SIDE_PX, LARGEST_SIDE_PX = 16, 8192


def render(
    scene: Scene,
    output: Path,
    *,
    size: tuple[int, int] = (640, 360),
    frames: tuple[int, int] | None = None,
    shots: Sequence[Turn] = (),
    characters: Mapping[str, str | None] = MappingProxyType({}),
    progress: Progress = quiet,
) -> None:
    """Write an .mp4, or a .png contact sheet, and leave the scene as it was.

    `size` is that of one frame, and `frames` the first and last, by default the scene's.
    A scene with no camera is cut on `shots`, and framed on `characters` (object name to head
    bone name), by default on every armature.
    """
    check_output(output, SUFFIXES)
    is_video = output.suffix.lower() == ".mp4"
    first, last = frames or (scene.frame_start, scene.frame_end)
    _check_size(size, is_video)
    _check_frames(first, last, scene)
    with _stand_in(scene) as stage, ExitStack() as undo, whole_file(output) as draft:
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="byplay-")))
        stage.render.resolution_x, stage.render.resolution_y = size
        if stage.camera is None and not any(mark.camera for mark in stage.timeline_markers):
            subjects = find_subjects(stage, characters)
            for camera in cut_cameras(stage, subjects, shots):
                undo.callback(bpy.data.cameras.remove, camera)
        set_preview_look(stage, undo)
        wanted = range(first, last + 1) if is_video else sheet_frames(first, last)
        stills = render_stills(stage, wanted, folder, progress)
        if is_video:
            write_video(stage, stills, draft, progress)
        else:
            write_sheet(stills, draft)


@contextmanager
def _stand_in(scene: Scene) -> Iterator[Scene]:
    """A copy that shares the scene's objects but has its own settings, markers and strips."""
    stage = scene.copy()
    try:
        yield stage
    finally:
        bpy.data.scenes.remove(stage)
        # Evaluating the copy leaves its last frame's values on the objects that both share.
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)


def _check_size(size: tuple[int, int], is_video: bool) -> None:
    place = Place(f"size {size[0]}x{size[1]}")
    if not all(SMALLEST_SIDE_PX <= side <= LARGEST_SIDE_PX for side in size):
        remedy = f"Keep each side between {SMALLEST_SIDE_PX} and {LARGEST_SIDE_PX} pixels"
        raise InputError(place, "cannot be rendered", remedy)
    if is_video and any(side % 2 for side in size):
        raise InputError(place, "has an odd side, which H.264 refuses", "Use even numbers")


def _check_frames(first: int, last: int, scene: Scene) -> None:
    place = Place(f"frames {first}-{last}")
    if first > last:
        raise InputError(place, "end before they start", "Give the earlier frame first")
    if first < scene.frame_start or last > scene.frame_end:
        remedy = f"Choose frames within {scene.frame_start}-{scene.frame_end}"
        raise InputError(place, "reach outside the scene", remedy)

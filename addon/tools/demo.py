"""Builds, bakes and renders the demo."""

from pathlib import Path

from ..api import bake
from ..model.progress import Progress, quiet
from ..options import PathLike
from ..outputs import check_output
from ..report import Report
from .render import render, turns_of


def demo(
    output: PathLike | None = None,
    *,
    video: bool = True,
    download: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Bake the demo in a new scene, and save demo.blend and demo.mp4 in the folder `output`.

    `download` allows fetching the characters' CC0 data, once; without it they are simple ones.
    """
    blend, movie = (Path(output or "") / f"demo{suffix}" for suffix in (".blend", ".mp4"))
    if output is not None:
        check_output(blend, [".blend"])
        check_output(movie, [".mp4"])
    from ..blender import session
    from ..blender.demo import build_demo_scene, cut_demo_cameras

    scene = session.start_empty()
    built = build_demo_scene(download=download, progress=progress)
    scene.frame_end = scene.frame_start
    report = bake(built.script, cast=built.cast, voices=built.voices, progress=progress)
    cut_demo_cameras(scene, turns_of(scene))
    if output is not None:
        session.save_copy(blend)
        if video:
            render(output=movie, progress=progress)
    return {**report, "warnings": [*built.warnings, *report["warnings"]]}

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
    example: str | None = None,
    video: bool = True,
    download: bool = False,
    progress: Progress = quiet,
) -> Report:
    """Bake the demo in a new scene, and save demo.blend and demo.mp4 in the folder `output`.

    An `example` is another scene, whose files take its name. `download` allows fetching the
    characters' CC0 data, once; without it they are simple ones.
    """
    name = Path(example or "demo").stem
    blend, movie = (Path(output or "") / f"{name}{suffix}" for suffix in (".blend", ".mp4"))
    if output is not None:
        check_output(blend, [".blend"])
        check_output(movie, [".mp4"])
    from ..blender import session
    from ..blender.demo import build_demo_scene, cut_demo_cameras

    scene = session.start_empty()
    built = build_demo_scene(download=download, example=example, progress=progress)
    report = bake(built.script, progress=progress, **built.options)
    if example is None:
        cut_demo_cameras(scene, turns_of(scene))
    if output is not None:
        session.save_copy(blend)
        if video:
            render(output=movie, progress=progress)
    # Everyone is given a voice, whether they speak or not.
    own = [one for one in report["warnings"] if not one.startswith("--voices:")]
    return {**report, "warnings": [*built.warnings, *own]}

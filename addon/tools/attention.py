"""Shows what the watchers of a scene believe and feel."""

from ..model.errors import InputError, Place
from ..model.glimpse import GLIMPSE_S, glimpses_kept
from ..model.progress import Progress, quiet
from ..options import PathLike
from .scenes import changed


def attention(
    scene: PathLike | None = None,
    *,
    output: PathLike | None = None,
    remove: bool = False,
    progress: Progress = quiet,
) -> None:
    """Add an object that draws each watcher's maps and feelings, frame by frame, or remove it."""
    with changed(scene, output) as shown:
        from ..baking import clock_of
        from ..blender.attention_drawing import draw_attention, erase_attention
        from ..blender.storage import load_project
        from ..jobs import Job, plan_job

        if remove:
            erase_attention(shown)
            return
        project = load_project(shown)
        with glimpses_kept() as glimpses:
            if project.cast:
                plan_job(Job(progress=progress))
        if not glimpses:
            remedy = "Bake it with a direction such as (watches Ball)"
            raise InputError(Place(str(scene or "this scene")), "has no one who watches", remedy)
        in_order = [glimpses[key] for key in sorted(glimpses)]
        draw_attention(shown, in_order, clock_of(shown, project), GLIMPSE_S)

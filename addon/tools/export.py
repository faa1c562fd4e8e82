"""Takes a baked performance out of its layers."""

from pathlib import Path

from ..model.clips import ExportOptions
from ..model.errors import InputError, Place
from ..model.progress import Progress, quiet
from ..options import PathLike
from ..outputs import check_output
from .scenes import changed, opened

SUFFIXES = (".glb", ".gltf", ".fbx", ".csv", ".blend")


def export(
    scene: PathLike | None = None,
    *,
    output: PathLike,
    per_line: bool = False,
    split: bool = False,
    face_only: bool = False,
    mesh_free: bool = False,
    whole_scene: bool = False,
    from_zero: bool = False,
    character: str | None = None,
    changed_only: bool = False,
    progress: Progress = quiet,
) -> list[Path]:
    """Write glTF, FBX, ARKit curves as .csv, or a flattened .blend, and return the files.

    `per_line` makes a clip of each line, with its WAV and a manifest; `split` also gives each
    clip its own file, and then `changed_only` writes only those whose keys or sound have changed.
    The scene is left as it was.
    """
    path = Path(output)
    check_output(path, SUFFIXES, [Path(scene)] if scene else [])
    options = ExportOptions(
        per_line or split,
        split,
        face_only,
        not mesh_free,
        whole_scene,
        from_zero,
        character,
        changed_only,
    )
    if changed_only and not split:
        cause = "cannot be written in part"
        raise InputError(Place(str(path)), cause, "Ask for a file per clip too, with --split")
    if path.suffix.lower() == ".blend" and options != ExportOptions(character=character):
        remedy = "Leave out the options for clips, or export .glb, .fbx or .csv"
        raise InputError(Place(str(path)), "is the whole scene, flattened", remedy)
    baked = opened(scene)
    from ..exporting import export_scene

    return export_scene(baked, path, options, progress)


def flatten(
    scene: PathLike | None = None,
    *,
    output: PathLike | None = None,
    character: str | None = None,
    restore: bool = False,
    progress: Progress = quiet,
) -> None:
    """Play one plain action on each character in place of its layers, or `restore` those."""
    with changed(scene, output) as baked:
        from ..blender.export import flat
        from ..exporting import baked_cast

        cast = baked_cast(baked, character)
        roots = {name: baked.objects[part.object] for name, part in cast.items()}
        if restore:
            flat.unflatten(baked, roots.values())
        else:
            flat.flatten(baked, roots, progress)

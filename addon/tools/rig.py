"""Shows which controls a character has, and keeps corrections to that."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ..casting import CHARACTER_SUFFIXES, is_file
from ..formats.mappings import read_mapping
from ..formats.text_files import check_file
from ..model.errors import InputError, Place
from ..model.project import Part
from ..model.skeleton import ROLES
from ..options import PathLike
from ..outputs import check_output


def rig(
    character: PathLike,
    *,
    scene: PathLike | None = None,
    mapping: PathLike | None = None,
    roles: Mapping[str, str | Sequence[str]] | None = None,
    save: PathLike | bool = False,
) -> dict[str, Any]:
    """The controls that were found on a character: a file, or an object in the scene.

    `mapping` names a saved mapping to start from, and `roles` corrects single roles: a bone for
    one of the body, shape keys for one of the face, or "" for none. `save` keeps the result, in
    that file or, if it is True, among the user's presets, where every later bake finds it.
    """
    who = str(character)
    if is_file(who) or (Path(who).exists() and scene is None):
        check_file(Path(who))
        if not is_file(who):
            remedy = f"Give a file that ends in {', '.join(CHARACTER_SUFFIXES)}"
            raise InputError(Place(who), "is no kind of character file", remedy)
    path = None if isinstance(save, bool) else Path(save)
    if path is not None:
        check_output(path, [".toml"])
    corrections = _corrections(mapping, roles or {})
    from ..blender.mapping import describe, save_mapping
    from ..staging import lone_character

    with lone_character(who, Path(scene) if scene else None, corrections) as (opened, part):
        result = describe(opened, opened.objects[part.object], part)
        if save:
            result["saved"] = str(save_mapping(opened.objects[part.object], part, path))
    return result


def _corrections(mapping: PathLike | None, roles: Mapping[str, str | Sequence[str]]) -> Part:
    saved = read_mapping(str(mapping)) if mapping else None
    bones, shapes = (dict(saved.bones), dict(saved.shapes)) if saved else ({}, {})
    for role, players in roles.items():
        names = tuple(filter(None, [players] if isinstance(players, str) else players))
        if role not in ROLES:
            shapes[role] = names
        elif len(names) > 1:
            raise InputError(Place(f"role {role}"), "takes one bone", f"Choose from {names}")
        else:
            bones[role] = names[0] if names else ""
    return Part(bones=bones, shapes=shapes)

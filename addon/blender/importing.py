"""Brings character files into the scene with Blender's own importers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Object, Scene

from ..formats.text_files import check_file
from ..model.errors import InputError, Place
from .session import reason_of

CHARACTER_TYPES = ("ARMATURE", "MESH", "GREASEPENCIL")


@dataclass(frozen=True)
class Imported:
    root: Object
    """The armature or, for a character with none, its main object."""
    objects: Sequence[Object]


def import_character(scene: Scene, path: Path) -> Imported:
    check_file(path)
    before = set(bpy.data.objects)
    timing = scene.render.fps, scene.render.fps_base, scene.frame_start, scene.frame_end
    try:
        _import(scene, str(path.absolute()), path.suffix.lower())
    except (RuntimeError, OSError) as error:
        cause = f"cannot be imported ({reason_of(RuntimeError(error))})"
        remedy = "Check that Blender's File > Import opens it, or export it again"
        raise InputError(Place(str(path)), cause, remedy) from None
    finally:
        # The FBX importer takes over the file's frame rate.
        scene.render.fps, scene.render.fps_base, scene.frame_start, scene.frame_end = timing
    added = sorted(set(bpy.data.objects) - before, key=lambda one: one.name)
    bodies = [one for one in added if one.type in CHARACTER_TYPES and one.name in scene.objects]
    if not bodies:
        raise InputError(Place(str(path)), "holds no character", "Give a file with a rigged one")
    return Imported(max(bodies, key=_importance), added)


def _import(scene: Scene, path: str, suffix: str) -> None:
    if suffix == ".blend":
        _append(scene, path)
    elif suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=path)
    else:
        bpy.ops.import_scene.gltf(filepath=path)


def _append(scene: Scene, path: str) -> None:
    """Take the file's first scene, with its collections, but not its cameras and lights."""
    libraries: Any = bpy.data.libraries
    with libraries.load(path, link=False) as (source, wanted):
        wanted.scenes = source.scenes[:1]
        wanted.objects = [] if source.scenes else source.objects
    for one in wanted.objects:
        scene.collection.objects.link(one)
    for theirs in wanted.scenes:
        bpy.data.batch_remove([one for one in theirs.objects if one.type in ("CAMERA", "LIGHT")])
        for one in theirs.collection.objects:
            scene.collection.objects.link(one)
        for collection in theirs.collection.children:
            scene.collection.children.link(collection)
        bpy.data.scenes.remove(theirs)


def _importance(one: Object) -> tuple[bool, bool, int, int]:
    """An armature that deforms something, and else the object with the most shape keys."""
    keys = getattr(one.data, "shape_keys", None)
    bones = len(one.pose.bones) if one.pose else 0
    return bones > 0, bool(one.children), bones, len(keys.key_blocks) if keys else 0

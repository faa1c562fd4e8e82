"""What the panel's lists and fields show."""

from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty
from bpy.types import Context, PropertyGroup

from . import cast_fields, layer_fields, line_fields, settings_fields
from .rows import sync, syncing
from .stored import active_line, stored


def _part_chosen(view: Any, context: Context) -> None:
    sync(context.scene)


def _line_chosen(view: Any, context: Context) -> None:
    if syncing[0] or context.scene is None:
        return
    sync(context.scene)
    line = active_line(context)
    if line is not None and line.name in stored().heard:
        context.scene.frame_current = round(line.start)


def _index(name: str, description: str, **options: Any) -> Any:
    return IntProperty(name=name, description=description, min=0, options=set(), **options)


def _rows(name: str, description: str, kind: type[PropertyGroup]) -> Any:
    return CollectionProperty(name=name, description=description, type=kind)


def _group(name: str, description: str, kind: type[PropertyGroup]) -> Any:
    return PointerProperty(name=name, description=description, type=kind)


class ByplayView(PropertyGroup):
    __annotations__ = {
        "cast": _rows("Cast", "Who is in the scene", cast_fields.ByplayPart),
        "cast_index": _index("Character", "The character shown below", update=_part_chosen),
        "nodes": _rows("Gaze", "The chosen character's chances", cast_fields.ByplayNode),
        "node_index": _index("Node", "A thing that eyes or head may do"),
        "roles": _rows("Mapping", "The chosen character's controls", cast_fields.ByplayRole),
        "role_index": _index("Role", "A part of the body or face"),
        "mapped": StringProperty(name="Mapped", description="Whose mapping is listed"),
        "lines": _rows("Lines", "The dialogue", line_fields.ByplayLine),
        "line_index": _index("Line", "Click a line to go to it", update=_line_chosen),
        "words": _rows("Words", "Those of the chosen line", line_fields.ByplayWord),
        "word_index": _index("Word", "The word shown below"),
        "behaviors": _rows("Behaviours", "Those of the chosen line", line_fields.ByplayBehavior),
        "behavior_index": _index("Behaviour", "The behaviour shown below"),
        "layers": _group("Layers", "Their switches and strengths", layer_fields.ByplayLayers),
        "settings": _group("Settings", "For the whole scene", settings_fields.ByplaySettings),
        "shown": StringProperty(name="Shown", description="Which state the lists were filled from"),
    }


CLASSES = (
    cast_fields.ByplayNode,
    cast_fields.ByplayRole,
    cast_fields.ByplayPart,
    line_fields.ByplayLine,
    line_fields.ByplayWord,
    line_fields.ByplayBehavior,
    layer_fields.ByplayLayers,
    settings_fields.ByplaySettings,
    ByplayView,
)


def attach() -> None:
    bpy.types.Scene.byplay = _group("Byplay", "The conversation", ByplayView)  # type: ignore[attr-defined]


def detach() -> None:
    del bpy.types.Scene.byplay  # type: ignore[attr-defined]

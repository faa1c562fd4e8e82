"""What all the panels share."""

import textwrap
from collections.abc import Iterable
from typing import Any

from bpy.types import Context, Panel

from ..feedback import status
from ..stored import Stored, stored

LETTER_PX = 6.3
MARGIN_PX = 75
PLACEHOLDERS = {
    **dict.fromkeys(("addressee", "mood"), "As scripted"),
    "audio": "Synthetic voice",
    "preset": "The scene's",
    "mouth": "The style's",
    "voice": "Automatic",
    "lexeme": "As planned",
}
"""What an empty field means."""


class Sidebar(Panel):
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Byplay"

    def draw(self, context: Context | None) -> None:
        assert context is not None and self.layout is not None
        self.layout.enabled = not status.task or self.bl_idname == "BYPLAY_PT_main"
        self.fill(self.layout, context, stored(context.scene))

    def fill(self, layout: Any, context: Any, now: Stored) -> None:
        raise NotImplementedError


class WithDialogue(Sidebar):
    @classmethod
    def poll(cls, context: Context | None) -> bool:
        return bool(stored().lines)


def paragraph(layout: Any, context: Any, text: str, icon: str = "NONE") -> None:
    """Labels do not wrap by themselves."""
    scale = context.preferences.system.ui_scale or 1.0
    width = context.region.width / scale if context.region else 300
    column = layout.column(align=True)
    for number, line in enumerate(
        textwrap.wrap(text, max(int((width - MARGIN_PX) / LETTER_PX), 12))
    ):
        shown = icon if number == 0 or icon == "NONE" else "BLANK1"
        column.label(text=line, icon=shown, translate=False)


def form(layout: Any, data: Any, names: Iterable[str]) -> None:
    column = layout.column()
    column.use_property_split, column.use_property_decorate = True, False
    for name in names:
        column.prop(data, name, placeholder=PLACEHOLDERS.get(name, ""))


def rows(layout: Any, view: Any, name: str, index: str, height: int) -> None:
    layout.template_list(f"BYPLAY_UL_{name}", "", view, name, view, index, rows=height)

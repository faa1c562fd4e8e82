"""The first panel: import, bake, and what the last bake had to say."""

from typing import Any

from ..feedback import a_full_cast, status
from ..rows import sync_soon
from ..stored import Stored, stored
from .base import Sidebar, paragraph

MOST_NOTES = 12


class BYPLAY_PT_main(Sidebar):
    bl_idname = "BYPLAY_PT_main"
    bl_label = "Byplay"

    def fill(self, layout: Any, context: Any, now: Stored) -> None:
        sync_soon(context.scene)
        if (dialogue := now.project.dialogue) is None:
            _big(layout).operator("byplay.import_dialogue", icon="IMPORT")
            paragraph(layout, context, "Or drop a script or a recording on the viewport.")
            row = layout.row()
            row.operator("byplay.use_strips", text="Use Strips", icon="SEQUENCE")
            row.operator("byplay.demo", text="Demo", icon="COMMUNITY")
            if now.project.cast:
                _bake(layout, context, now)
        else:
            row = layout.row(align=True)
            row.operator(
                "byplay.import_dialogue",
                text=dialogue.source.name,
                icon="FILE_TEXT",
                translate=False,
            )
            row.operator("byplay.reload_dialogue", text="", icon="FILE_REFRESH")
            row.operator("byplay.use_strips", text="", icon="SEQUENCE")
            _bake(layout, context, now)
        for problem in filter(None, (now.problem, status.error)):
            box = layout.box()
            box.alert = True
            paragraph(box, context, problem, "ERROR")


class BYPLAY_PT_notes(Sidebar):
    bl_idname = "BYPLAY_PT_notes"
    bl_parent_id = "BYPLAY_PT_main"
    bl_label = "Notes"
    bl_options = {"DEFAULT_CLOSED"}  # noqa: RUF012

    @classmethod
    def poll(cls, context: Any) -> bool:
        return bool(_notes(stored()))

    def draw_header_preset(self, context: Any) -> None:
        assert self.layout is not None
        self.layout.label(text=f"{len(_notes(stored()))}  ", icon="INFO")

    def fill(self, layout: Any, context: Any, now: Stored) -> None:
        notes = _notes(now)
        folder = str(now.project.dialogue.source.parent / "_")[:-1] if now.project.dialogue else ""
        for note in notes[:MOST_NOTES]:
            paragraph(layout, context, note.removeprefix(folder), "DOT")
        if len(notes) > MOST_NOTES:
            paragraph(layout, context, "The rest are in the text Byplay Report.json.")


def _notes(now: Stored) -> list[str]:
    """What is wrong with the scene comes last in a report, and first here."""
    return list(reversed(now.report["warnings"])) if now.report else []


def _big(layout: Any) -> Any:
    row = layout.row(align=True)
    row.scale_y = 1.6
    return row


def _bake(layout: Any, context: Any, now: Stored) -> None:
    row = _big(layout)
    if status.task:
        row.progress(factor=status.share, text=status.task)
        row.operator("byplay.cancel", text="", icon="CANCEL")
        return
    first = "Bake Performance" if now.project.dialogue else "Give Life"
    row.operator("byplay.bake", text="Bake Changes" if now.report else first, icon="ACTION")
    if now.report:
        playing = context.screen is not None and context.screen.is_animation_playing
        row.operator("screen.animation_play", text="", icon="PAUSE" if playing else "PLAY")
    if missing := a_full_cast(context):
        paragraph(layout, context, f"{missing}.", "INFO")

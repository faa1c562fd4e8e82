"""Byplay: bakes a conversation onto rigged characters, as keys that an animator can refine."""

from typing import TYPE_CHECKING

from .addon.api import align, bake, plan, read
from .addon.live.pose import Feedback, Pose, Tick
from .addon.model.errors import InputError
from .addon.model.events import Event
from .addon.tools.attention import attention
from .addon.tools.batch import batch
from .addon.tools.check import check
from .addon.tools.demo import demo
from .addon.tools.edit import edit, remove
from .addon.tools.export import export, flatten
from .addon.tools.fit_gaze import fit_gaze
from .addon.tools.library import library
from .addon.tools.models import models
from .addon.tools.render import render
from .addon.tools.rig import rig
from .addon.tools.serve import serve
from .addon.tools.study import study

if TYPE_CHECKING:
    from .addon.live.realizer import Realizer

__all__ = [
    "Event",
    "Feedback",
    "InputError",
    "Pose",
    "Realizer",
    "Tick",
    "align",
    "attention",
    "bake",
    "batch",
    "check",
    "demo",
    "edit",
    "export",
    "fit_gaze",
    "flatten",
    "library",
    "models",
    "plan",
    "read",
    "remove",
    "render",
    "rig",
    "serve",
    "study",
]


def __getattr__(name: str) -> object:
    """The Realizer needs all of Byplay, which `read` and `align` should not wait for."""
    if name != "Realizer":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from .addon.live.realizer import Realizer

    return Realizer


def register() -> None:
    """Called by Blender when the add-on is enabled."""
    from . import operators

    operators.register()


def unregister() -> None:
    """Called by Blender when the add-on is disabled."""
    from . import operators

    operators.unregister()

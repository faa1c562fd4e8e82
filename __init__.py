"""Byplay: bakes a conversation onto rigged characters, as keys that an animator can refine."""

from .addon.api import align, bake, plan, read
from .addon.model.errors import InputError

__all__ = ["InputError", "align", "bake", "plan", "read"]


def register() -> None:
    """Called by Blender when the add-on is enabled."""
    from . import operators

    operators.register()


def unregister() -> None:
    """Called by Blender when the add-on is disabled."""
    from . import operators

    operators.unregister()

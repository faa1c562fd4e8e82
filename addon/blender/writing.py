"""Puts one character's keys on its NLA tracks."""

from collections.abc import Mapping

from bpy.types import Object

from ..model.arrays import Floats
from ..model.controls import Control, Layer, Owner
from ..model.keys import Curves
from .actions import datablock, write_keys
from .base_layer import write_base
from .holders import is_baked, owners_of
from .tracks import ensure_layer, push_down, remove_layer, tweak

GENERATED = tuple(layer for layer in Layer if layer not in (Layer.BASE, Layer.POLISH))


def write_character(
    root: Object, curves: Curves, rest: Mapping[Control, Floats], frames: tuple[int, int]
) -> list[str]:
    """Returns what the user should know about their own actions."""
    keyed = {control.owner for channels in curves.values() for control, _ in channels}
    own = owners_of(root)
    keyed |= {control.owner for control in rest if control.owner in own}
    baked = {owner for owner in own if is_baked(datablock(owner))}
    return [note for owner in sorted(keyed | baked) for note in _write(owner, curves, rest, frames)]


def _write(
    owner: Owner, curves: Curves, rest: Mapping[Control, Floats], frames: tuple[int, int]
) -> list[str]:
    holder = datablock(owner)
    own = {
        layer: {channel: keys for channel, keys in channels.items() if channel[0].owner == owner}
        for layer, channels in curves.items()
    }
    animation = holder.animation_data_create()
    animation.use_tweak_mode = False
    write_base(owner, {control for keys in own.values() for control, _ in keys}, rest, frames)
    pushed = push_down(holder)
    for layer in GENERATED:
        if own.get(layer):
            write_keys(ensure_layer(holder, owner.object, layer, frames), own[layer])
        else:
            remove_layer(holder, layer)
    ensure_layer(holder, owner.object, Layer.POLISH, frames)
    if animation.action is None:
        # Out of tweak mode a key starts a new action, which must not mask the layers either.
        animation.action_blend_type = "COMBINE"
        tweak(holder, Layer.POLISH)
    if pushed is None:
        return []
    return [f"{owner.object}: its action {pushed.name} was pushed down, to play beneath Byplay"]

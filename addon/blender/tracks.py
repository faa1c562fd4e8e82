"""Byplay's NLA tracks on one datablock, and their place among the user's."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy.types import Action, AnimData, NlaStrip, NlaTrack

from ..model.controls import Layer
from .actions import new_action

BLENDS = {Layer.BASE: "REPLACE", Layer.BODY: "REPLACE", Layer.SEAL: "MULTIPLY"}
OUR_NAMES = frozenset(layer.value for layer in Layer)


def track_of(holder: Any, layer: Layer) -> NlaTrack | None:
    animation: AnimData | None = holder.animation_data
    return animation.nla_tracks.get(layer.value) if animation else None


def strip_of(holder: Any, layer: Layer) -> NlaStrip | None:
    track = track_of(holder, layer)
    return track.strips[0] if track and len(track.strips) else None


def action_of(holder: Any, layer: Layer) -> Action | None:
    strip = strip_of(holder, layer)
    return strip.action if strip else None


def ensure_layer(holder: Any, name: str, layer: Layer, frames: tuple[int, int]) -> Action:
    """The layer's action, on a strip over these frames, made if need be. `name` is its owner's."""
    animation: AnimData = holder.animation_data_create()
    track = track_of(holder, layer) or _new_track(holder, layer)
    strip = strip_of(holder, layer)
    action = action_of(holder, layer) or new_action(f"{layer.value} {name}", holder)
    action.use_frame_range = True
    action.frame_range = frames
    if strip is None:
        strip = track.strips.new(layer.value, frames[0], action)
        strip.name, strip.extrapolation = layer.value, "HOLD"
        strip.blend_type = BLENDS.get(layer, "COMBINE")  # type: ignore[assignment]
        # Plain influence is ignored; only a keyed one acts.
        strip.influence = 1.0
        strip.use_animated_influence = layer is not Layer.BASE
    strip.action, strip.action_slot, strip.use_sync_length = action, action.slots[0], False
    for _ in range(2):  # each end is clamped by where the other one still is
        strip.action_frame_start, strip.action_frame_end = frames
        strip.frame_start, strip.frame_end = frames
    animation.use_nla = True
    return action


def remove_layer(holder: Any, layer: Layer) -> None:
    action = action_of(holder, layer)
    if track := track_of(holder, layer):
        holder.animation_data.nla_tracks.remove(track)
    if action is not None and not action.users:
        bpy.data.actions.remove(action)


def tweak(holder: Any, layer: Layer) -> None:
    """Make new keys land on this layer."""
    animation: AnimData = holder.animation_data
    animation.use_tweak_mode = False
    if (chosen := strip_of(holder, layer)) is None:
        return
    for track in animation.nla_tracks:
        track.select = track.name == layer.value
        for strip in track.strips:
            strip.select = strip == chosen
    animation.nla_tracks.active = track_of(holder, layer)
    animation.use_tweak_mode = True


def push_down(holder: Any) -> Action | None:
    """Move an active action that would mask our layers onto a track beneath them."""
    animation: AnimData | None = holder.animation_data
    if animation is None or animation.action is None or animation.action_blend_type != "REPLACE":
        return None
    action, slot = animation.action, animation.action_slot
    users = [track for track in animation.nla_tracks if track.name not in OUR_NAMES]
    beneath = users[-1] if users else track_of(holder, Layer.BASE)
    track = animation.nla_tracks.new(prev=beneath)
    track.name = action.name
    strip = track.strips.new(action.name, int(action.frame_range[0]), action)
    strip.frame_start_ui = action.frame_range[0]
    strip.action_slot, strip.extrapolation = slot, animation.action_extrapolation
    animation.action = None
    return action


def _new_track(holder: Any, layer: Layer) -> NlaTrack:
    tracks = holder.animation_data.nla_tracks
    order = [one.value for one in Layer]
    higher = order[order.index(layer.value) + 1 :]
    beneath = [track for track in tracks if track.name not in higher]
    track: NlaTrack = tracks.new(prev=beneath[-1] if beneath else None)
    track.name = layer.value
    if layer is Layer.BASE and len(tracks) > 1:
        _move_to_bottom(holder, track)
    return track


def _move_to_bottom(holder: Any, track: NlaTrack) -> None:
    """The API cannot insert a track at the bottom; only the NLA editor can put one there."""
    everyone = [*bpy.data.objects, *bpy.data.shape_keys, *bpy.data.node_groups, holder]
    selected = [
        other
        for one in everyone
        if one.animation_data
        for other in one.animation_data.nla_tracks
        if other.select and other != track
    ]
    for other in selected:
        other.select = False
    track.select = True
    with _nla_editor():
        bpy.ops.anim.channels_move(direction="BOTTOM")
    track.select = False
    for other in selected:
        other.select = True


@contextmanager
def _nla_editor() -> Iterator[None]:
    window = bpy.data.window_managers[0].windows[0]
    area = window.screen.areas[0]
    kind, area.ui_type = area.ui_type, "NLA_EDITOR"
    try:
        sheet = area.spaces.active.dopesheet  # type: ignore[union-attr]
        sheet.show_only_selected, sheet.show_hidden = False, True
        region = next(region for region in area.regions if region.type == "CHANNELS")
        with bpy.context.temp_override(window=window, area=area, region=region):
            yield
    finally:
        area.ui_type = kind

"""Samples the scene as it is beneath Byplay's layers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from bpy.types import Object, Scene

from ..model import rotations
from ..model.arrays import Floats
from ..model.clock import Clock
from ..model.controls import Control, Layer, quoted
from ..model.details import CAMERA
from ..model.project import Part
from ..model.skeleton import Skeleton
from ..model.stage import Figure, Track
from ..model.stroke import SIDES
from ..retarget.body import figure_of
from ..retarget.channels import channel_values, rotation_control
from ..retarget.character import Character
from ..retarget.kinematics import Puppet
from ..retarget.rest import lower_arms
from .actions import curves_in, datablock
from .eye_rig import plan_eye_rig
from .faces import find_face
from .holders import default_value, is_baked, owners_of, resolves, set_value, user_curves
from .skeletons import map_bones, pose_of, read_skeleton, snapshot
from .torso import measure_torso
from .tracks import OUR_NAMES, action_of

FACING_FRONT = rotations.from_vector(np.pi * rotations.UP)
"""Blender's characters face -Y."""


@dataclass(frozen=True)
class Sampled:
    characters: Mapping[str, Character]
    props: Mapping[str, Track]
    rest: Mapping[Control, Floats]
    """Values for the Base layer that differ from the visible ones: the lowered arms."""


def sample_scene(
    scene: Scene, cast: Mapping[str, Part], targets: Collection[str], clock: Clock, times: Floats
) -> Sampled:
    """This leaves the scene as it was."""
    roots = {name: scene.objects[part.object] for name, part in cast.items()}
    props = {name: scene.objects[name] for name in sorted(targets) if name in scene.objects}
    props |= {CAMERA: scene.camera} if scene.camera else {}
    with beneath_byplay(scene, list(roots.values())):
        scene.frame_set(clock.origin)
        skeletons = {name: skeleton_of(roots[name], part) for name, part in cast.items()}
        faces = {name: find_face(roots[name], part.shapes) for name, part in cast.items()}
        watched = [*roots.values(), *props.values()]
        shots = _snapshots(scene, watched, list(skeletons.values()), clock, len(times))
    characters, rest = {}, {}
    for (name, root), skeleton, own in zip(roots.items(), skeletons.values(), shots, strict=False):
        if skeleton is None:
            characters[name] = Character(_object_figure(own, times), faces[name])
            continue
        animated = _animated_roles(root, skeleton)
        puppet = Puppet(skeleton, pose_of(skeleton, own))
        free = [side for side in SIDES if f"upper_arm.{side}" not in animated]
        lowered = lower_arms(Puppet(skeleton, pose_of(skeleton, own[:1])), free)
        puppet = puppet.turned(
            {role: turn for role, turn in lowered.items() if role not in animated}
        )
        for role in lowered.keys() - animated:
            mode = skeleton.joints[role].rotation_mode
            rest[rotation_control(skeleton, role)] = channel_values(
                puppet.pose.channels[role], mode
            )[0]
        figure = figure_of(puppet, times)
        eyes = plan_eye_rig(name, skeleton, figure)
        characters[name] = Character(figure, faces[name], puppet, eyes, animated)
    places = (_object_figure(own, times).eyes for own in shots[len(roots) :])
    return Sampled(characters, dict(zip(props, places, strict=True)), rest)


def skeleton_of(root: Object, part: Part) -> Skeleton | None:
    bones = map_bones(root, part.bones).bones
    if "head" not in bones:
        return None
    skeleton = read_skeleton(root, bones)
    puppet = Puppet(skeleton, pose_of(skeleton, [snapshot(skeleton)]))
    return replace(skeleton, torso=measure_torso(root, puppet))


def figure_now(root: Object) -> Figure:
    """Where a character's head is in the current frame."""
    bones = map_bones(root, {}).bones
    if "head" not in bones:
        return _object_figure([np.array(root.matrix_world)], np.zeros(1))
    skeleton = read_skeleton(root, bones)
    return figure_of(Puppet(skeleton, pose_of(skeleton, [snapshot(skeleton)])), np.zeros(1))


@contextmanager
def beneath_byplay(scene: Scene, roots: Sequence[Object]) -> Iterator[None]:
    """With every layer but Base switched off, and afterwards on the frame that it was on."""
    holders = [datablock(owner) for root in roots for owner in owners_of(root)]
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        for holder in filter(is_baked, holders):
            animation = holder.animation_data
            undo.callback(setattr, animation, "use_tweak_mode", animation.use_tweak_mode)
            animation.use_tweak_mode = False
            for track in animation.nla_tracks:
                if track.name in OUR_NAMES and track.name != Layer.BASE.value:
                    undo.callback(setattr, track, "mute", track.mute)
                    track.mute = True
            clear_polish(holder)
        yield


@contextmanager
def meshes_hidden(scene: Scene, needed: Collection[Object] = ()) -> Iterator[None]:
    """Skinning is most of the cost of a frame, and no bone depends on it."""
    with ExitStack() as undo:
        for one in scene.objects:
            if one.type == "MESH" and one.find_armature() and one.is_editable and one not in needed:
                undo.callback(setattr, one, "hide_viewport", one.hide_viewport)
                one.hide_viewport = True
        yield


def clear_polish(holder: Any) -> None:
    """A channel that only Polish keys would keep its last value when Polish stops playing."""
    for curve in curves_in(action_of(holder, Layer.POLISH)):
        path, index = curve.data_path, curve.array_index
        if resolves(holder, path):
            set_value(holder, path, index, default_value(holder, path, index))


def _snapshots(
    scene: Scene,
    objects: Sequence[Object],
    skeletons: Sequence[Skeleton | None],
    clock: Clock,
    frames: int,
) -> list[list[Floats]]:
    """For each object, a snapshot per frame, or just one if it cannot move."""

    def take(index: int) -> Floats:
        skeleton = skeletons[index] if index < len(skeletons) else None
        return snapshot(skeleton) if skeleton else np.array(objects[index].matrix_world)

    shots = [[take(index)] for index in range(len(objects))]
    moving = [index for index, one in enumerate(objects) if _may_move(one, set())]
    with meshes_hidden(scene, [one for one in objects if one.type == "MESH"]):
        for frame in range(1, frames if moving else 0):
            scene.frame_set(clock.origin + frame)
            for index in moving:
                shots[index].append(take(index))
    return shots


def _may_move(one: Object | None, seen: set[Object]) -> bool:
    if one is None or one in seen:
        return False
    seen.add(one)
    bones = one.pose.bones if one.pose else ()
    constraints = [*one.constraints, *(each for bone in bones for each in bone.constraints)]
    leaders = [getattr(c, "target", None) for c in constraints if not c.name.startswith("Byplay")]
    animated = any(True for _ in user_curves(one))
    return animated or any(_may_move(leader, seen) for leader in [one.parent, *leaders])


def _animated_roles(root: Object, skeleton: Skeleton) -> frozenset[str]:
    paths = {curve.data_path.rpartition("].")[0] for curve in user_curves(root)}
    joints = skeleton.joints.items()
    return frozenset(role for role, joint in joints if f"pose.bones[{quoted(joint.bone)}" in paths)


def _object_figure(matrices: list[Floats], times: Floats) -> Figure:
    world, own_times = np.array(matrices), times[: len(matrices)]
    facing = rotations.multiply(rotations.from_matrix(world[:, :3, :3]), FACING_FRONT)
    return Figure(Track(own_times, world[:, :3, 3]), Track(own_times, rotations.continuous(facing)))

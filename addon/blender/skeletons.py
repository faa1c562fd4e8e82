"""Reads an armature's mapped bones: how they lie at rest, and how they are posed."""

from collections.abc import Mapping

import bpy
import numpy as np
from bpy.types import Object, PoseBone

from ..model import rotations
from ..model.arrays import Floats
from ..model.errors import InputError, Place
from ..model.skeleton import ROLES, BoneMap, Joint, Pose, Skeleton
from ..retarget.bone_names import map_by_names


def map_bones(armature: Object, corrections: Mapping[str, str]) -> BoneMap:
    names = list(armature.pose.bones.keys()) if armature.pose else []
    for role, bone in corrections.items():
        if role not in ROLES or (bone and bone not in names):
            cause = f"has no bone {bone} to play the {role}"
            raise InputError(Place(armature.name), cause, "Correct its mapping")
    found = map_by_names(names)
    return BoneMap(found.family, {r: b for r, b in {**found.bones, **corrections}.items() if b})


def read_skeleton(armature: Object, bones: Mapping[str, str]) -> Skeleton:
    assert armature.pose is not None
    posed = {role: armature.pose.bones[name] for role, name in bones.items()}
    role_of = {name: role for role, name in bones.items()}
    rest = {role: np.array(bone.bone.matrix_local) for role, bone in posed.items()}
    to_character = rotations.inverse(_character_axes(armature, rest))
    joints = {
        role: Joint(
            bone=bone.name,
            parent=next(
                (role_of[p.name] for p in bone.parent_recursive if p.name in role_of), None
            ),
            rotation_mode=bone.rotation_mode,
            rest_rotation=rotations.multiply(
                to_character, rotations.from_matrix(rest[role][:3, :3])
            ),
            rest_position=rotations.rotate(to_character, rest[role][:3, 3]),
            metres_per_unit=_metres_per_unit(armature, bone),
        )
        for role, bone in sorted(posed.items(), key=lambda item: len(item[1].parent_recursive))
    }
    return Skeleton(armature.name, joints, None)


def snapshot(skeleton: Skeleton) -> Floats:
    """The joints' world matrices now, then their own transforms: shape (2, joints, 4, 4)."""
    armature = bpy.data.objects[skeleton.armature].evaluated_get(
        bpy.context.evaluated_depsgraph_get()
    )
    assert armature.pose is not None
    bones = armature.pose.bones
    matrices = np.empty((2, len(bones) * 16), np.float32)
    bones.foreach_get("matrix", matrices[0])
    bones.foreach_get("matrix_basis", matrices[1])
    rows = [bones.find(joint.bone) for joint in skeleton.joints.values()]
    posed, own = matrices.reshape(2, -1, 4, 4)[:, rows].swapaxes(-1, -2).astype(np.float64)
    return np.stack([np.array(armature.matrix_world) @ posed, own])


def pose_of(skeleton: Skeleton, snapshots: list[Floats]) -> Pose:
    world, own = np.array(snapshots).transpose(1, 2, 0, 3, 4)

    def by_role(values: Floats) -> dict[str, Floats]:
        return dict(zip(skeleton.joints, values, strict=True))

    return Pose(
        rotations=by_role(rotations.from_matrix(world[..., :3, :3])),
        positions=by_role(world[..., :3, 3]),
        channels=by_role(rotations.from_matrix(own[..., :3, :3])),
    )


def _character_axes(armature: Object, rest: Mapping[str, Floats]) -> Floats:
    """Right, forward and up in the armature's space, from where its joints lie at rest."""

    def along(*pairs: tuple[str, str]) -> Floats | None:
        spans = (rest[b][:3, 3] - rest[a][:3, 3] for a, b in pairs if a in rest and b in rest)
        return next((_nearest_axis(span) for span in spans if span.any()), None)

    to_armature = np.linalg.inv(np.array(armature.matrix_world)[:3, :3])
    up = along(("hips", "head"), ("spine1", "head"))
    right = along(*((f"{part}.L", f"{part}.R") for part in ("upper_arm", "thigh", "eye")))
    up = _nearest_axis(to_armature @ rotations.UP) if up is None else up
    right = -rotations.RIGHT if right is None else right
    return rotations.from_axes(rotations.cross(up, right), right)


def _nearest_axis(vector: Floats) -> Floats:
    """Characters are modelled along the axes; a lean of the spine is posture, not a tilt."""
    vector = rotations.unit(vector)
    nearest = np.round(vector * (np.abs(vector) > 0.95))
    return nearest if nearest.any() else vector


def _metres_per_unit(armature: Object, bone: PoseBone) -> float:
    if bone.bone.use_connect:
        return 0.0
    above = armature.matrix_world @ bone.parent.matrix if bone.parent else armature.matrix_world
    return float(np.cbrt(abs(above.to_3x3().determinant())))

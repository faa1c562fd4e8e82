"""Measures a character's trunk on its meshes, so that hands can stay out of it."""

import bpy
import numpy as np
from bpy.types import Mesh, Object
from mathutils import Matrix

from ..model.arrays import Floats
from ..model.rotations import inverse, rotate
from ..model.torso import Torso
from ..retarget.arms import has_arm
from ..retarget.kinematics import Puppet

HEIGHTS = np.linspace(-1.4, 0.0, 15)
"""In arm lengths from the shoulders."""
HAND_HANGS = 0.3
"""Below a wrist hangs a hand, which must clear what is there too."""


def measure_torso(armature: Object, puppet: Puppet) -> Torso | None:
    if not (has_arm(puppet, "L") and has_arm(puppet, "R")):
        return None
    points = _unmoved_by_arms(armature, puppet)
    positions = puppet.pose.positions
    middle = (positions["upper_arm.L"][0] + positions["upper_arm.R"][0]) / 2
    points = rotate(inverse(puppet.axes(puppet.skeleton.chest)[0]), points - middle)
    arm = puppet.distance("upper_arm.L", "forearm.L") + puppet.distance("forearm.L", "hand.L")
    rows = []
    for height in HEIGHTS * arm:
        below = HAND_HANGS if height < -0.75 * arm else 0.1
        band = points[(points[:, 2] > height - below * arm) & (points[:, 2] < height + 0.1 * arm)]
        if len(band):
            rows.append([height, np.abs(band[:, 0]).max(), band[:, 1].max(), band[:, 1].min()])
    return Torso(*np.array(rows).T) if rows else None


def skin_points(armature: Object) -> Floats:
    """The vertices of the character's visible meshes, as deformed, in the world."""
    graph = bpy.context.evaluated_depsgraph_get()
    clouds = [np.empty((0, 3))]
    for one in bpy.data.objects:
        owned = one.find_armature() == armature or one in armature.children_recursive
        if one.type == "MESH" and owned and not one.hide_render and one.users_scene:
            shown = one.evaluated_get(graph)
            assert isinstance(shown.data, Mesh)
            flat = np.empty(len(shown.data.vertices) * 3, np.float32)
            shown.data.vertices.foreach_get("co", flat)
            world = np.array(shown.matrix_world)
            clouds.append(flat.reshape(-1, 3) @ world[:3, :3].T + world[:3, 3])
    return np.concatenate(clouds)


def _unmoved_by_arms(armature: Object, puppet: Puppet) -> Floats:
    """Weights and names say little about what is arm; turning the arms and looking does."""
    assert armature.pose is not None
    before = skin_points(armature)
    bones = [armature.pose.bones[puppet.skeleton.joints[f"upper_arm.{s}"].bone] for s in "LR"]
    attributes = (
        "location",
        "scale",
        "rotation_quaternion",
        "rotation_euler",
        "rotation_axis_angle",
    )
    saved = [(bone, name, tuple(getattr(bone, name))) for bone in bones for name in attributes]
    try:
        for bone in bones:
            bone.matrix_basis = bone.matrix_basis @ Matrix.Rotation(1.0, 4, (0.6, 0.5, 0.6))
        after = skin_points(armature)
    finally:
        for bone, name, value in saved:
            setattr(bone, name, value)
    if before.shape != after.shape:
        return before[:0]
    limit = 0.04 * puppet.distance("upper_arm.L", "forearm.L")
    return np.asarray(before[np.linalg.norm(after - before, axis=1) < limit])

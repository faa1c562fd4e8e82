"""Spreads the bend of a body part over the joints that a rig has for it."""

from ..model.arrays import Floats
from ..model.motion import SHIFT, Bends
from ..model.rotations import from_vector, inverse, multiply, rotate
from ..model.skeleton import NECK, SPINE
from .kinematics import Puppet


def bend(puppet: Puppet, bends: Bends) -> dict[str, Floats]:
    """The turns that make these bends."""
    vectors: dict[str, Floats] = {}
    for part, turn in bends.items():
        roles = [] if part == SHIFT else _roles(puppet, part)
        for role in roles:
            vectors[role] = vectors.get(role, 0.0) + turn / len(roles)
    return {
        role: from_vector(rotate(_into_bone(puppet, role), turn)) for role, turn in vectors.items()
    }


def _roles(puppet: Puppet, part: str) -> list[str]:
    present = puppet.skeleton.present
    if part == "neck":
        # Some rigs hang the arms from the neck, which must then stay still.
        arms = present("upper_arm.L", "upper_arm.R")
        free = [role for role in present(*NECK) if not any(puppet.carries(role, a) for a in arms)]
        return free or present("head")
    by_part = {"pelvis": present("hips"), "spine": present(*SPINE), "chest": present(*SPINE)[-2:]}
    return by_part[part] if part in by_part else present(part)


def _into_bone(puppet: Puppet, role: str) -> Floats:
    """A limb bends about the chest's axes, since its own depend on how it lay at rest."""
    axes = puppet.axes(puppet.skeleton.chest if "." in role else role)
    return multiply(inverse(puppet.pose.rotations[role]), axes)

"""A character's body controls: which they are, how they lie at rest, and how they are posed."""

from collections.abc import Mapping
from dataclasses import dataclass

from .arrays import Floats
from .torso import Torso

SPINE = tuple(f"spine{number}" for number in range(1, 7))
NECK = ("neck1", "neck2", "neck3")
FINGERS = ("thumb", "index", "middle", "ring", "little")
FINGER_PARTS = tuple(f"{finger}{number}" for finger in FINGERS for number in (1, 2, 3))
ARM_PARTS = ("shoulder", "upper_arm", "forearm", "forearm_twist", "hand")
LEG_PARTS = ("thigh", "shin", "foot")
SIDED_PARTS = ("eye", *ARM_PARTS, *FINGER_PARTS, *LEG_PARTS)
ROLES = (
    *("hips", *SPINE, *NECK, "head", "jaw"),
    *(f"{part}.{side}" for part in SIDED_PARTS for side in "LR"),
)


@dataclass(frozen=True)
class BoneMap:
    """Which bone plays each role. Roles that the rig lacks are left out."""

    family: str
    bones: Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Joint:
    bone: str
    parent: str | None
    """The nearest role that carries this one."""
    rotation_mode: str
    rest_rotation: Floats
    """In the rest pose, and in the character's own axes."""
    rest_position: Floats
    metres_per_unit: float
    """How far the bone moves for one unit of its location; 0 if it cannot be moved."""


@dataclass(frozen=True)
class Skeleton:
    armature: str
    joints: Mapping[str, Joint]
    """By role, parents first."""
    torso: Torso | None

    def present(self, *roles: str) -> list[str]:
        return [role for role in roles if role in self.joints]

    @property
    def chest(self) -> str:
        """The role that the arms and the neck hang from."""
        return self.present("head", "hips", *SPINE)[-1]


@dataclass(frozen=True)
class Pose:
    """Each joint, by role, with a row per frame, or one row if the character is still."""

    rotations: Mapping[str, Floats]
    """In the world, as are the positions."""
    positions: Mapping[str, Floats]
    channels: Mapping[str, Floats]
    """The rotation that the control's own channels hold."""

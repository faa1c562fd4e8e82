"""One character's controls, and all the signals that drive them."""

from dataclasses import dataclass

import numpy as np

from ..model.arrays import Floats
from ..model.controls import Control, Layer, Signal, Signals
from ..model.face_rig import FaceRig
from ..model.motion import Eyes, Motion
from ..model.stage import Figure
from .face import drive_face
from .kinematics import Puppet

AIM_TOLERANCE = np.radians(0.3)
SWITCHED_ON = 2.0
"""Combine counts a constraint's influence from its default, which is 0 in Blender 4.5 and 1 in
5.x. This gives full influence in both, so that a baked file plays alike in either."""


@dataclass(frozen=True, eq=False)
class EyeRig:
    """A target that the eye bones track."""

    target: Control
    home: Floats
    """Where the target is without the Gaze layer."""
    switches: tuple[Control, ...]
    """The influences that make the eyes follow it."""


@dataclass(frozen=True)
class Character:
    """Everything that retargeting needs of a character, sampled from the scene."""

    figure: Figure
    face: FaceRig
    puppet: Puppet | None = None
    eyes: EyeRig | None = None
    animated: frozenset[str] = frozenset()
    """The roles that the user's own animation moves."""


def drive_features(
    character: Character, motion: Motion, eyes: Eyes | None, head: Floats, fps: float
) -> Signals:
    """Mouth, expression, lids and eyes. `head` is where the eyes are at each frame."""
    lids = {**eyes.lids, **({} if character.eyes else eyes.looks)} if eyes else {}
    signals = drive_face(character.face, motion.mouth, motion.expression, lids, fps)
    if eyes and character.eyes:
        nearest = float(np.linalg.norm(eyes.target - head, axis=1).min())
        aim = Signal(
            character.eyes.target, eyes.target - character.eyes.home, AIM_TOLERANCE * nearest
        )
        on = [
            Signal(switch, np.full((len(head), 1), SWITCHED_ON), 0.01)
            for switch in character.eyes.switches
        ]
        signals[Layer.GAZE] = [*signals.get(Layer.GAZE, []), aim, *on]
    return signals

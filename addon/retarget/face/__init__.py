"""From a face's rig-free units to signals on one rig's controls."""

from .cues import mouth_cues
from .drive import drive_face

__all__ = ["drive_face", "mouth_cues"]

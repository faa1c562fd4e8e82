"""Finds and measures the controls of a character's face."""

from .finding import find_face, lip_probe
from .lips import LipProbe, lip_gap

__all__ = ["LipProbe", "find_face", "lip_gap", "lip_probe"]

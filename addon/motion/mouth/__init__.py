"""Speech as motion of jaw, lips and tongue, for no rig in particular."""

from .render import render_mouth
from .style import MouthStyle, load_mouth_style

__all__ = ["MouthStyle", "load_mouth_style", "render_mouth"]

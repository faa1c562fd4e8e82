"""One character's part of the Schedule, as signals."""

from collections.abc import Collection

from ..model.arrays import Floats
from ..model.controls import Layer
from ..model.face import EXPRESSION_UNITS, LID_UNITS
from ..model.motion import Motion
from ..model.schedule import Schedule
from ..styles import Style
from .arms import render_arms, render_lean
from .expression import render_units
from .head import render_head
from .idle import render_idle
from .looking import Viewer
from .mouth import load_mouth_style, render_mouth


def render_motion(
    part: Schedule, viewer: Viewer, times: Floats, style: Style, layers: Collection[Layer]
) -> Motion:
    arms = render_arms(part, viewer, times, style.gesture)
    idle, mouth = render_idle(part, times), None
    if Layer.LIPS in layers:
        mouth = render_mouth(part.spoken(), times, load_mouth_style(style.mouth))
    return Motion(
        idle=idle,
        arms=arms,
        lean=render_lean(arms),
        head=render_head(part, viewer, times, style.gaze, idle) if Layer.GAZE in layers else {},
        expression=render_units(part, times, EXPRESSION_UNITS),
        blinks=render_units(part, times, LID_UNITS),
        mouth=mouth,
    )

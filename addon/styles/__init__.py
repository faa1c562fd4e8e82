"""A character's manner: the numbers in `presets/styles` that planning and motion read."""

from .. import presets
from ..presets import Record
from .gesture import GestureStyle
from .manner import FaceStyle, GazeStyle, IdleStyle


class Style(Record, frozen=True):
    mouth: str = "natural"
    gaze: GazeStyle = GazeStyle()
    face: FaceStyle = FaceStyle()
    gesture: GestureStyle = GestureStyle()
    idle: IdleStyle = IdleStyle()


def load_style(name: str) -> Style:
    return presets.load("styles", name, Style)

"""The head: it follows the looks, nods and shakes, and rides on the voice."""

import numpy as np

from ..model.arrays import Floats
from ..model.details import HeadMove, Look
from ..model.easing import spline, window
from ..model.motion import Bends
from ..model.rotations import FORWARD, RIGHT, UP
from ..model.schedule import Schedule, Timed
from ..model.transcript import Spoken
from ..styles.manner import GazeStyle
from .looking import Viewer, follow

AVERSION_SHARE = 0.45
"""A glance aside is mostly the eyes' work."""
PITCH_SHARE = 0.7
DELAY_S = 0.05
"""The head starts after the eyes."""
MOST_TURN, MOST_PITCH = np.radians(80), np.radians(35)
CHEST_JOINS_AT = np.radians(22)
CHEST_SHARE = 0.4
"""Of the turn beyond that."""
NECK_SHARE = 0.4

AXES = {"NOD": -RIGHT, "RAISE": RIGHT, "SHAKE": UP, "TILT": FORWARD}
REPEAT_DECAY = 0.7

VOICE_DEGREES_PER_SEMITONE = 0.55
VOICE_SMOOTHING_S = 0.12


def render_head(schedule: Schedule, viewer: Viewer, times: Floats, style: GazeStyle) -> Bends:
    def aim(timed: Timed, look: Look, when: Floats) -> Floats:
        return viewer.angles(look, when, AVERSION_SHARE)

    angles = follow(schedule, times, aim, lambda degrees: (DELAY_S, 0.38 + degrees / 130))
    turn = np.clip(style.head_share * angles[:, :1], -MOST_TURN, MOST_TURN)
    pitch = np.clip(PITCH_SHARE * angles[:, 1:2], -MOST_PITCH, MOST_PITCH)
    chest = CHEST_SHARE * (turn - np.clip(turn, -CHEST_JOINS_AT, CHEST_JOINS_AT))
    own = np.zeros((len(times), 3))
    for timed, move in schedule.having(HeadMove):
        rows = window(times, timed.start, timed.end)
        own[rows] += _move(timed, move, times[rows])
    for spoken in schedule.spoken():
        rows = window(times, spoken.start - 0.5, spoken.end + 0.5)
        own[rows] += RIGHT * _voice(spoken, times[rows])[:, None]
    total = UP * (turn - chest) + RIGHT * pitch + style.head_motion * np.radians(own)
    return {"spine": UP * chest, "neck": NECK_SHARE * total, "head": (1 - NECK_SHARE) * total}


def _move(timed: Timed, move: HeadMove, times: Floats) -> Floats:
    """Degrees: a small wind-up, the stroke, and repeats that die away."""
    sync, lexeme = timed.sync, timed.behavior.lexeme or "NOD"
    swings = 2 * move.repetition - 1
    knots = [timed.start, sync["strokeStart"], *np.linspace(sync["stroke"], sync["relax"], swings)]
    back = -1.0 if lexeme == "SHAKE" else 0.0
    peaks = [(back if n % 2 else 1.0) * REPEAT_DECAY ** (n / 2) for n in range(swings)]
    wind_up = -0.22 if sync["strokeStart"] - timed.start > 0.05 else 0.0
    shape = spline(times, np.array([*knots, timed.end]), np.array([0.0, wind_up, *peaks, 0.0]))
    return np.asarray(move.degrees * shape[:, None] * AXES[lexeme])


def _voice(spoken: Spoken, times: Floats) -> Floats:
    """Degrees up: the chin rises and falls with the melody, as far as a head's weight allows."""
    offsets = np.linspace(-2.5, 2.5, 21)
    weights = np.exp(-offsets * offsets / 2)
    heard: Floats = (times[:, None] - spoken.audio_start + offsets * VOICE_SMOOTHING_S).ravel()
    utterance = spoken.utterance
    inside = (heard >= utterance.start) & (heard <= utterance.end)
    voiced = np.minimum(2 * utterance.loudness.at(heard), 1.0) * inside
    melody = (utterance.pitch.at(heard).clip(-7, 7) * voiced).reshape(len(times), len(offsets))
    return np.asarray(VOICE_DEGREES_PER_SEMITONE * melody @ weights / weights.sum())

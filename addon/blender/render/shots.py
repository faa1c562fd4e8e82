"""Chooses where the camera stands and when to cut. Lengths are shares of a character's height."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ...model.arrays import Floats

UP = np.array([0.0, 0.0, 1.0])
# The tangent of half the horizontal view of a 50 mm lens, which does not distort faces.
NORMAL_SPREAD = 0.36
HEADROOM = 0.05
# How far below the crown a shot reaches: to hanging hands, and to gesturing ones.
WIDE_DROP, CLOSE_DROP = 0.65, 0.48
ELBOW_ROOM = 0.3
# Where the camera stands from the listener's head, so that it only edges the frame.
BEHIND_SHOULDER, BESIDE_SHOULDER = 0.75, 0.66
# Beyond this gap a listener's shoulder would fill a long lens, so the speaker is shown alone.
FARTHEST_SHOULDER = 1.6
BODY_RADIUS = 0.14
SHORTEST_SHOT_S = 1.2
# Editors cut just before a line, so that the first sound is seen.
CUT_LEAD_S = 0.15
# Every so many shots, the wide one shows again who stands where.
WIDE_EVERY = 4


@dataclass(frozen=True)
class Turn:
    """The frames in which one character speaks. Characters go by their objects' names."""

    first_frame: int
    last_frame: int
    speaker: str
    addressee: str | None = None
    text: str = ""
    word_frames: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Subject:
    """A character as the camera sees it, in world space."""

    face: Floats
    forward: Floats
    crown_z: float
    height: float


@dataclass(frozen=True)
class View:
    """A camera: `spread` is the tangent of half its horizontal angle."""

    name: str
    position: tuple[float, ...]
    target: tuple[float, ...]
    spread: float


def plan_cuts(
    subjects: Mapping[str, Subject], turns: Sequence[Turn], start: int, fps: float, aspect: float
) -> dict[int, View]:
    """The view that begins on each frame: a wide one first, then mostly each speaker's."""
    wide = wide_view(list(subjects.values()), aspect)
    cuts = {start: wide}
    shortest = math.ceil(SHORTEST_SHOT_S * fps)
    shown = sorted((t for t in turns if t.speaker in subjects), key=lambda t: t.first_frame)
    for index, turn in enumerate(shown[1:], start=1):
        latest = max(cuts)
        frame = max(turn.first_frame - round(CUT_LEAD_S * fps), latest + shortest)
        if frame > turn.last_frame:
            continue
        is_brief = turn.last_frame - frame < shortest
        view = wide
        if not is_brief and len(cuts) % WIDE_EVERY:
            view = _speaker_view(turn, shown[index - 1], subjects, wide, aspect)
        if view != cuts[latest]:
            cuts[frame] = view
    return cuts


def wide_view(subjects: Sequence[Subject], aspect: float) -> View:
    """Everyone's face and hands, from the side on which they are least hidden."""
    toward = _open_side(subjects)
    right = np.cross(UP, toward)
    corners = np.array(
        [
            (*(one.face + right * side * one.height)[:2], one.crown_z + rise * one.height)
            for one in subjects
            for side in (-ELBOW_ROOM, ELBOW_ROOM)
            for rise in (HEADROOM, -WIDE_DROP)
        ]
    )
    axes = np.array([right, UP, toward])
    local = corners @ axes.T
    middle = (local.min(axis=0) + local.max(axis=0)) / 2
    across, up, near = (local - middle).T
    distance = (near + np.maximum(abs(across), abs(up) * aspect) / NORMAL_SPREAD).max()
    target = middle @ axes
    position = target + toward * distance
    position[2] = (target[2] + np.mean([one.face[2] for one in subjects])) / 2
    return View("Wide", tuple(position), tuple(target), NORMAL_SPREAD)


def _open_side(subjects: Sequence[Subject]) -> Floats:
    """The level direction to the camera that parts the faces most and sees fewest backs."""
    angles = np.radians(np.arange(0, 360, 5))
    toward = np.stack([np.sin(angles), -np.cos(angles), np.zeros_like(angles)], axis=1)
    facing = toward @ np.array([one.forward for one in subjects]).T
    score = 0.5 * facing.mean(axis=1) + facing.min(axis=1)
    if len(subjects) > 1:
        across = np.sort(np.cross(UP, toward) @ np.array([one.face for one in subjects]).T)
        gap = np.diff(across).min(axis=1)
        # In a group some faces always overlap, and backs are the greater fault.
        score += 2 / (len(subjects) - 1) ** 2 * gap / max(gap.max(), 1e-9)
    # Of two equal sides, Blender's front view.
    best: Floats = toward[np.argmax(score - 0.05 * toward[:, 1])]
    return best


def _speaker_view(
    turn: Turn, before: Turn, subjects: Mapping[str, Subject], wide: View, aspect: float
) -> View:
    speaker = subjects[turn.speaker]
    others = {name: one for name, one in subjects.items() if name != turn.speaker}
    candidates = (turn.addressee, before.speaker, *others)
    partner = next((name for name in candidates if name in others), None)
    target = np.array(
        [*speaker.face[:2], speaker.crown_z - speaker.height * (CLOSE_DROP - HEADROOM) / 2]
    )
    half_width = speaker.height * max(aspect * (CLOSE_DROP + HEADROOM) / 2, ELBOW_ROOM / 2)
    position = speaker.face + speaker.forward * half_width / NORMAL_SPREAD
    name = turn.speaker
    if partner is not None:
        listener = others[partner]
        line = (listener.face - speaker.face) * (1, 1, 0)
        gap = float(np.linalg.norm(line))
        if 0 < gap < FARTHEST_SHOULDER * speaker.height:
            # Staying on the wide shot's side of the pair keeps left and right across cuts.
            side = np.cross(UP, line / gap)
            side *= np.copysign(1, side @ (np.array(wide.position) - speaker.face))
            offset = line / gap * BEHIND_SHOULDER + side * BESIDE_SHOULDER
            position = listener.face + offset * max(listener.height, speaker.height)
            position[2] = speaker.face[2] - HEADROOM * speaker.height
            target -= side * half_width * 0.33
            name = f"{turn.speaker} past {partner}"
    if any(_blocks(one, position, speaker.face) for one in others.values()):
        return wide
    spread = half_width / float(np.linalg.norm(target - position))
    return View(name, tuple(position), tuple(target), spread)


def _blocks(subject: Subject, camera: Floats, face: Floats) -> bool:
    sight, offset = (face - camera)[:2], (subject.face - camera)[:2]
    along = np.clip(offset @ sight / (sight @ sight), 0, 1)
    return bool(np.linalg.norm(offset - along * sight) < BODY_RADIUS * subject.height)

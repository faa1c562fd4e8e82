from itertools import pairwise

import numpy as np
import pytest

from byplay.addon.blender.render.shots import SHORTEST_SHOT_S, Subject, Turn, plan_cuts

FPS = 24


def ring(count, height, rng):
    angles = rng.uniform(0, 7) + np.arange(count) * 2 * np.pi / count
    outward = np.stack([np.cos(angles), np.sin(angles), 0 * angles], axis=1)
    centre = np.array([*rng.uniform(-20, 20, 2), 0.92]) * height
    return {
        f"c{n}": Subject(centre + out * height * 0.17 * count, -out, height, height)
        for n, out in enumerate(outward)
    }


def on_screen(view, point, aspect):
    """From -1 to 1 across the picture, and up it."""
    sight = np.subtract(view.target, view.position)
    sight /= np.linalg.norm(sight)
    right = np.cross(sight, (0, 0, 1))
    right /= np.linalg.norm(right)
    offset = point - view.position
    assert offset @ sight > 0
    flat = np.array([offset @ right, offset @ np.cross(right, sight) * aspect])
    return flat / (offset @ sight) / view.spread


@pytest.mark.parametrize("seed", range(30))
def test_whoever_speaks_at_length_is_in_view_and_no_shot_is_a_flash(seed):
    rng = np.random.default_rng(seed)
    subjects = ring(1 + seed % 5, 10 ** rng.uniform(-1, 2), rng)
    aspect = rng.choice([16 / 9, 1, 9 / 16])
    starts = np.cumsum(rng.integers(8, 120, 20)).tolist()
    turns = [Turn(a, b - 4, rng.choice(list(subjects))) for a, b in pairwise(starts)]
    cuts = plan_cuts(subjects, turns, 1, FPS, aspect)
    assert all(b - a >= SHORTEST_SHOT_S * FPS for a, b in pairwise(cuts))
    for turn in turns:
        if turn.last_frame - turn.first_frame > 2 * FPS:
            view = cuts[max(frame for frame in cuts if frame < turn.last_frame)]
            assert np.abs(on_screen(view, subjects[turn.speaker].face, aspect)).max() < 0.95


def test_a_pair_keeps_left_and_right_across_cuts():
    subjects = ring(2, 1.7, np.random.default_rng(0))
    turns = [Turn(100 * n, 100 * n + 90, f"c{n % 2}") for n in range(4)]
    views = set(plan_cuts(subjects, turns, 0, FPS, 16 / 9).values())
    assert {view.name for view in views} == {"Wide", "c0 past c1", "c1 past c0"}
    across = [[on_screen(view, one.face, 1)[0] for one in subjects.values()] for view in views]
    assert len({first < second for first, second in across}) == 1

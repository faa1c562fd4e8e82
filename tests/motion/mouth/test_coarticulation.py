import numpy as np
import pytest

from byplay.addon.motion.mouth.coarticulation import blend_with_context, limit_speed, share_lips


def blended(rounding, gives, starts):
    starts = np.array(starts)
    shapes = np.array(rounding, float)[:, None]
    return blend_with_context(shapes, np.array(gives), starts, starts + 0.1)[:, 0]


def test_the_t_of_two_is_rounded():
    assert blended([0, 1], [0.6, 0.2], [0, 0.1]) == pytest.approx([0.6, 1])


def test_with_nothing_firmer_ahead_a_sound_takes_from_behind():
    assert blended([1, 0], [0.2, 0.6], [0, 0.1]) == pytest.approx([1, 0.6])


def test_context_stops_at_a_pause_and_beyond_its_reach():
    assert blended([0, 1], [0.6, 0.2], [0, 0.25]) == pytest.approx([0, 1])
    far = blended([0, 0, 0, 0, 1], [0.6] * 4 + [0.2], np.arange(5) * 0.101)
    assert far == pytest.approx([0, 0, 0.6, 0.6, 1])


def test_the_jaw_gets_half_way_in_half_its_time():
    jaw = limit_speed(np.array([0.0, 1.0]), np.array([0, 0.04]), np.array([True, False]))
    assert jaw == pytest.approx([0, 0.5])


def test_a_vowel_gives_way_to_the_closure_after_it():
    jaw = limit_speed(np.array([1.0, 0.0]), np.array([0, 0.06]), np.array([False, True]))
    assert jaw == pytest.approx([0.5, 0])


def test_rounding_and_spreading_share_the_lips():
    rounding, spreading = share_lips(np.array([0.8, 0.3]), np.array([0.6, 0.2]))
    assert rounding == pytest.approx([0.571, 0.3], abs=0.001)
    assert spreading == pytest.approx([0.429, 0.2], abs=0.001)

import bpy
import numpy as np
import pytest
from baked_scenes import stand_pair, write_script
from instructed_scenes import add_box, place_of, wave_until_she_sits

import byplay

CAST = {"ANN": "Ann", "BOB": "Bob"}


def pair():
    stand_pair()
    armatures = [bpy.data.objects[name] for name in ("Ann", "Bob")]
    return [(one, byplay.rig(one.name)["bones"]) for one in armatures]


def test_the_hand_comes_down_once_the_screen_shows_her_seated(tmp_path):
    figures = wave_until_she_sits(tmp_path, *pair(), keyed=True, hidden=True, layers=["gesture"])
    assert (figures["seated"], figures["retraction"]) == pytest.approx((3.2, 6.2), abs=0.06)
    assert 6.2 < figures["hand down 5 cm"] < 6.5 and figures["hand raised m"] > 0.3


def test_an_edited_direction_is_baked(tmp_path):
    _, bob = pair()
    add_box("Door", (1.2, 2.0, 1), (0.9, 0.1, 2))
    lines = ["ANN: Go.", "BOB: (nods)", "ANN: Good."]
    before = byplay.bake(write_script(tmp_path, lines), layers=["lips"], cast=CAST)
    byplay.edit(line="l1", text="Go. (Bob: walks to Door)")
    after = byplay.bake()
    assert after["lines"][1]["start"] > before["lines"][1]["start"] + 0.5
    bpy.context.scene.frame_set(bpy.context.scene.frame_end)
    assert np.linalg.norm(place_of(bob, "hips")[:2] - (1.2, 2.0)) < 0.8

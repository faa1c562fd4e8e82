import bpy
import numpy as np
import pytest
from face_scenes import linked, over_frames, play
from spoken_lines import middle, mouth_of, utterance

from byplay.addon.blender.faces import find_face
from byplay.addon.blender.faces.bench import evaluated
from byplay.addon.blender.render.shots import wide_view
from byplay.addon.blender.render.subjects import find_subjects

LINE = utterance("m ɑ f u", [0.2, 0.3, 0.2, 0.3])
FRAMES = [0, *(middle(LINE, symbol) for symbol in "mɑfu")]
MOUTH = mouth_of(LINE)


def pencil(layers=()):
    drawings = getattr(bpy.data, "grease_pencils_v3", None)
    face = linked("Face", (bpy.data.grease_pencils if drawings is None else drawings).new("Face"))
    for name in layers:
        face.data.layers.new(name).frames.new(0)
    return face


def showing(face):
    return {layer.name for layer in evaluated(face.data).layers if not layer.hide}


def test_layers_named_after_mouths_with_blinks(scene):
    face = pencil(["head", *"ABCDEFGHX", "eyes open", "eyes closed"])
    face.data.layers["B"].hide = True
    rig = find_face(face)
    assert (rig.family, rig.missing) == ("rhubarb", ("brows", "smile"))
    play(rig, MOUTH, lids={"blink.L": np.eye(len(MOUTH.seal))[3]})
    shown = over_frames(FRAMES, lambda: showing(face))
    assert shown == [{"head", "eyes open", mouth} for mouth in "XADGF"]
    assert over_frames([3], lambda: showing(face)) == [{"head", "eyes closed", "X"}]
    assert all(len(names) == 3 for names in over_frames(range(50), lambda: showing(face)))
    assert find_face(face) == rig


def test_a_mood_brings_its_own_set_and_borrows_what_that_lacks(scene):
    face = pencil([*"ABCDEFGHX", "X happy", "happy_D"])
    smile = (np.arange(len(MOUTH.seal)) > 4) * 0.6
    play(find_face(face), MOUTH, {"au12.L": smile})
    shown = over_frames([*FRAMES, 55], lambda: showing(face))
    assert shown == [{name} for name in ("X", "A", "happy_D", "G", "F", "X happy")]


def test_objects_named_after_mouths(scene):
    root = linked("Puppet")
    names = ["rest", "MBP", "AI", "FV", "WQ", "E", "etc"]
    mouths = [linked(f"mouth_{name}", bpy.data.meshes.new(name), root) for name in names]
    mouths[2].hide_viewport = mouths[2].hide_render = True
    play(find_face(root), MOUTH)
    for hidden in ("hide_render", "hide_viewport"):
        shown = over_frames(
            FRAMES, lambda h=hidden: [m.data.name for m in mouths if not getattr(m, h)]
        )
        assert shown == [[name] for name in names[:5]]


@pytest.mark.parametrize(
    ("markers", "offsets"), [("", [9, 1, 4, 7, 6]), ("XGFDCBA", [1, 7, 4, 2, 3])]
)
def test_drawings_picked_by_a_time_offset(scene, markers, offsets):
    face = pencil()
    layer = face.data.layers.new("Mouth")
    for frame in range(1, len(markers or "ABCDEFGHX") + 1):
        layer.frames.new(frame)
    for frame, name in enumerate(markers, 1):
        scene.timeline_markers.new(name, frame=frame)
    modifier = face.modifiers.new("Mouth", "GREASE_PENCIL_TIME")
    modifier.mode = "FIX"
    play(find_face(face), MOUTH)
    assert over_frames(FRAMES, lambda: evaluated(face).modifiers[0].offset) == offsets


def test_a_numbered_property(scene):
    root = linked("Sprite")
    root["mouth"] = 3
    root.id_properties_ui("mouth").update(min=0, max=8, default=2)
    play(find_face(root), MOUTH)
    assert over_frames(FRAMES, lambda: evaluated(root)["mouth"]) == [8, 0, 3, 6, 5]


def test_uv_offsets_through_overrides(scene):
    card = linked("Card", bpy.data.meshes.new("Card"))
    material = bpy.data.materials.new("Sheet")
    if material.node_tree is None:
        material.use_nodes = True
    card.data.materials.append(material)
    material.node_tree.nodes.new("ShaderNodeMapping").inputs[1].default_value = (0.5, 0.5, 0.1)
    path = 'nodes["Mapping"].inputs[1].default_value'
    overrides = {f"rhubarb_{s}": [f"{path} = {n / 4}, 0.25"] for n, s in enumerate("XADGF")}
    play(find_face(card, overrides), MOUTH)
    offsets = over_frames(FRAMES, lambda: evaluated(material).node_tree.path_resolve(path)[:])
    assert np.array(offsets) == pytest.approx(np.array([(n / 4, 0.25, 0.1) for n in range(5)]))


def test_a_lone_layer_is_a_mouth_only_if_it_says_so(scene):
    face = pencil(["head", "A"])
    assert "mouth" in find_face(face).missing
    face.data.layers["A"].name = "mouth open"
    play(find_face(face), MOUTH)
    assert over_frames(FRAMES[:3], lambda: "mouth open" in showing(face)) == [False, False, True]


def test_a_layer_of_mouths_that_nothing_picks_from_says_what_it_needs(scene):
    face = pencil()
    layer = face.data.layers.new("Mouth")
    for frame in range(1, 10):
        layer.frames.new(frame)
    (note,) = find_face(face).notes
    assert "9 drawings of the layer Mouth" in note and "Time Offset" in note


def test_a_drawn_head_is_framed_whole(scene):
    face = pencil()
    drawing = face.data.layers.new("Head").frames.new(1).drawing
    drawing.add_strokes([2])
    for point, place in zip(drawing.strokes[0].points, [(-0.4, 0, 1), (0.4, 0, 2)], strict=True):
        point.position, point.radius = place, 0.001
    view = wide_view([find_subjects(scene, {face.name: None})], aspect=1.0)
    half = view.spread * abs(view.position[1])
    assert view.target[2] - half < 1 and 2 < view.target[2] + half < 2.5

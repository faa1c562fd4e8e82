import json

import bpy
import pytest
from baked_scenes import LINES, by_id, frame_of, write_script

import byplay


def written(folder, **options):
    files = byplay.export(
        output=folder / "x.glb", split=True, mesh_free=True, changed_only=True, **options
    )
    return {file.stem for file in files if file.suffix == ".glb"}


def test_only_the_clips_that_a_new_line_or_a_hand_edit_reaches_are_written_again(baked, tmp_path):
    every = {f"l{number}" for number in range(1, 7)}
    assert written(tmp_path) == every
    assert written(tmp_path) == set()

    longer = ["ANN: Maybe we should buy a much bigger and better boat, before the summer comes."]
    report = byplay.bake(write_script(tmp_path, [*longer, *LINES[1:]]))
    assert by_id(report)["l6"]["start"] > by_id(baked)["l6"]["start"]
    assert {"l1"} <= written(tmp_path) <= {"l1", "l2", "l3"}

    head = bpy.data.objects["Ann"].pose.bones["Head"]
    line = by_id(report)["l5"]
    for time, size in ((line["start"], 1.0), (line["start"] + 0.3, 1.2), (line["end"], 1.0)):
        head.scale = (size,) * 3
        head.keyframe_insert("scale", frame=frame_of(time))
    (tmp_path / "x_lines" / "l2.wav").unlink()
    assert written(tmp_path) == {"l2", "l5"}
    assert {
        one["id"] for one in json.loads((tmp_path / "x.glb.json").read_text())["clips"]
    } == every


def test_one_file_is_never_written_in_part(baked, tmp_path):
    with pytest.raises(byplay.InputError, match="--split"):
        byplay.export(output=tmp_path / "x.glb", per_line=True, changed_only=True)

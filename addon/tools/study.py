"""Renders matched gestures against two baselines, as a blinded set for people to rate."""

import csv
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from ..api import bake
from ..casting import CastOption
from ..exports import write_json
from ..model.chance import stream
from ..model.errors import InputError, Place
from ..model.progress import Progress, quiet
from ..options import PathLike, SettingKeywords
from ..outputs import check_output, whole_file
from ..report import VERSION, Report
from .edit import edit
from .render import picture_size
from .scenes import opened

CONDITIONS = {"matched": "none", "unmatched": "unmatched", "untimed": "untimed"}
"""Each with its value of the style's `baseline`."""
QUESTION = "How well do the gestures suit the way this is said? (1 not at all, 7 perfectly)"
MARGIN_S = 0.7
LONGEST_CLIP_S = 15.0


@dataclass(frozen=True)
class Trial:
    file: str
    condition: str
    line: Report


def study(
    input: PathLike | None = None,
    *,
    output: PathLike,
    cast: CastOption | None = None,
    scene: PathLike | None = None,
    text: PathLike | None = None,
    fps: str | float | None = None,
    clips: int = 6,
    size: str | tuple[int, int] = (640, 360),
    progress: Progress = quiet,
    **options: Unpack[SettingKeywords],
) -> Report:
    """Write `output`/trials, with the videos and ratings.csv, and `output`/key.json.

    The clips are the longest lines. Only the key says which video is of which condition.
    """
    folder, pixels = Path(output), picture_size(size)
    check_output(folder / "key.json", [".json"])
    if (folder / "trials").exists():
        remedy = "Choose another folder, so that no ratings are lost"
        raise InputError(Place(str(folder)), "already holds a study", remedy)
    if clips < 1:
        raise InputError(Place(f"clips {clips}"), "is too few", "Ask for one or more")
    if scene is None and not cast:
        raise InputError(Place("study"), "has no characters", "Give a cast of files, or a scene")
    with tempfile.TemporaryDirectory(prefix="byplay-") as scratch:
        drafts, copy = Path(scratch, "trials"), Path(scratch, "study.blend")
        given = {"cast": cast, "scene": scene, "text": text, "fps": fps, **options}
        report = bake(input, output=copy, progress=progress, **given)  # type: ignore[arg-type]
        trials = _trials(report, clips, options.get("seed") or 0)
        opened(copy)
        for condition, baseline in CONDITIONS.items():
            # Words would give the matched condition gestures that the baselines cannot have.
            for name in report["characters"]:
                edit(character=name, style={"gesture.baseline": baseline, "gesture.meaning": 0.0})
            bake(progress=progress)
            for trial in (one for one in trials if one.condition == condition):
                _render(trial, drafts, pixels, progress)
        _write_ratings(drafts / "ratings.csv", trials)
        key = {
            "version": VERSION,
            "trials": [
                {"file": one.file, "condition": one.condition, "line": one.line["id"]}
                for one in trials
            ],
        }
        write_json(folder / "key.json", key)
        # Copied in the trials' order, so that no file's date tells its condition.
        for draft in sorted(drafts.iterdir()):
            with whole_file(folder / "trials" / draft.name) as final:
                shutil.copyfile(draft, final)
    return key


def _trials(report: Report, clips: int, seed: int) -> list[Trial]:
    longest = sorted(report["lines"], key=lambda line: line["start"] - line["end"])[:clips]
    pairs = [(condition, line) for line in longest for condition in CONDITIONS]
    order = stream("study", seed, *(line["text"] for line in longest)).permutation(len(pairs))
    return [Trial(f"trial_{n:02}.mp4", *pairs[index]) for n, index in enumerate(order, 1)]


def _render(trial: Trial, folder: Path, size: tuple[int, int], progress: Progress) -> None:
    from ..baking import clock_of
    from ..blender.render import render
    from ..blender.storage import load_project

    scene, line = opened(None), trial.line
    project = load_project(scene)
    clock, end = clock_of(scene, project), min(line["end"], line["start"] + LONGEST_CLIP_S)
    first = max(round(clock.frame(line["start"] - MARGIN_S)), scene.frame_start)
    last = min(round(clock.frame(end + MARGIN_S)), scene.frame_end)
    render(scene, folder / trial.file, size=size, frames=(first, last), progress=progress)


def _write_ratings(path: Path, trials: Sequence[Trial]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("video", QUESTION), *((one.file, "") for one in trials)])

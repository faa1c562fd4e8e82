"""The public functions of the main job. The command line and the panel come through here too."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from .casting import CastOption, cast_entries, is_file, players
from .exports import ALIGN_SUFFIXES, PLAN_SUFFIXES, Output, write_json, write_output
from .formats.text_files import check_file
from .hearing import hear, read_input
from .model.clock import DEFAULT_RATE, Clock
from .model.dialogue import Dialogue
from .model.progress import Progress, quiet
from .model.project import Part, Project, Settings
from .model.transcript import Spoken
from .options import PathLike, SettingKeywords, SpeechKeywords, extent_of, frame_rate, updated
from .outputs import check_output
from .report import Report
from .report import report as make_report

if TYPE_CHECKING:
    from .jobs import Job


def read(
    input: PathLike, *, text: PathLike | None = None, fps: str | float | None = None
) -> Report:
    """What was understood of a script, with no work on sound and no Blender."""
    dialogue = _read(input, text, fps)
    return make_report(dialogue.lines, dialogue.warnings)


def align(
    input: PathLike,
    *,
    text: PathLike | None = None,
    output: PathLike | None = None,
    format: str | None = None,
    speaker: str | None = None,
    fps: str | float | None = None,
    progress: Progress = quiet,
    **options: Unpack[SpeechKeywords],
) -> Report:
    """Time a recording's words and phones.

    `output` may be .json, .TextGrid, .srt, .rttm, Moho's .dat, or Rhubarb's .tsv, .xml or (with
    `format="rhubarb"`) .json. With a `speaker`, it holds that one's lines alone.
    """
    target = None if output is None else Output(Path(output), format, speaker)
    _check_output(output, ALIGN_SUFFIXES, [input, text, options.get("turns")])
    rate = DEFAULT_RATE if fps is None else frame_rate(fps)
    dialogue = _read(input, text, fps, recording=True)
    transcript = hear(Project(dialogue, settings=updated(Settings(), options)), progress)
    lines = [Spoken(utterance, 0.0) for utterance in transcript.utterances]
    result = make_report(lines, [*dialogue.warnings, *transcript.warnings])
    if target is not None:
        write_output(target, lines, result, rate)
    return result


def plan(
    input: PathLike | None = None,
    *,
    cast: CastOption | None = None,
    scene: PathLike | None = None,
    text: PathLike | None = None,
    output: PathLike | None = None,
    format: str | None = None,
    speaker: str | None = None,
    fps: str | float | None = None,
    progress: Progress = quiet,
    **options: Unpack[SettingKeywords],
) -> Report:
    """The report that `bake` would give, with nothing baked. It needs no cast.

    `output` may be .bml, a .png or .svg timeline, or anything but .rttm that `align` writes.
    With no input, it plans the dialogue that the scene has.
    """
    target = None if output is None else Output(Path(output), format, speaker)
    _check_output(output, PLAN_SUFFIXES, [input, text, scene])
    if cast or scene or input is None:
        job = _job(input, cast, scene, text, fps, progress, options, complete=not scene)
        from .jobs import plan_job

        performance, rate = plan_job(job)
    else:
        from .formats.improv import repertoire_of
        from .pipeline import direct, setting_of
        from .visiting import sense_visit

        settings = updated(Settings(), options)
        project = Project(_read(input, text, fps), settings=settings)
        transcript = hear(project, progress)
        heard = [utterance.line for utterance in transcript.utterances]
        names = [line.speaker or "SPEAKER" for line in heard]
        names += [one.actor for line in heard for one in line.directions if one.actor]
        names += project.dialogue.speakers if project.dialogue else ()
        names += repertoire_of(project).actors
        project = replace(project, cast=dict.fromkeys(names or ["SPEAKER"], Part()))
        rate = DEFAULT_RATE if fps is None else frame_rate(fps)
        clock = Clock(rate, 1)
        visit = sense_visit(None, project, clock, progress)
        performance = direct(replace(setting_of(project, clock), visit=visit), transcript)
    result = performance.report()
    if target is not None:
        write_output(target, performance.lines, result, rate, performance.schedule)
    return result


def bake(
    input: PathLike | None = None,
    *,
    cast: CastOption | None = None,
    scene: PathLike | None = None,
    text: PathLike | None = None,
    output: PathLike | None = None,
    report: PathLike | None = None,
    fps: str | float | None = None,
    strips: bool = False,
    lines: str | Iterable[str] | None = None,
    frames: str | tuple[int, int] | None = None,
    handles: int = 0,
    close_gaps: bool = False,
    progress: Progress = quiet,
    **options: Unpack[SettingKeywords],
) -> Report:
    """Bake a conversation, save a copy of the scene as `output`, and return the report.

    The bake goes into `scene`, which is opened. Without one it goes into the scene that is open,
    unless there is an `output` and the whole cast comes from files: then it starts a new scene.
    With no input, it bakes the dialogue that the scene has or, with `strips`, its sound strips.
    Only what changed is baked again, unless `lines` or `frames` say what to bake.
    """
    extent = extent_of(lines, frames, handles, close_gaps)
    job = _job(input, cast, scene, text, fps, progress, options, bool(output) and not scene)
    _check_output(output, [".blend"], [scene, *job.cast.values()])
    _check_output(report, [".json"], [input, text])
    from .blender.session import save_copy
    from .jobs import bake_job

    result = bake_job(replace(job, extent=extent, strips=strips), _path(output))
    if output is not None:
        save_copy(Path(output))
    if report is not None:
        write_json(Path(report), result)
    return result


def _job(
    input: PathLike | None,
    cast: CastOption | None,
    scene: PathLike | None,
    text: PathLike | None,
    fps: str | float | None,
    progress: Progress,
    options: Mapping[str, Any],
    complete: bool,
) -> "Job":
    """Checks what it can before Blender loads. `complete`: no scene will add to the cast."""
    dialogue = None if input is None else _read(input, text, fps)
    entries = cast_entries(cast, dialogue.speakers if dialogue else ())
    files = [who for who in entries.values() if is_file(who)]
    if dialogue and complete and files and len(files) == len(entries):
        players(dialogue.lines, list(entries))
    for path in filter(None, [*files, scene]):
        check_file(Path(path))
    updated(Settings(), options)
    rate = None if fps is None else frame_rate(fps)
    from .jobs import Job

    return Job(dialogue, entries, _path(scene), rate, options, progress)


def _read(
    input: PathLike, text: PathLike | None, fps: str | float | None, recording: bool = False
) -> Dialogue:
    rate = None if fps is None else float(frame_rate(fps))
    return read_input(Path(input), _path(text), recording, rate)


def _check_output(
    output: PathLike | None, suffixes: Iterable[str], inputs: Iterable[PathLike | None]
) -> None:
    if output is not None:
        check_output(Path(output), suffixes, [Path(one) for one in inputs if one])


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)

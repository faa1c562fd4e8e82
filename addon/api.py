"""The public functions. The command line and the panel call these, and nothing beneath them."""

from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from .casting import CastOption, cast_entries, is_file, players
from .exports import ALIGN_SUFFIXES, write_alignment, write_json
from .formats.text_files import check_file
from .hearing import hear, read_input
from .model.clock import Clock
from .model.progress import Progress, quiet
from .model.project import Part, Project, Settings
from .model.transcript import Spoken
from .options import PathLike, SettingKeywords, SpeechKeywords, frame_rate, updated
from .outputs import check_output
from .report import Report
from .report import report as make_report

if TYPE_CHECKING:
    from .jobs import Job

DEFAULT_RATE = Fraction(24)


def read(input: PathLike, *, text: PathLike | None = None) -> Report:
    """What was understood of a script, with no work on sound and no Blender."""
    dialogue = read_input(Path(input), _path(text))
    return make_report(dialogue.lines, dialogue.warnings)


def align(
    input: PathLike,
    *,
    text: PathLike | None = None,
    output: PathLike | None = None,
    fps: str | float | None = None,
    progress: Progress = quiet,
    **options: Unpack[SpeechKeywords],
) -> Report:
    """Time a recording's words and phones. `output` may be .json, .TextGrid, .tsv or .dat."""
    _check_outputs([(output, ALIGN_SUFFIXES)], [input, text])
    rate = DEFAULT_RATE if fps is None else frame_rate(fps)
    dialogue = read_input(Path(input), _path(text), recording=True)
    transcript = hear(Project(dialogue, settings=updated(Settings(), options)), progress)
    lines = [Spoken(utterance, 0.0) for utterance in transcript.utterances]
    result = make_report(lines, [*dialogue.warnings, *transcript.warnings])
    if output is not None:
        write_alignment(Path(output), lines, result, rate)
    return result


def plan(
    input: PathLike,
    *,
    cast: CastOption | None = None,
    scene: PathLike | None = None,
    text: PathLike | None = None,
    output: PathLike | None = None,
    fps: str | float | None = None,
    progress: Progress = quiet,
    **options: Unpack[SettingKeywords],
) -> Report:
    """The report that `bake` would give, with nothing baked. It needs no cast."""
    _check_outputs([(output, [".json"])], [input, text, scene])
    if cast or scene:
        from .jobs import plan_job

        result = plan_job(
            _job(input, cast, scene, text, fps, progress, options, complete=not scene)
        )
    else:
        from .pipeline import direct

        project = Project(
            read_input(Path(input), _path(text)), settings=updated(Settings(), options)
        )
        transcript = hear(project, progress)
        names = [utterance.line.speaker or "SPEAKER" for utterance in transcript.utterances]
        clock = Clock(DEFAULT_RATE if fps is None else frame_rate(fps), 1)
        result = direct(
            replace(project, cast=dict.fromkeys(names, Part())), transcript, clock
        ).report()
    if output is not None:
        write_json(Path(output), result)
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
    progress: Progress = quiet,
    **options: Unpack[SettingKeywords],
) -> Report:
    """Bake a conversation, save a copy of the scene as `output`, and return the report.

    The bake goes into `scene`, which is opened. Without one it goes into the scene that is open,
    unless there is an `output` and the whole cast comes from files: then it starts a new scene.
    With no input, it bakes the dialogue that the scene already has.
    """
    job = _job(
        input, cast, scene, text, fps, progress, options, complete=bool(output) and not scene
    )
    outputs = [(output, [".blend"]), (report, [".json"])]
    _check_outputs(outputs, [input, text, scene, *job.cast.values()])
    from .jobs import bake_job

    result = bake_job(job, _path(output))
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
    options: SettingKeywords,
    complete: bool,
) -> "Job":
    """Checks what it can before Blender loads. `complete`: no scene will add to the cast."""
    dialogue = None if input is None else read_input(Path(input), _path(text))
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


def _check_outputs(
    outputs: list[tuple[PathLike | None, list[str]]], inputs: list[PathLike | None]
) -> None:
    for output, suffixes in outputs:
        if output is not None:
            check_output(Path(output), suffixes, [Path(one) for one in inputs if one])


def _path(path: PathLike | None) -> Path | None:
    return None if path is None else Path(path)

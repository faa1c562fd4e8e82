"""Decides which clips go into which files, and writes all of those or none."""

from collections.abc import Mapping
from pathlib import Path

from .baking import clock_of
from .blender.export import write_clips
from .blender.export.flat import flatten, is_flat, unflatten
from .blender.export.sound import write_sound
from .blender.session import Scene, save_copy
from .blender.sound_strips import line_sounds
from .blender.storage import load_project, load_report
from .curves.clips import line_clips
from .formats.manifest import Entry, manifest
from .formats.names import file_stem
from .model.clips import Clip, ExportOptions
from .model.errors import InputError, Place
from .model.progress import Progress
from .model.project import Part
from .outputs import whole_files


def export_scene(
    scene: Scene, output: Path, options: ExportOptions, progress: Progress
) -> list[Path]:
    """Returns the files, the main one last."""
    cast = baked_cast(scene, options.character)
    if output.suffix.lower() == ".blend":
        _save_flat(scene, cast, output, progress)
        return [output]
    clock = clock_of(scene, load_project(scene))
    with whole_files(output) as (folder, names):
        if options.per_line:
            names += _write_lines(scene, cast, folder / output.name, options, progress)
        else:
            count = scene.frame_end - scene.frame_start + 1
            clip = Clip(output.stem, tuple(cast), scene.frame_start, count)
            write_clips(scene, cast, {folder / output.name: [clip]}, options, clock, progress)
            names.append(output.name)
    return [output.parent / name for name in names]


def baked_cast(scene: Scene, character: str | None) -> dict[str, Part]:
    project = load_project(scene)
    cast = {name: part for name, part in project.cast.items() if part.object}
    if project.baked is None or not cast or load_report(scene) is None:
        raise InputError(Place(f"scene {scene.name}"), "has no baked character", "Bake it first")
    chosen = {n: p for n, p in cast.items() if n.casefold() == (character or n).casefold()}
    if not chosen:
        remedy = f"Choose one of {', '.join(cast)}"
        raise InputError(Place(f"character {character}"), "is not in the cast", remedy)
    return chosen


def _save_flat(scene: Scene, cast: Mapping[str, Part], output: Path, progress: Progress) -> None:
    roots = {name: scene.objects[part.object] for name, part in cast.items()}
    layered = [root for root in roots.values() if not is_flat(root)]
    actions = flatten(scene, roots, progress)
    try:
        save_copy(output)
    finally:
        unflatten(scene, layered, discard=actions)


def _write_lines(
    scene: Scene, cast: Mapping[str, Part], output: Path, options: ExportOptions, progress: Progress
) -> list[str]:
    project, report = load_project(scene), load_report(scene) or {}
    clock = clock_of(scene, project)
    lines = [one for one in report["lines"] if one["character"] in cast and one["keys"] != "none"]
    if not lines:
        raise InputError(Place(", ".join(cast)), "has no baked line", "Export one clip instead")
    languages = (
        {line.id: line.language for line in project.dialogue.lines} if project.dialogue else {}
    )
    sounds, folder = line_sounds(scene, clock), output.with_name(f"{output.stem}_lines")
    folder.mkdir()
    entries, files = list[Entry](), dict[Path, list[Clip]]()
    for line, clip in zip(lines, line_clips(lines, clock), strict=True):
        stem, audio = f"{folder.name}/{file_stem(line['id'])}", None
        if line["id"] in sounds:
            audio, duration = f"{stem}.wav", (clip.count - 1) / float(clock.rate)
            progress("Writing sound", len(entries) / len(lines))
            write_sound(sounds[line["id"]], clock.time(clip.first), duration, output.parent / audio)
        file = stem + output.suffix if options.split else output.name
        language = languages.get(line["id"]) or project.settings.speech.language
        entries.append(Entry(clip, line, language, file, audio))
        files.setdefault(output.parent / file, []).append(clip)
    write_clips(scene, cast, files, options, clock, progress)
    listing = output.with_name(f"{output.name}.json")
    listing.write_text(manifest(entries, clock), encoding="utf-8", newline="\n")
    names = [*(entry.audio for entry in entries), *(entry.file for entry in entries), listing.name]
    return list(dict.fromkeys(filter(None, names)))

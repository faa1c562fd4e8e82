"""From an input file to its Dialogue, and from there to its Transcript."""

from pathlib import Path

from .blender.sound_decoding import decode_with_blender
from .formats.reading import read_dialogue, read_recording
from .formats.text_files import check_file
from .model.dialogue import Dialogue
from .model.errors import InputError, Place
from .model.progress import Progress
from .model.project import Project
from .model.transcript import Transcript
from .speech.audio import is_audio
from .speech.transcribe import transcribe

SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".oga", ".opus", ".mp3", ".m4a", ".aac", ".aif", ".aiff")


def read_input(path: Path, text: Path | None, recording: bool = False) -> Dialogue:
    """`recording` says that nothing else will do."""
    check_file(path)
    if is_audio(path):
        return read_recording(path, text)
    if recording or path.suffix.lower() in SOUND_SUFFIXES:
        remedy = "Check that it plays, or save it again as WAV, FLAC, OGG or MP3"
        raise InputError(Place(str(path)), "holds no sound that can be read", remedy)
    dialogue = read_dialogue(path)
    if text is not None:
        remedy = "Leave out the text, or give the recording as the input"
        raise InputError(Place(str(path)), "is a script, and so has its own words", remedy)
    return dialogue


def hear(project: Project, progress: Progress) -> Transcript:
    if project.dialogue is None or not project.dialogue.lines:
        raise InputError(Place("this scene"), "has no dialogue", "Import a script or a recording")
    speech, norms = project.settings.speech, project.norms
    return transcribe(
        project.dialogue, speech, norms=norms, decode=decode_with_blender, progress=progress
    )

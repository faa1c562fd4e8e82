"""Hears a dialogue: the one way into the speech stack."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from .. import folders
from ..model.chance import stable_hash
from ..model.dialogue import Dialogue, Line
from ..model.errors import InputError
from ..model.progress import Progress, quiet
from ..model.speech_options import SpeechOptions
from ..model.transcript import Transcript, Utterance, VoiceNorm
from ..outputs import whole_file
from . import accents, contours, lexicon, prosody
from .alignment import align
from .audio import Decoder, Recording, read_recording, resampled
from .languages import Language, find_language
from .synthesis import voice_line
from .timing import Timing, timing_of
from .tokens import tokenise
from .voices import Voice, cast_voices


@dataclass(frozen=True)
class _Heard:
    line: Line
    audio: Path
    synthetic: bool
    timing: Timing
    voicing: contours.Voicing


def transcribe(
    dialogue: Dialogue,
    options: SpeechOptions,
    *,
    norms: Mapping[str, VoiceNorm] | None = None,
    decode: Decoder | None = None,
    progress: Progress = quiet,
) -> Transcript:
    """Time every line against its recording, or voice it if it has none."""
    language = find_language(options.language)
    lines = [_with_audio(line, options) for line in dialogue.lines]
    speakers = list(dict.fromkeys(line.speaker or "" for line in lines))
    voices = cast_voices(speakers, options.voices)
    heard: dict[str, _Heard] = {}
    for done, line in enumerate(lines):
        progress("Hearing the lines", done / len(lines))
        if line.audio is None:
            heard[line.id] = _voiced(line, language, voices[line.speaker or ""])
        elif line.id not in heard:
            group = [o for o in lines if (o.audio, o.audio_range) == (line.audio, line.audio_range)]
            heard |= _aligned(group, read_recording(line.audio, decode), language)
    measured = {
        speaker: prosody.voice_norm(
            (h.timing, h.voicing)
            for h in heard.values()
            if not h.synthetic and (h.line.speaker or "") == speaker
        )
        for speaker in speakers
    }
    known = {speaker: norm for speaker, norm in measured.items() if norm} | dict(norms or {})
    return Transcript(tuple(_utterance(heard[line.id], known, language) for line in lines), known)


def _with_audio(line: Line, options: SpeechOptions) -> Line:
    if line.audio is None and options.audio is not None:
        takes = options.audio.glob(f"{line.id}.*") if options.audio.is_dir() else [options.audio]
        line = replace(line, audio=min(takes, default=None))
    if line.audio is None and options.require_audio:
        raise InputError(line.place, f"line {line.id} has no recording", "Give one with --audio")
    return line


def _voiced(line: Line, language: Language, voice: Voice) -> _Heard:
    import soundfile

    tokens = tokenise(line.text, language)
    sounds = lexicon.guess(tokens, language)
    wave, rate, phones = voice_line(tokens, sounds, line.emphasis, language, voice)
    name = stable_hash(line.text, line.emphasis, language.voice, voice)
    path = folders.cache("voices") / f"{name:016x}.wav"
    with whole_file(path) as draft:
        soundfile.write(draft, wave, rate)
    voicing = contours.measure(resampled(wave / np.float32(32768), rate))
    return _Heard(line, path, True, timing_of(tokens, phones), voicing)


def _aligned(lines: list[Line], recording: Recording, language: Language) -> dict[str, _Heard]:
    start, end = lines[0].audio_range or (0.0, recording.duration)
    samples = recording.mono(start, end)
    tokens = [tokenise(line.text, language) for line in lines]
    phones = align(samples, lexicon.pronounce([t for own in tokens for t in own], language))
    voicing = contours.measure(samples, start)
    heard, first = {}, 0
    for line, own in zip(lines, tokens, strict=True):
        mine = [
            replace(p, start=p.start + start, end=p.end + start, word=p.word - first)
            for p in phones
            if first <= p.word < first + len(own)
        ]
        heard[line.id] = _Heard(line, recording.path, False, timing_of(own, mine, start), voicing)
        first += len(own)
    return heard


def _utterance(heard: _Heard, norms: Mapping[str, VoiceNorm], language: Language) -> Utterance:
    timing, voicing = heard.timing, heard.voicing
    own = None if heard.synthetic else norms.get(heard.line.speaker or "")
    norm = own or prosody.voice_norm([(timing, voicing)]) or prosody.ORDINARY_VOICE
    pitch = prosody.pitch_contour(timing, voicing, norm)
    loudness = prosody.loudness_contour(timing, voicing, norm)
    phrases = prosody.find_phrases(timing, pitch, language)
    trust = accents.TRUST_IN_A_SYNTHETIC_VOICE if heard.synthetic else accents.TRUST_IN_A_RECORDING
    return Utterance(
        line=heard.line,
        audio=heard.audio,
        synthetic=heard.synthetic,
        start=timing.start,
        end=timing.end,
        words=timing.words,
        phones=timing.phones,
        accents=accents.find_accents(
            timing, phrases, heard.line.emphasis, pitch, loudness, language, trust
        ),
        phrases=phrases,
        pauses=prosody.find_pauses(timing),
        pitch=pitch,
        loudness=loudness,
        vocalisations=timing.vocalisations,
        doubt=timing.doubt,
    )

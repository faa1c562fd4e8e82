"""The options that the commands and the Python API share, checked."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path
from typing import Any, TypedDict

from .model.errors import InputError, Place
from .model.project import LAYER_NAMES, Settings
from .model.speech_options import SpeechOptions
from .styles import load_style

PathLike = str | Path
FRAME_RATES = (1, 1000)


class SpeechKeywords(TypedDict, total=False):
    audio: PathLike | None
    language: str | None
    require_audio: bool | None
    voices: Mapping[str, str] | None


class SettingKeywords(SpeechKeywords, total=False):
    layers: str | Iterable[str] | None
    seed: int | None
    preset: PathLike | None


def updated(settings: Settings, keywords: Mapping[str, Any]) -> Settings:
    """The settings, changed by those keywords that are not None."""
    if unknown := keywords.keys() - SettingKeywords.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    given = {name: value for name, value in keywords.items() if value is not None}
    speech: dict[str, Any] = {
        field.name: Path(given[field.name]) if "Path" in str(field.type) else given[field.name]
        for field in fields(SpeechOptions)
        if field.name in given
    }
    preset = str(given.get("preset", settings.preset))
    load_style(preset)
    return replace(
        settings,
        layers=_layers(given.get("layers", settings.layers)),
        seed=int(given.get("seed", settings.seed)),
        preset=str(Path(preset).absolute()) if preset.endswith(".toml") else preset,
        speech=replace(settings.speech, **speech),
    )


def frame_rate(value: str | float | Fraction) -> Fraction:
    """From 24, 23.976 or 24000/1001."""
    remedy = f"Give a rate from {FRAME_RATES[0]} to {FRAME_RATES[1]}, such as 24 or 24000/1001"
    try:
        rate = Fraction(str(value))
    except (ValueError, ZeroDivisionError):
        raise InputError(Place(f"fps {value}"), "is not a frame rate", remedy) from None
    if not FRAME_RATES[0] <= rate <= FRAME_RATES[1]:
        raise InputError(Place(f"fps {value}"), "is out of range", remedy)
    broadcast = Fraction(round(rate) * 1000, 1001)
    return broadcast if rate != round(rate) and abs(rate - broadcast) < 0.005 else rate


def _layers(value: str | Iterable[str]) -> tuple[str, ...]:
    given = value.split(",") if isinstance(value, str) else value
    names = {name.strip().lower() for name in given} - {""}
    if names == {"all"}:
        return LAYER_NAMES
    if not names or not names <= set(LAYER_NAMES):
        wrong = ", ".join(sorted(names - set(LAYER_NAMES)))
        cause = f"there is no layer {wrong}" if wrong else "none is chosen"
        raise InputError(Place("layers"), cause, f"Choose among {', '.join(LAYER_NAMES)}")
    return tuple(name for name in LAYER_NAMES if name in names)

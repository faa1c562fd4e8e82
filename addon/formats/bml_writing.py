"""Writes a solved schedule as one block of BML 1.0, with what the core lacks in our namespace."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from xml.etree.ElementTree import Element, SubElement

from ..model.details import CAMERA, Detail, Look, Say
from ..model.schedule import Schedule, Timed
from ..model.transcript import Spoken
from .trees import xml_text

BML = "http://www.bml-initiative.org/bml/bml-1.0"
NAMESPACE = "urn:byplay:bml"
VERSION = 1

_CORE_ATTRIBUTES = {"head": ("repetition",), "faceLexeme": ("amount",), "gesture": ("amount",)}
_HANDS = {("L",): "LEFT_HAND", ("R",): "RIGHT_HAND"}
_DIRECTIONS = ("LEFT", "UPLEFT", "UP", "UPRIGHT", "RIGHT", "DOWNRIGHT", "DOWN", "DOWNLEFT")


def bml(schedule: Schedule, characters: Iterable[str]) -> str:
    """Times are seconds from the block's start. Core BML has one character for each block."""
    cast = list(characters)
    block = Element("bml", {"xmlns": BML, "xmlns:byplay": NAMESPACE, "id": "bml1"})
    if len(cast) == 1:
        block.set("characterId", cast[0])
    block.set("byplay:version", str(VERSION))
    block.set("byplay:characters", _value(cast))
    taken = {"bml1"}
    for timed in schedule.behaviors:
        block.append(_behavior(timed, _xml_id(timed.behavior.id, taken)))
    return xml_text(block)


def _behavior(timed: Timed, name: str) -> Element:
    behavior, detail = timed.behavior, timed.behavior.detail
    element = Element(behavior.kind, id=name)
    if behavior.kind in ("posture", "postureShift"):
        part = "ARMS" if hasattr(detail, "sides") else "WHOLEBODY"
        SubElement(element, "pose", part=part, lexeme=behavior.lexeme or "")
    elif behavior.lexeme and behavior.kind in _CORE_ATTRIBUTES:
        element.set("lexeme", behavior.lexeme)
    elif behavior.lexeme:
        element.set("byplay:lexeme", behavior.lexeme)
    element.attrib |= _core(behavior.kind, detail)
    element.attrib |= {sync: _value(time) for sync, time in timed.sync.items()}
    own = {"id": behavior.id, "character": behavior.character, "cause": behavior.cause}
    element.attrib |= _ours({**own, "detail": type(detail).__name__})
    if isinstance(detail, Say):
        _add_speech(element, Spoken(detail.utterance, timed.start - detail.utterance.start))
    else:
        element.attrib |= _ours({one.name: getattr(detail, one.name) for one in fields(detail)})
    return element


def _core(kind: str, detail: Detail) -> dict[str, str]:
    """As near as the core's attributes come; ours are exact."""
    names = (name for name in _CORE_ATTRIBUTES.get(kind, ()) if hasattr(detail, name))
    core = {name: _value(getattr(detail, name)) for name in names}
    if kind == "gesture" and (sides := getattr(detail, "sides", None)):
        core["mode"] = _HANDS.get(sides, "BOTH_HANDS")
    if isinstance(detail, Look):
        core["target"] = "camera" if detail.target == CAMERA else detail.target
        if detail.averted:
            eighths = round(math.atan2(detail.up, detail.left) / (math.pi / 4))
            core["offsetAngle"] = _value(math.hypot(detail.left, detail.up))
            core["offsetDirection"] = _DIRECTIONS[eighths]
    return core


def _add_speech(speech: Element, spoken: Spoken) -> None:
    """A `<sync>` before each written word, and the solved times in a description."""
    heard, line = spoken.utterance, spoken.utterance.line
    speech.attrib |= _ours(
        {
            "line": line.id,
            "audio": None if heard.synthetic else str(heard.audio.absolute()),
            "audioStart": spoken.audio_start,
            "language": line.language,
            "addressee": line.addressee,
            "mood": line.mood,
            "emphasis": line.emphasis or None,
            "directions": [(one.word, one.text) for one in line.directions] or None,
        }
    )
    text = SubElement(speech, "text")
    words = line.text.split()
    for index, word in enumerate(words):
        SubElement(text, "sync", id=f"w{index}").tail = word + " " * (index + 1 < len(words))
    times = SubElement(speech, "description", priority="1", type="application/x-byplay+xml")

    def add(name: str, start: float, end: float, **others: object) -> None:
        values = {**others, "start": spoken.audio_start + start, "end": spoken.audio_start + end}
        SubElement(
            times, f"byplay:{name}", {k: _value(v) for k, v in values.items() if v is not None}
        )

    for one in heard.words:
        add(
            "word",
            one.start,
            one.end,
            text=one.text,
            sync=f"w{one.token}" if one.token >= 0 else None,
        )
    for phone in heard.phones:
        add(
            "phone",
            phone.start,
            phone.end,
            symbol=phone.symbol,
            word=phone.word,
            stressed=phone.stressed or None,
        )
    for sound in heard.vocalisations:
        add("sound", sound.start, sound.end, kind=sound.kind)


def _ours(values: Mapping[str, object]) -> dict[str, str]:
    return {f"byplay:{name}": _value(value) for name, value in values.items() if value is not None}


def _value(value: object) -> str:
    """Text as it is, and anything else as JSON."""
    plain = _plain(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _plain(value: object) -> object:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if is_dataclass(value):  # a stroke of the library goes by its id
        parts = {one.name: getattr(value, one.name) for one in fields(value)}
        value = parts.get("id", parts)
    if isinstance(value, Mapping):
        return {key: _plain(part) for key, part in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(part) for part in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value


def _xml_id(name: str, taken: set[str]) -> str:
    """BML's references are made of ids and colons, so an id is letters, digits and `_`."""
    unique = stem = re.sub(r"\W|^(?=\d)", "_", name, flags=re.ASCII)
    count = 1
    while unique in taken:
        count += 1
        unique = f"{stem}_{count}"
    taken.add(unique)
    return unique

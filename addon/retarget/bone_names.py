"""Finds a rig's controls by their names, from the tables in `presets/skeletons`."""

import re
from collections.abc import Iterable, Iterator

from .. import presets
from ..model.skeleton import FINGERS, NECK, SPINE, BoneMap
from ..presets import Record


class NameTable(Record, frozen=True):
    sides: tuple[str, str]
    spine: tuple[str, ...]
    neck: tuple[str, ...]
    bones: dict[str, str]


def map_by_names(bones: Iterable[str]) -> BoneMap:
    """The family whose table names the most bones."""
    by_key = {_key(name): name for name in bones}
    maps = [
        BoneMap(family, {role: by_key[_key(n)] for role, n in _names(table) if _key(n) in by_key})
        for family, table in presets.load_all("skeletons", NameTable).items()
    ]
    best = max(maps, key=lambda one: len(one.bones))
    return best if "head" in best.bones else BoneMap("unknown", {})


def _key(name: str) -> str:
    return re.sub(r"^.*:", "", name).casefold()


def _names(table: NameTable) -> Iterator[tuple[str, str]]:
    yield from zip(SPINE, table.spine, strict=False)
    yield from zip(NECK, table.neck, strict=False)
    for part, pattern in table.bones.items():
        sides = zip((".L", ".R"), table.sides, strict=True) if "{side}" in pattern else [("", "")]
        for suffix, side in sides:
            for number in ("1", "2", "3") if part in FINGERS else ("",):
                name = pattern.replace("{side}", side).replace("{n}", number)
                yield f"{part}{number}{suffix}", name

"""Changes a scene's dialogue, cast and layers."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from ..model.manner import Eyeline
from ..options import PathLike, SettingKeywords
from .scenes import changed


class Changes(SettingKeywords, total=False):
    dialogue: PathLike
    words: PathLike
    strips: bool

    line: str
    text: str
    speaker: str
    addressee: str
    mood: str
    take: int
    locked: bool
    start: float | None
    move: int
    add_after: str
    delete: bool
    reset: bool

    word: int
    times: tuple[float, float]
    phones: str
    accent: float

    behavior: str
    swap: str
    shift: float
    removed: bool

    character: str
    object: str
    style: Mapping[str, Any]
    chances: Mapping[str, float | None]
    eyelines: Sequence[Eyeline | tuple[float, float, str | None, float]]
    bones: Mapping[str, str | None]
    shapes: Mapping[str, Sequence[str] | None]

    strength: Mapping[str, float]
    playing: Mapping[str, bool]
    tweak: str


def edit(
    scene: PathLike | None = None, *, output: PathLike | None = None, **changes: Unpack[Changes]
) -> None:
    """Change the settings, the `dialogue`, a `line`, its `word`, a `behavior` or a `character`.

    The next bake shows those. `strength`, `playing` and `tweak` act on the layers at once, for
    that character or for all.
    """
    if unknown := changes.keys() - Changes.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    with changed(scene, output) as opened:
        from ..editing import apply_changes

        apply_changes(opened, dict(changes))


def remove(
    scene: PathLike | None = None, *, output: PathLike | None = None, character: str | None = None
) -> None:
    """Take Byplay's animation off one character, or off everyone with its sound and markers."""
    with changed(scene, output) as opened:
        from ..editing import remove_animation

        remove_animation(opened, character)

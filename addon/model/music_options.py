"""What the user can choose about music, dance and song."""

from dataclasses import dataclass
from typing import TypedDict


@dataclass(frozen=True)
class MusicOptions:
    """Each field, made with `option`, is a keyword, a flag and a field of the panel."""


class MusicKeywords(TypedDict, total=False):
    pass

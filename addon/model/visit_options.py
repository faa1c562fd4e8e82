"""What the user can choose about a visitor, and the sounds of a place."""

from dataclasses import dataclass
from typing import TypedDict


@dataclass(frozen=True)
class VisitOptions:
    """Each field, made with `option`, is a keyword, a flag and a field of the panel."""


class VisitKeywords(TypedDict, total=False):
    pass

"""What the user can choose about what characters do of their own accord."""

from dataclasses import dataclass
from typing import TypedDict


@dataclass(frozen=True)
class LifeOptions:
    """Each field, made with `option`, is a keyword, a flag and a field of the panel."""


class LifeKeywords(TypedDict, total=False):
    pass

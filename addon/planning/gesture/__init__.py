"""Strokes matched from a library and timed to accents."""

from .requests import understands
from .swapping import alternatives, swapped

__all__ = ["alternatives", "swapped", "understands"]

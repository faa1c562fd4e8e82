"""Strokes matched from a library and timed to accents."""

from .requests import understands

__all__ = ["understands"]

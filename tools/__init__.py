"""What `build.py` does. It needs the standard library alone, and is not shipped."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

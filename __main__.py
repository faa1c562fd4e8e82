"""The `byplay` command, and `python -m byplay`."""

from .addon.blender.leaving import leave
from .addon.cli import main


def run() -> None:
    leave(main())


if __name__ == "__main__":
    run()

"""`python -m byplay`."""

import sys

from .addon.cli import main

if __name__ == "__main__":
    sys.exit(main())

"""Sets Byplay up in this checkout and runs it: `python3 build.py demo`, `test`, `lint` or `zip`.

Any Python can parse this file, so that an old one gets advice instead of a syntax error.
"""

import sys

OLDEST_LAUNCHER = (3, 7)

if __name__ == "__main__":
    if sys.version_info[:2] < OLDEST_LAUNCHER:
        sys.exit(
            "This Python is too old. Byplay needs Python 3.11 or 3.13: install one "
            "(https://www.python.org/downloads/), then run `python3.11 build.py` or "
            "`python3.13 build.py`."
        )

    from tools.launch import main

    sys.exit(main(sys.argv[1:]))

"""The command `fovea`, which becomes the engine."""

import os
import signal
import sys

from fovea._engine import program
from fovea._errors import Error


def main() -> None:
    # Python ignores it, and the engine would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execv(program(), ["fovea", *sys.argv[1:]])
    except Error as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

"""The command `fovea`, which becomes the engine."""

import os
import signal
import sys

from fovea._engine import environment, program
from fovea._errors import Error


def main() -> None:
    # Python ignores it, and the engine would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execve(program(), ["fovea", *sys.argv[1:]], environment())
    except Error as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()

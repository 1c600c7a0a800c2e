import inspect
import warnings


class Error(RuntimeError):
    """The run failed. Its finished work is kept, and the same call resumes it."""

    __module__ = "fovea"


class InputError(Error, ValueError):
    """A fault in the config, the data or the model. The message says what, where, and what to do."""

    __module__ = "fovea"


class FoveaWarning(UserWarning):
    """Something that may make the results mislead."""

    __module__ = "fovea"


def add_note(error: Exception, note: str) -> None:
    """Adds a line to the traceback of the user's own exception, from Python 3.11 on."""
    vars(error).setdefault("__notes__", []).append(note)


def warn(message: str) -> None:
    """Warns at the line that called into this package."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, FoveaWarning, stacklevel=level)

"""Runs the engine as a child process, and serves it until it ends."""

import json
import os
import selectors
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fovea._channel import Channel
from fovea._errors import Error, InputError, warn
from fovea._live import Live
from fovea._progress import Progress

DONE, BAD_INPUT, REQUIREMENT_MISSED, INTERRUPTED = 0, 2, 3, 130
SECONDS_TO_STOP = 5  # in which an interrupted engine may write the report of what is done


def program() -> Path:
    path = Path(os.environ.get("FOVEA_ENGINE") or Path(__file__).parent / "engine/bin/fovea")
    if not path.is_file():
        raise InputError(
            f"there is no engine at {path}\ninstall the wheel, or set FOVEA_ENGINE to an installation's bin/fovea"
        )
    return path


def environment() -> dict[str, str]:
    """The engine's. It has this interpreter run state dicts in timm, unless the user names another."""
    return {"FOVEA_PYTHON": sys.executable, **os.environ}


@dataclass
class Outcome:
    printed: str = ""
    errors: list[str] = field(default_factory=list)  # after a command that did its work, the gates that it missed


class Engine:
    """One command. The objects are called in the caller's thread, one at a time, so its device and modes apply."""

    def __init__(self, objects: Mapping[str, Live], reword: Callable[[str], str] = str) -> None:
        self._objects = objects
        self._reword = reword
        self._outcome = Outcome()
        self._progress = Progress()
        self._unfinished_line = b""
        self._stray_lines: list[str] = []

    def run(self, words: Sequence[str], standard_input: bytes = b"") -> Outcome:
        with ExitStack() as stack:
            given, printed = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(2))
            given.write(standard_input)
            given.seek(0)
            parent = {"FOVEA_PARENT": str(os.getpid())}
            child, channels = self._start(stack, [program(), *words], parent, stdin=given, stdout=printed)
            self._serve(child, channels)
            self._raise_unless_done(child.wait())
            printed.seek(0)
            self._outcome.printed = printed.read().decode(errors="replace")
        return self._outcome

    def _start(
        self,
        stack: ExitStack,
        command: Sequence[str | os.PathLike[str]],
        variables: dict[str, str],
        files: Sequence[int] = (),
        **options: Any,
    ) -> tuple["subprocess.Popen[bytes]", list[Channel]]:
        """The child inherits `files`, and ends with `stack`. The options are Popen's."""
        stack.callback(self._progress.clear)
        kinds = ("MODEL", "PERTURBATION") if self._objects else ()
        channels = {kind: stack.enter_context(closing(Channel(self._objects))) for kind in kinds}
        lent = {kind: (channel.engines_socket.fileno(), channel.file) for kind, channel in channels.items()}
        places = {f"FOVEA_{kind}_CHANNEL": f"{socket} {file}" for kind, (socket, file) in lent.items()}
        child: subprocess.Popen[bytes] = subprocess.Popen(
            command,
            stderr=subprocess.PIPE,
            env={**environment(), **places, **variables},
            pass_fds=[*files, *(descriptor for pair in lent.values() for descriptor in pair)],
            **options,
        )
        stack.callback(_stop, child, list(channels.values()))
        return child, list(channels.values())

    def _serve(self, child: "subprocess.Popen[bytes]", channels: Sequence[Channel]) -> None:
        assert child.stderr is not None
        with selectors.DefaultSelector() as selector:
            selector.register(child.stderr, selectors.EVENT_READ)
            for channel in channels:
                channel.engines_socket.close()
                selector.register(channel.socket, selectors.EVENT_READ, channel)
            while True:
                # The timeout lets Python notice an interrupt that came without a signal to this thread.
                for key, _ in selector.select(0.2):
                    if key.data is not None:
                        key.data.serve()
                    elif not self._read_messages(key.fd):
                        return

    def _read_messages(self, descriptor: int) -> bool:
        """False once there is nothing more to wait for."""
        received = os.read(descriptor, 1 << 16)
        *lines, self._unfinished_line = (self._unfinished_line + received).split(b"\n")
        for line in lines:
            self._show(line.decode(errors="replace"))
        return bool(received)

    def _show(self, line: str) -> None:
        if not line.startswith('{"level":'):  # from a library or the loader
            self._stray_lines.append(line)
            self._progress.note(line)
            return
        message = json.loads(line)
        level, text = message["level"], self._reword(message["text"])
        if level == "progress":
            self._progress.show(message["done"], message["total"], text)
        elif level == "note":
            self._progress.note(text)
        elif level == "warning":
            self._progress.clear_line()
            warn(text)
        else:
            self._outcome.errors.append(text)

    def _raise_unless_done(self, status: int) -> None:
        if status in (DONE, REQUIREMENT_MISSED):
            return
        said = "\n".join(self._outcome.errors or self._stray_lines[-5:])
        if status == BAD_INPUT:
            raise InputError(said)
        if status < 0 or status == INTERRUPTED:
            cause = f"was ended by {signal.Signals(-status).name}" if status < 0 else "was told to stop"
            raise Error(f"the engine {cause}\nits finished work is kept, and the same call resumes it\n{said}".strip())
        raise Error(said or f"the engine ended with status {status}")


def _stop(child: "subprocess.Popen[bytes]", channels: Sequence[Channel]) -> None:
    """Leaves no child, whatever was raised."""
    with child:
        try:
            child.terminate()
            for channel in channels:
                channel.hang_up()
            with suppress(subprocess.TimeoutExpired):
                child.communicate(timeout=SECONDS_TO_STOP)
        finally:
            child.kill()
            child.wait()

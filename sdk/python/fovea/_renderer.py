"""Asks a child process for pictures, through shared memory. The other end is sdk/python/renderer/main.cpp.

The engine's libraries cannot be loaded into this process, which may hold an older libstdc++ or another OpenMP.
"""

import json
import math
import mmap
import os
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from multiprocessing.util import Finalize
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from fovea._channel import file_in_memory
from fovea._config import Arguments, Folder, parse_toml
from fovea._engine import Engine, program
from fovea._errors import Error
from fovea._live import Array, Table

REPLY = '{"level":"reply"'


class Renderer(Engine):
    """One child, for one thread at a time of the process that made it. After an exception it is closed."""

    def __init__(self, setup: Arguments, plugin_dirs: Iterable[Folder] = ()) -> None:
        super().__init__(setup.objects, setup.reword)
        stack = ExitStack()
        # Unlike weakref.finalize, this runs when a worker ends, and never in a fork.
        self.close = Finalize(self, stack.close, exitpriority=0)
        self._file = file_in_memory()
        stack.callback(os.close, self._file)
        self._memory: mmap.mmap | bytes = b""
        self._replies: list[Any] = []
        command = [str(program().resolve().with_name("fovea-render")), str(self._file), *plugin_dirs]
        # In a session of its own, it outlives the Ctrl-C that stops a notebook's cell.
        self._child, self._channels = self._start(
            stack, command, {"OPENCV_FOR_THREADS_NUM": "1"}, [self._file], stdin=subprocess.PIPE, start_new_session=True
        )
        self._shape = (*self.ask(parse_toml(os.fsdecode(setup.lines))), 3)
        self.array(self._shape, np.float32)

    def array(self, shape: Sequence[int], dtype: DTypeLike) -> Array:
        """The start of the shared memory, which grows to hold it."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        if size > len(self._memory):
            os.ftruncate(self._file, size)
            self._memory = mmap.mmap(self._file, size)
        return np.frombuffer(self._memory, dtype, math.prod(shape)).reshape(shape)

    def picture(self) -> NDArray[np.float32]:
        """What the last request made."""
        return self.array(self._shape, np.float32).copy()

    def ask(self, request: Table) -> Any:
        assert self._child.stdin is not None
        try:
            with suppress(BrokenPipeError):  # its exit status will tell why
                os.write(self._child.stdin.fileno(), f"{json.dumps(request)}\n".encode())
            self._serve(self._child, self._channels)
            if not self._replies:
                self._raise_unless_done(self._child.wait())
                raise Error("fovea-render ended without an answer")
            return self._replies.pop()
        except BaseException:
            self.close()
            raise

    def _read_messages(self, descriptor: int) -> bool:
        return super()._read_messages(descriptor) and not self._replies

    def _show(self, line: str) -> None:
        if line.startswith(REPLY):
            self._replies.append(json.loads(line).get("value"))
        else:
            super()._show(line)

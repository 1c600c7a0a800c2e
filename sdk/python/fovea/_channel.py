"""Answers the engine's calls. The other end, plugins/support/io/channel.hpp, describes the messages."""

import ctypes
import json
import math
import mmap
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from fovea._errors import InputError
from fovea._live import Array, Live, Opened, Table


def file_in_memory() -> int:
    """Through the C library, since conda's Python is built without `os.memfd_create`."""
    close_on_exec = 1
    descriptor: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"fovea", close_on_exec)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), "cannot share memory with the engine")
    return descriptor


class Channel:
    """A socket, and a file in memory that has no name and so ends with the two processes."""

    def __init__(self, objects: Mapping[str, Live]) -> None:
        self.socket, self.engines_socket = socket.socketpair()
        self.socket.setblocking(True)  # whatever socket.setdefaulttimeout says
        self.engines_socket.setblocking(True)
        self.file = file_in_memory()
        self._memory: mmap.mmap | bytes = b""
        self._objects = objects
        self._opened: list[Opened] = []
        self._warnings: list[str] = []
        self._request = b""

    def close(self) -> None:
        self.socket.close()
        self.engines_socket.close()
        os.close(self.file)
        # A traceback may still hold an array, so the mapping is left to end with its last user.
        self._memory = b""
        self._opened.clear()

    def hang_up(self) -> None:
        """The engine's calls now fail at once, even if a forked worker of the user's holds the socket too."""
        self.socket.shutdown(socket.SHUT_RDWR)

    def serve(self) -> None:
        """Takes what has arrived, and answers it if it is a whole request."""
        # A broken socket means that the engine has died, which its exit status will tell.
        with suppress(ConnectionError):
            self._request += self.socket.recv(1 << 16)
        if not self._request.endswith(b"\n"):
            return
        request, self._request = json.loads(self._request), b""
        reply = json.dumps({"value": self._answer(request), "warnings": self._warnings})
        self._warnings.clear()
        with suppress(ConnectionError):
            self.socket.sendall(f"{reply}\n".encode(), socket.MSG_NOSIGNAL)

    def _answer(self, request: Table) -> Any:
        arguments = request["arguments"]
        if request["method"] == "open":
            return self._open(arguments)
        if (size := os.fstat(self.file).st_size) > len(self._memory):
            self._memory = mmap.mmap(self.file, size)
        method = getattr(self._opened[arguments.pop("handle")], request["method"])
        return method(*map(self._array, request["inputs"] + request["outputs"]), **arguments)

    def _open(self, table: Table) -> Table:
        if table["object"] not in self._objects:
            raise InputError(
                f'the config needs the Python object "{table["object"]}", and this call was not given it\n'
                "pass the fovea.Model or fovea.Perturbation that made that run, unchanged, in using=[...]"
            )
        self._opened.append(self._objects[table["object"]]._open(table, self._warnings.append))
        return self._opened[-1].describe() | {"handle": len(self._opened) - 1}

    def _array(self, place: Table) -> Array:
        count = math.prod(place["shape"])
        return np.frombuffer(self._memory, place["dtype"], count, place["offset"]).reshape(place["shape"])

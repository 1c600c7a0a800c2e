"""Answers the engine's calls. The other end, plugins/support/io/channel.hpp, describes the messages."""

import ctypes
import itertools
import json
import math
import mmap
import os
import socket
from abc import ABC, abstractmethod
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


class Listener(ABC):
    """Python's end of a socket, and a file in memory that has no name and so ends with the two processes."""

    def __init__(self, connection: socket.socket, file: int) -> None:
        self.socket = connection
        self.socket.setblocking(True)  # whatever socket.setdefaulttimeout says
        self.file = file
        self._memory: mmap.mmap | bytes = b""
        self._opened: dict[int, Opened] = {}
        self._handles = itertools.count()
        self._warnings: list[str] = []
        self._request = b""

    def serve(self) -> bool:
        """Takes what has arrived, and answers it if it is a whole request. False once the engine has hung up."""
        received = b""
        # A broken socket means that the engine has died, which its exit status will tell.
        with suppress(ConnectionError):
            received = self.socket.recv(1 << 16)
        self._request += received
        if self._request.endswith(b"\n"):
            request, self._request = json.loads(self._request), b""
            reply = json.dumps(self._reply(request))
            self._warnings.clear()
            with suppress(ConnectionError):
                self.socket.sendall(f"{reply}\n".encode(), socket.MSG_NOSIGNAL)
        return bool(received)

    @abstractmethod
    def _open(self, table: Table) -> Opened: ...

    def _reply(self, request: Table) -> Table:
        return {"value": self._answer(request), "warnings": self._warnings}

    def _answer(self, request: Table) -> Any:
        arguments = request["arguments"]
        if request["method"] == "open":
            handle = next(self._handles)
            self._opened[handle] = self._open(arguments)
            return self._opened[handle].describe() | {"handle": handle}
        method = getattr(self._opened[arguments.pop("handle")], request["method"])
        return method(*self._arrays(request), **arguments)

    def _arrays(self, request: Table) -> list[Array]:
        if (size := os.fstat(self.file).st_size) > len(self._memory):
            self._memory = mmap.mmap(self.file, size)
        return [self._array(place) for place in request["inputs"] + request["outputs"]]

    def _array(self, place: Table) -> Array:
        count = math.prod(place["shape"])
        return np.frombuffer(self._memory, place["dtype"], count, place["offset"]).reshape(place["shape"])


class Channel(Listener):
    """Serves the user's objects to an engine that is yet to be started."""

    def __init__(self, objects: Mapping[str, Live]) -> None:
        connection, self.engines_socket = socket.socketpair()
        self.engines_socket.setblocking(True)
        super().__init__(connection, file_in_memory())
        self._objects = objects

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

    def _open(self, table: Table) -> Opened:
        if table["object"] not in self._objects:
            raise InputError(
                f'the config needs the Python object "{table["object"]}", and this call was not given it\n'
                "pass the fovea.Model or fovea.Perturbation that made that run, unchanged, in using=[...]"
            )
        return self._objects[table["object"]]._open(table, self._warnings.append)

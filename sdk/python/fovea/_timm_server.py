"""The child process in which the engine has timm run a state dict. plugins/model/timm/interpreter.cpp starts it."""

import os
import signal
import socket
import sys
from typing import Any

from fovea._channel import Listener
from fovea._errors import InputError
from fovea._live import Array, Opened, Table


class TimmServer(Listener):
    """Is told the name of a file, takes its tensors one by one, and then opens their network."""

    def _reply(self, request: Table) -> Table:
        try:
            return super()._reply(request)
        except InputError as error:
            return {"refusal": str(error)}

    def _answer(self, request: Table) -> Any:
        arguments = request["arguments"]
        if request["method"] == "begin":
            _require_timm(arguments["file"])
            self._tensors: dict[str, Array] = {}
        elif request["method"] == "take":
            self._tensors[arguments["name"]] = self._arrays(request)[0].copy()
        elif request["method"] == "close":
            del self._opened[arguments["handle"]]
        else:
            return super()._answer(request)
        return None

    def _open(self, table: Table) -> Opened:
        from fovea._timm_model import TimmModel

        tensors, self._tensors = self._tensors, {}
        return TimmModel(tensors, table, self._warnings.append)


def _require_timm(file: str) -> None:
    try:
        import timm  # noqa: F401
    except ImportError as error:
        raise InputError(
            f"{file} is a state dict, which needs PyTorch and timm: {error}\n"
            f"run `{sys.executable} -m pip install timm`, which brings both, or export the model to ONNX"
        ) from error


def serve(connection: int, file: int) -> None:
    """Until the engine ends."""
    # A scheduler signals each process of a job. The engine then finishes its batch, and writes its report.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    server = TimmServer(socket.socket(fileno=connection), file)
    while server.serve():
        pass
    os._exit(0)  # the engine waits, and PyTorch takes a second to unload

"""Looks into PyTorch's modules without changing them. Only a process that has imported PyTorch imports this."""

import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

from fovea._errors import InputError


def unwrapped(module: Any) -> Any:
    """Without the wrappers that only compile it or spread it over devices."""
    if isinstance(module, torch.nn.DataParallel | torch.nn.parallel.DistributedDataParallel):
        return unwrapped(module.module)
    return unwrapped(module._orig_mod) if hasattr(module, "_orig_mod") else module


@contextmanager
def eager() -> Iterator[None]:
    """Compiled code ignores hooks, so it is switched off where PyTorch can do that."""
    with ExitStack() as stack:
        if "torch._dynamo" in sys.modules and hasattr(getattr(torch, "compiler", None), "set_stance"):
            stack.enter_context(torch.compiler.set_stance("force_eager"))
        yield


@contextmanager
def hooked(module: Any, names: Iterable[str], hook: Callable[[str, Any], Any]) -> Iterator[None]:
    """`hook` gets each floating tensor that these parts give, after the part's name, and may return another."""

    def call(name: str, _part: object, _inputs: object, result: Any) -> Any:
        return hook(name, result) if isinstance(result, torch.Tensor) and result.is_floating_point() else None

    with eager(), ExitStack() as hooks:
        for name in dict.fromkeys(names):
            hooks.enter_context(module.get_submodule(name).register_forward_hook(partial(call, name)))
        yield


@contextmanager
def keeping(module: Any, names: Iterable[str]) -> Iterator[dict[str, Any]]:
    """Gathers what these parts give."""
    kept: dict[str, Any] = {}

    def keep(name: str, result: Any) -> Any:
        kept[name] = result
        return result.clone()  # what follows may work in place

    with hooked(module, names, keep):
        yield kept


@contextmanager
def watching_modules(called: list[Any]) -> Iterator[None]:
    """Gathers the modules that this thread calls, and stops one that is about to learn from the images."""
    thread = threading.get_ident()

    def watch(module: Any, _inputs: object) -> None:
        if threading.get_ident() != thread:
            return
        if getattr(module, "training", False) and getattr(module, "track_running_stats", False):
            raise InputError(
                f"the function calls a {type(module).__name__} in training mode, whose outputs depend on the batch, "
                "and whose statistics each call changes\ncall .eval() on the network first"
            )
        called.append(module)

    with eager(), warnings.catch_warnings(), torch.nn.modules.module.register_module_forward_pre_hook(watch):
        warnings.filterwarnings("ignore", ".*global hooks")
        yield


class BufferGuard:
    """Undoes what a pass does to a module's buffers, as an observer or a network traced in training mode does."""

    def __init__(self, module: Any) -> None:
        dense = [buffer for buffer in module.buffers() if buffer.layout == torch.strided]
        self._saved = [(buffer, buffer.detach().clone()) for buffer in dense]
        self._narrowed = False

    def restore(self) -> None:
        """Only the buffers that the first pass changed cost any time later."""
        if not self._narrowed:
            self._saved = [(buffer, saved) for buffer, saved in self._saved if not torch.equal(buffer, saved)]
            self._narrowed = True
        for buffer, saved in self._saved:
            buffer.data = saved.clone()

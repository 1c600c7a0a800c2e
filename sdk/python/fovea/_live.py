"""What `Model` and `Perturbation` share: they stay in this process, and the engine calls them."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Table: TypeAlias = dict[str, Any]
Warn: TypeAlias = Callable[[str], None]


class Opened(Protocol):
    """A live object as one plugin of one run uses it. The plugin calls its public methods by name."""

    def describe(self) -> Table: ...


class Live(ABC):
    @abstractmethod
    def _table(self) -> Table:
        """What stands for it in a config. The key `object` names it."""

    @abstractmethod
    def _open(self, table: Table, warn: Warn) -> Opened:
        """`table` is what the engine made of that table. The run records what is said to `warn`."""


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def to_array(values: Any) -> Array:
    """From a tensor of any framework, on any device."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values)


def fingerprint(*arrays: Array) -> str:
    """A hash of what a function gave. It keeps three digits, so that another machine's rounding seldom changes it."""
    digest = hashlib.sha256()
    for array in arrays:
        fractions, exponents = np.frexp(array.astype(np.float32))
        digest.update(np.ldexp(np.round(fractions * 1024), exponents).tobytes())
    return digest.hexdigest()


def trial_images(height: int, width: int) -> Array:
    """Two unlike images of smooth waves, as (2, 3, height, width) in 0..1."""
    y, x = np.ogrid[:height, :width]
    planes = [0.5 + 0.4 * np.sin(turns * (y / height + 2 * x / width)) for turns in (3, 5, 7, 19, 13, 11)]
    return (np.round(np.reshape(planes, (2, 3, height, width)) * 255) / 255).astype(np.float32)

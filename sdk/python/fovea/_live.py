"""What `Model` and `Perturbation` share: they stay in this process, and the engine calls them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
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
    @property
    def _makes_pixels(self) -> bool:
        """Whether the pictures of a run cannot be made again without it."""
        return True

    @abstractmethod
    def _table(self, stored: Sequence[Table] = ()) -> Table:
        """What stands for it in a config. The key `object` names it. `stored` are such tables of the run to resume."""

    @abstractmethod
    def _open(self, table: Table, warn: Warn) -> Opened:
        """`table` is what the engine made of that table. The run records what is said to `warn`."""


def name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__)).strip("<>")


def to_array(values: Any) -> Array:
    """From a tensor of any framework, on any device."""
    if hasattr(values, "detach"):
        values = values.detach().cpu()
        values = values.dequantize() if values.is_quantized else values
        values = values.float() if values.is_floating_point() else values
    return np.asarray(values)

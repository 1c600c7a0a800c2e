"""The user's network behind one interface: a batch of images in 0..1 goes in, and a row for each comes out."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from fovea._errors import InputError, add_note
from fovea._live import Array, name_of, to_array
from fovea._outputs import OutputChoice
from fovea._signature import FINE


@dataclass
class InputFormat:
    """How a batch of RGB images in 0..1, as NCHW, becomes a network's input."""

    mean: Array  # as (3, 1, 1), in the network's order of channels
    std: Array
    bgr: bool = False
    nhwc: bool = False
    in_bytes: bool = False

    def apply(self, images: Any, convert: Callable[[Array], Any] = np.asarray) -> Any:
        """Returns a new array. For a tensor, `convert` makes its like of an array."""
        batch = (images[:, [2, 1, 0]] if self.bgr else images) - convert(self.mean)
        if (self.std != 1).any():
            batch /= convert(self.std)
        return batch.swapaxes(1, 2).swapaxes(2, 3) if self.nhwc else batch


class FunctionNetwork:
    bits = FINE

    def __init__(self, function: Callable[..., Any], input_format: InputFormat, choice: OutputChoice) -> None:
        self.about = f"the function {name_of(function)}"
        self.parts: list[Any] = [function]
        self._function = function
        self._format = input_format
        self._choice = choice

    def first_pass(self, images: Array) -> Array:
        """As `forward`. It also adds the PyTorch modules that the function calls to `parts`."""
        if not sys.modules.get("torch"):
            return self.forward(images)
        from fovea import _torch

        with _torch.watching_modules(self.parts):
            return self.forward(images)

    def forward(self, images: Array) -> Array:
        batch = self._format.apply(images)
        if self._format.in_bytes:
            batch = batch.round().clip(0, 255).astype(np.uint8)
        try:
            result = self._function(np.ascontiguousarray(batch))
        except (TypeError, AttributeError) as error:
            add_note(error, f"A function gets a NumPy array, here {batch.shape}. Only a torch.nn.Module gets a tensor.")
            raise
        outputs = to_array(self._choice(result, len(images)))
        if outputs.dtype.kind not in "biuf":
            raise InputError(f"the model gives {outputs!r:.80}\nit must give a row of numbers for each image")
        return np.array(self._choice.as_rows(outputs, len(images)), np.float32)

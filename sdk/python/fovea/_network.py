"""The user's network behind one interface: a batch of images in 0..1 goes in, and a row for each comes out."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from fovea._errors import InputError, add_note
from fovea._live import Array, name_of, to_array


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


def outputs_in(result: Any) -> Any:
    """A network may wrap its outputs: in a tuple, in a dict, or as `transformers` does."""
    if isinstance(result, Mapping):
        if "logits" not in result and len(result) != 1:
            raise InputError(
                f"the model gives {', '.join(map(str, result))}, and none is called logits\n"
                "wrap it, so that it returns the one that decides"
            )
        return result["logits"] if "logits" in result else next(iter(result.values()))
    return result[0] if isinstance(result, tuple) else result


def as_rows(outputs: Any, count: int) -> Any:
    """Of an array or a tensor. Axes of length 1 do not matter."""
    shape = tuple(outputs.shape)
    squeezed = count == 1 and len(shape) < 2
    if not squeezed and (shape[:1] != (count,) or sum(length > 1 for length in shape[1:]) > 1):
        raise InputError(
            f"for {count} images the model gives an array of shape {shape}\nit must give a row of outputs for each"
        )
    return outputs.reshape(count, -1)


class FunctionNetwork:
    def __init__(self, function: Callable[..., Any], input_format: InputFormat) -> None:
        self.about = f"the function {name_of(function)}"
        self._function = function
        self._format = input_format

    def forward(self, images: Array) -> Array:
        batch = self._format.apply(images)
        if self._format.in_bytes:
            batch = batch.round().clip(0, 255).astype(np.uint8)
        try:
            result = self._function(np.ascontiguousarray(batch))
        except (TypeError, AttributeError) as error:
            add_note(error, f"A function gets a NumPy array, here {batch.shape}. Only a torch.nn.Module gets a tensor.")
            raise
        outputs = to_array(outputs_in(result))
        if outputs.dtype.kind not in "biuf":
            raise InputError(f"the model gives {outputs!r:.80}\nit must give a row of numbers for each image")
        return np.array(as_rows(outputs, len(images)), np.float32)

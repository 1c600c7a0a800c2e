"""Finds the outputs that decide, in whatever a network returns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from fovea._errors import InputError
from fovea._live import Array, to_array

Key: TypeAlias = str | int
Place: TypeAlias = tuple[Key, ...]


class OutputChoice:
    """It chooses from the first result, and takes the same part of each later one.

    Args:
        key: the part that the user has named, if any.
        widths: how many outputs would suit the model's classes, the likeliest first.
        mask_size: the height and width of the mask that the network gives for an image, if it gives one.
    """

    def __init__(self, key: Key | None, widths: Sequence[int], mask_size: tuple[int, ...] | None = None) -> None:
        self._mask_size = mask_size
        self._key = key
        self._widths = widths
        self._place: Place | None = None

    def __call__(self, result: Any, count: int) -> Any:
        if self._key is not None:
            result = _named_part(result, self._key)
        if self._place is None:
            self._place = self._choose(dict(_leaves(result, count)), count)
        for key in self._place:
            result = _parts(result)[key]
        return result

    def as_rows(self, outputs: Any, count: int) -> Any:
        """Of an array or a tensor. A mask's row holds one channel after another."""
        shape = tuple(outputs.shape)
        if self._mask_size is None:
            if not _has_rows(shape, count):
                raise InputError(
                    f"for {count} images the model gives an array of shape {shape}\n"
                    'it must give a row of outputs for each; for a segmenter, give output="mask"'
                )
        elif not self._is_mask(shape, count):
            raise InputError(
                f"for {count} images of {self._mask_size} pixels the model gives an array of shape {shape}\n"
                f"a mask must have the shape ({count}, channels, {self._mask_size[0]}, {self._mask_size[1]}): "
                "resize a smaller one within the model"
            )
        elif "int" in str(outputs.dtype) and outputs.max() > 1:
            raise InputError("the model gives whole numbers for the pixels\nlet it give the logits before its argmax")
        elif shape[-2:] != self._mask_size:
            outputs = outputs.swapaxes(2, 3).swapaxes(1, 2)
        return outputs.reshape(count, -1)

    def _is_mask(self, shape: tuple[int, ...], count: int) -> bool:
        return len(shape) in (3, 4) and shape[0] == count and self._mask_size in (shape[-2:], shape[1:3])

    def _choose(self, leaves: Mapping[Place, Any], count: int) -> Place:
        for place in leaves:
            if place == ("logits",) or len(leaves) == 1:
                return place
        arrays = {place: to_array(leaf) for place, leaf in leaves.items()}
        rows = {
            place: each.reshape(count, -1)
            for place, each in arrays.items()
            if (self._is_mask(each.shape, count) if self._mask_size else _may_be_outputs(each, count))
        }
        width = next((width for width in self._widths if any(each.shape[1] == width for each in rows.values())), None)
        found = [place for place, each in rows.items() if width in (None, each.shape[1])]
        named = [place for place in found if place[-1] == "logits"]
        found = named or found
        if found and all(_say_the_same(rows[found[0]], rows[other]) for other in found[1:]):
            return found[0]
        parts = ", ".join(f"{_in_words(place)} of shape {array.shape}" for place, array in arrays.items())
        raise InputError(
            f"the model returns several things, as a tuple or a dict does, and it is open which one decides: {parts}\n"
            "give its place or name as output_key=" + ("" if self._widths else ", or give classes=")
        )


def _may_be_outputs(array: Array, count: int) -> bool:
    """One integer for each image is a class's index."""
    return _has_rows(array.shape, count) and array.dtype.kind in ("f" if array.size == count else "fiu")


def _has_rows(shape: tuple[int, ...], count: int) -> bool:
    """Axes of length 1 do not matter."""
    squeezed = count == 1 and len(shape) < 2
    return squeezed or (shape[:1] == (count,) and sum(length > 1 for length in shape[1:]) < 2)


def _parts(result: Any) -> Mapping[Any, Any]:
    """Of a dict, a tuple, a list or a record."""
    if isinstance(result, Mapping):
        return result
    if isinstance(result, tuple | list):
        return dict(zip(getattr(result, "_fields", range(len(result))), result, strict=True))
    is_record = is_dataclass(result) or isinstance(result, SimpleNamespace) or hasattr(result, "logits")
    return getattr(result, "__dict__", {}) if is_record else {}


def _named_part(result: Any, key: Key) -> Any:
    parts = _parts(result)
    if key in parts:
        return parts[key]
    if isinstance(key, int) and -len(parts) <= key < len(parts):
        return list(parts.values())[key]
    raise InputError(f"what the model returns has no part {key!r}\noutput_key= may be one of {list(parts)}")


def _leaves(result: Any, count: int, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    parts = _parts(result)
    if not parts or _lists_images(result, count):
        yield place, result
        return
    for key, part in parts.items():
        yield from _leaves(part, count, (*place, key))


def _lists_images(result: Any, count: int) -> bool:
    """Whether it is a list with an entry for each image, and not one of batches."""
    if not isinstance(result, list) or len(result) != count:
        return False
    shapes = {tuple(getattr(entry, "shape", ())) for entry in result}
    return len(shapes) == 1 and all(len(shape) < 2 or shape[0] != count for shape in shapes)


def _say_the_same(first: Array, second: Array) -> bool:
    """Whether one holds logits, and the other their softmax, log-softmax or sigmoid."""

    def restates(logits: Array, other: Array) -> bool:
        log_softmax = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        forms = (logits, log_softmax, np.exp(log_softmax), np.exp(-np.logaddexp(0, -logits)))
        return any(np.allclose(form, other, rtol=1e-2, atol=1e-6) for form in forms)

    return first.shape == second.shape and (restates(first, second) or restates(second, first))


def _in_words(place: Place) -> str:
    return "".join(f"[{key!r}]" for key in place)

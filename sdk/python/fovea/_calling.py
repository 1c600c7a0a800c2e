"""Finds out how to call the user's `preprocess`, since libraries do not say what they take."""

import importlib.util
import sys
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fovea._errors import InputError, add_note
from fovea._live import Array, to_array
from fovea._probes import ring_card

CARD_SIZES = ((480, 640), (600, 560))
# From black to white in a network's input. Beyond these, the function was written for pixels in another range.
USUAL_SPANS = (0.1, 400)


def _as_pil(photograph: Array) -> Any:
    from PIL import Image

    return Image.fromarray(photograph)


def _as_tensor(photograph: Array) -> Any:
    return sys.modules["torch"].from_numpy(photograph).permute(2, 0, 1)


@dataclass(frozen=True)
class Convention:
    convert: Callable[[Array], Any]
    keyword: str | None = None
    floats: bool = False


def _conventions() -> list[Convention]:
    """The likeliest first."""
    conventions = [Convention(_as_pil)] if importlib.util.find_spec("PIL") else []
    conventions += [Convention(np.asarray), Convention(np.asarray, "image"), Convention(np.asarray, "images")]
    if sys.modules.get("torch"):
        conventions += [
            Convention(_as_tensor),
            Convention(lambda photograph: _as_tensor(photograph) / 255, floats=True),
            Convention(lambda photograph: _as_tensor(photograph).float(), floats=True),
        ]
    return conventions


class Caller:
    """A function, and one way to call it. Making one tries it on cards of the given sizes."""

    def __init__(self, function: Callable[..., Any], convention: Convention, sizes: Sequence[Sequence[int]]) -> None:
        self._function = function
        self._convention = convention
        self.card_size = tuple(sizes[0])
        self.keeps_one_size = len({self.planes(ring_card(size)).shape for size in sizes}) == 1
        given = convention.convert(ring_card(self.card_size))
        before = np.array(to_array(given))
        result = self._call(given)
        array = _image_in(result)
        self.channels_last = array.shape[0] != 3
        self.in_bytes = bool(array.dtype == np.uint8)
        self.gives_pil = type(result).__module__.startswith("PIL.")
        # Steps of torchvision's v2 pass what they do not know through unchanged, so a call that works may be wrong.
        # These are the signs of that, the gravest first.
        self.doubts = (
            np.array_equal(array, before),
            not USUAL_SPANS[0] < np.ptp(array.astype(float)) < USUAL_SPANS[1],
            self.in_bytes or convention.floats,
        )

    def planes(self, photograph: Array) -> Array:
        """What the function makes of RGB bytes, which it may change, as (3, height, width)."""
        array = _image_in(self._call(self._convention.convert(photograph)))
        return (array if array.shape[0] == 3 else array.transpose(2, 0, 1)).astype(np.float32)

    def _call(self, given: Any) -> Any:
        keyword = self._convention.keyword
        return self._function(given) if keyword is None else self._function(**{keyword: given})


def find_caller(function: Callable[..., Any], size: int | Sequence[int] | None) -> Caller:
    """Of the ways that give images of one size, the first with the fewest signs of being wrong."""
    # Photographs that all have the model's size need no resize.
    trials = [CARD_SIZES] if size is None else [CARD_SIZES, (tuple(np.resize(size, 2)),)]
    errors: list[Exception] = []
    callers: list[Caller] = []
    for sizes in trials:
        for convention in _conventions():
            try:
                with warnings.catch_warnings():
                    warnings.simplefilter("ignore")
                    callers.append(Caller(function, convention, sizes))
            except Exception as error:
                errors.append(error)
                continue
            if callers[-1].keeps_one_size and not any(callers[-1].doubts):
                break
        if suitable := [caller for caller in callers if caller.keeps_one_size]:
            return min(suitable, key=lambda caller: caller.doubts)
    if callers:
        raise InputError(
            "the size of what preprocess gives depends on the photograph\n"
            "let it resize and crop; or, if your photographs all have the model's size, give size="
        )
    furthest = max(errors, key=lambda error: (isinstance(error, InputError), _depth_of(error)))
    add_note(furthest, "preprocess gets pixels, never a path. Fovea tried it on a test card of white rings.")
    raise furthest


def _image_in(result: Any) -> Array:
    if isinstance(result, Mapping):
        result = result.get("image", result.get("pixel_values"))
    array = to_array(result)
    array = array[0] if array.ndim == 4 and len(array) == 1 else array
    if array.ndim != 3 or 3 not in (array.shape[0], array.shape[2]):
        raise InputError(
            f"preprocess gives {type(result).__name__} of shape {array.shape}\n"
            "it must give an image of three channels, as (3, height, width) or (height, width, 3)"
        )
    return array


def _depth_of(error: Exception) -> int:
    """How far into the user's function a call came: the last line of it that ran."""
    frame = error.__traceback__
    while frame is not None and frame.tb_frame.f_globals.get("__name__") == __name__:
        frame = frame.tb_next
    return -1 if frame is None else frame.tb_lasti

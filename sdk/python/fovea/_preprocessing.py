"""The user's function from a photograph to the network's input.

Perturbations act on RGB in 0..1, but that function mostly normalises too, and may give BGR. So it is shown a test
card, from which its scale and its order of channels are read. Those are undone before a perturbation, and done again
after it. An unperturbed image thus reaches the network as the function gave it, even if the reading is off.
"""

import importlib.util
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from fovea._errors import InputError, add_note
from fovea._live import Array, Warn, fingerprint, to_array
from fovea._network import InputFormat

CARD_SIZES = ((480, 640), (600, 560))


def _test_card(height: int, width: int, rim: Sequence[int] = (255, 255, 255)) -> Array:
    """A white spot within a lit rim, on black, as RGB bytes."""
    y, x = np.ogrid[:height, :width]
    radius = np.hypot(y - height / 2, x - width / 2) / (0.48 * min(height, width))
    card = np.zeros((height, width, 3), np.uint8)
    card[radius < 0.3] = 255
    card[(radius > 0.6) & (radius < 1)] = rim
    return card


def _with_pil(function: Callable[..., Any], photograph: Array) -> Any:
    from PIL import Image

    return function(Image.fromarray(photograph))


def _with_array(function: Callable[..., Any], photograph: Array) -> Any:
    return function(photograph)


def _with_keyword(function: Callable[..., Any], photograph: Array) -> Any:
    return function(image=photograph)


def _with_tensor(function: Callable[..., Any], photograph: Array) -> Any:
    return function(sys.modules["torch"].from_numpy(photograph).permute(2, 0, 1))


def _depth_of(error: Exception) -> int:
    """How far into the user's function a call came: the last line of it that ran."""
    frame = error.__traceback__
    while frame is not None and frame.tb_frame.f_globals.get("__name__") == __name__:
        frame = frame.tb_next
    return -1 if frame is None else frame.tb_lasti


class Preprocessing:
    def __init__(self, function: Callable[..., Any], size: int | Sequence[int] | None) -> None:
        card = self._find_convention(function, size)
        shown = self._planes(card.copy())
        if any(not np.array_equal(self._planes(card.copy()), shown) for _ in range(3)):
            raise InputError(
                "preprocess gives another image each time\ngive the one for testing, without augmentations"
            )
        yellow = self._planes(_test_card(card.shape[0], card.shape[1], rim=(255, 255, 0)))
        changes = np.abs(yellow - shown).mean(axis=(1, 2))
        self._bgr = bool(changes[0] > 2 * changes[2])
        self._black, self._white = np.transpose([_levels(plane) for plane in shown]).reshape(2, 3, 1, 1)
        if (self._white <= self._black).any():
            raise InputError("preprocess gives a flat image, whatever it is shown\ncheck what it returns")
        self.size: tuple[int, ...] = shown.shape[1:]
        # Noise shows the filter of a resize, and a change of contrast.
        noise = np.random.RandomState(0).randint(64, 256, card.shape, np.uint8) * (card > 0)
        self.fingerprint = fingerprint(shown, yellow, self._planes(noise))[:16]

    def input_format(self, given: InputFormat | None, warn: Warn) -> InputFormat:
        """What the network takes. `given` has the config's mean and std, if it has any."""
        span = self._white - self._black
        unit = next((w for w in (1, 255) if np.allclose([self._black / w, self._white / w - 1], 0, atol=0.1)), None)
        if unit is None:
            own = InputFormat(-self._black / span, 1 / span)
        else:
            own = InputFormat(np.zeros_like(span), np.full_like(span, 1 / unit), in_bytes=self._in_bytes)
        if given is not None and unit is None:
            # It normalises already, so they say how.
            if not np.allclose([given.mean, given.std], [own.mean, own.std], atol=0.05):
                warn(
                    "preprocess normalises, but not by the model's mean and std\nleave those out to have them measured"
                )
            own = given
        self._mean, self._std = own.mean, own.std
        taken = given or own
        return InputFormat(taken.mean, taken.std, self._bgr, self._channels_last, taken.in_bytes)

    def image_of(self, photograph: Array, warn: Warn) -> Array:
        """What it makes of a photograph, as RGB planes in 0..1. Call `input_format` first."""
        planes = self._planes(photograph)
        if planes.shape[1:] != self.size:
            raise InputError(
                f"preprocess gives {planes.shape[1:]} for a photograph of {photograph.shape[:2]}, and {self.size} for "
                "others\nit must resize every photograph to one size"
            )
        image: Array = planes * self._std + self._mean
        if np.mean(np.abs(image - 0.5) > 0.55) > 0.01:
            warn(
                "preprocess scales each photograph in a way of its own, and perturbations will clip the result\n"
                "move that step into the model"
            )
        return image[::-1] if self._bgr else image

    def _find_convention(self, function: Callable[..., Any], size: int | Sequence[int] | None) -> Array:
        """Takes the first way of calling it that gives images of one size, and returns a card that suits it.

        Libraries do not say what they take, and torchvision's v2 passes what it does not know through unchanged.
        """
        conventions = [_with_pil] if importlib.util.find_spec("PIL") else []
        conventions += [_with_array, _with_keyword, *([_with_tensor] if sys.modules.get("torch") else [])]
        # Photographs that all have the model's size need no resize.
        trials = [CARD_SIZES] if size is None else [CARD_SIZES, (tuple(np.resize(size, 2)),)]
        errors: list[Exception] = []
        returned = False
        for sizes in trials:
            for convention in conventions:
                self._call = partial(convention, function)
                try:
                    if len({self._planes(_test_card(*each)).shape for each in sizes}) == 1:
                        return _test_card(*sizes[0])
                    returned = True
                except Exception as error:
                    errors.append(error)
        if returned:
            raise InputError(
                "the size of what preprocess gives depends on the photograph\n"
                "let it resize and crop; or, if your photographs all have the model's size, give size="
            )
        furthest = max(errors, key=lambda error: (isinstance(error, InputError), _depth_of(error)))
        add_note(furthest, "preprocess gets pixels, never a path. Fovea tried it on a test card of white rings.")
        raise furthest

    def _planes(self, photograph: Array) -> Array:
        result = self._call(photograph)
        if isinstance(result, Mapping):
            result = result.get("image", result.get("pixel_values"))
        array = to_array(result)
        array = array[0] if array.ndim == 4 and len(array) == 1 else array
        if array.ndim != 3 or 3 not in (array.shape[0], array.shape[2]):
            raise InputError(
                f"preprocess gives {type(result).__name__} of shape {array.shape}\n"
                "it must give an image of three channels, as (3, height, width) or (height, width, 3)"
            )
        self._channels_last = array.shape[0] != 3
        self._in_bytes = bool(array.dtype == np.uint8)
        return (array.transpose(2, 0, 1) if self._channels_last else array).astype(np.float32)


def _levels(plane: Array) -> tuple[float, float]:
    """What black and white became. Rare values are passed over, since a sharp resize overshoots at an edge."""
    values, counts = np.unique(plane, return_counts=True)
    common = values[counts > plane.size / 200]
    values = common if len(common) > 1 else values
    return values[0], values[-1]

"""The user's function from a photograph to the network's input.

Perturbations act on RGB in 0..1, but that function mostly normalises too, and may give BGR. So it is shown a test
card, from which its scale and its order of channels are read. Those are undone before a perturbation, and done again
after it. An unperturbed image thus reaches the network as the function gave it, even if the reading is off.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from fovea._calling import find_caller
from fovea._errors import InputError
from fovea._live import Array
from fovea._network import InputFormat
from fovea._probes import ring_card, trial_eyes
from fovea._signature import fingerprint

REPEATS = 16  # a flip that is drawn half of the time escapes these once in 30,000
GAINS = (0.6, 0.75, 0.5)  # of R, G and B in a dimmer light of another colour


class Preprocessing:
    """Making one examines the function.

    Attributes:
        size: of what the function gives.
        fingerprint: of what it makes of the test cards.
        adaptive: whether it does more to the light than scale it by constants, as min-max scaling and CLAHE do. A
            perturbation then has another effect after it than before.
    """

    def __init__(self, function: Callable[..., Any], size: int | Sequence[int] | None) -> None:
        self.caller = find_caller(function, size)
        planes = self.caller.planes
        card = ring_card(self.caller.card_size)
        # Noise shows the filter of a resize, and a change of contrast.
        noise = np.random.RandomState(0).randint(64, 256, card.shape, np.uint8) * (card > 0)
        with _one_thread():
            shown, yellow, noisy = map(planes, (card, ring_card(self.caller.card_size, (255, 255, 0)), noise.copy()))
            if any(not np.allclose(planes(noise.copy()), noisy, atol=1e-5) for _ in range(REPEATS)):
                raise InputError(
                    "preprocess gives another image each time\ngive the one for testing, without augmentations"
                )
        changes = np.abs(yellow - shown).mean(axis=(1, 2))
        self._channels = slice(None, None, -1 if changes[0] > 2 * changes[2] else 1)
        self._black, self._white = np.transpose([_levels(plane) for plane in shown]).reshape(2, 3, 1, 1)
        if (self._white <= self._black).any():
            raise InputError("preprocess gives a flat image, whatever it is shown\ncheck what it returns")
        self.size: tuple[int, ...] = shown.shape[1:]
        self.fingerprint = fingerprint(shown, yellow, noisy)[:16]
        self._eyes = trial_eyes(*self.caller.card_size)
        self.adaptive = self._is_adaptive()

    def input_format(self, given: InputFormat | None) -> InputFormat:
        """What the network takes. `given` has the config's mean and std, if it has any."""
        span = self._white - self._black
        unit = next((w for w in (1, 255) if np.allclose([self._black / w, self._white / w - 1], 0, atol=0.1)), None)
        if unit is None:
            own = InputFormat(-self._black / span, 1 / span)
        else:
            own = InputFormat(np.zeros_like(span), np.full_like(span, 1 / unit), in_bytes=self.caller.in_bytes)
        if given is not None and unit is None:
            # It normalises already, so they say how.
            if not np.allclose([given.mean, given.std], [own.mean, own.std], atol=0.05):
                raise InputError(
                    "preprocess normalises, but not by the model's mean and std, so it is open whether they apply too\n"
                    "leave out mean= and std=; if they do apply, let preprocess apply them"
                )
            own = given
        self._mean, self._std = own.mean, own.std
        taken = given or own
        return InputFormat(taken.mean, taken.std, self._channels.step < 0, self.caller.channels_last, taken.in_bytes)

    def image_of(self, photograph: Array) -> Array:
        """What it makes of a photograph, as RGB planes in about 0..1. Call `input_format` first."""
        planes = self.caller.planes(photograph.copy())
        if planes.shape[1:] != self.size:
            raise InputError(
                f"preprocess gives {planes.shape[1:]} for a photograph of {photograph.shape[:2]}, and {self.size} for "
                "others\nit must resize every photograph to one size"
            )
        image: Array = planes * self._std + self._mean
        return image[self._channels]

    def trial_eyes(self) -> Array:
        return np.stack([self.image_of(eye) for eye in self._eyes])

    def _is_adaptive(self) -> bool:
        """Dims an eye before the function, and after it. Rounding to bytes alone leaves about 0.001 between the two."""

        def image_of(photograph: Array) -> Array:
            image: Array = (self.caller.planes(photograph) - self._black) / (self._white - self._black)
            return image[self._channels]

        eye = self._eyes[0]
        before = image_of(np.round(eye * GAINS).astype(np.uint8))
        after = image_of(eye.copy()) * np.reshape(GAINS, (3, 1, 1))
        return not np.abs(before - after).mean() < 0.005


@contextmanager
def _one_thread() -> Iterator[None]:
    """PyTorch rounds an image's mean otherwise with each number of threads, which would change the fingerprint."""
    torch = sys.modules.get("torch")
    if torch is None:
        yield
        return
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _levels(plane: Array) -> tuple[float, float]:
    """What black and white became. Rare values are passed over, since a sharp resize overshoots at an edge."""
    values, counts = np.unique(plane, return_counts=True)
    common = values[counts > plane.size / 200]
    values = common if len(common) > 1 else values
    return values[0], values[-1]

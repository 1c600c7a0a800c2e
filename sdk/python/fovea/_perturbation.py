import hashlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from fovea._errors import InputError, add_note
from fovea._live import Array, Live, Table, Warn, name_of, to_array
from fovea._probes import as_planes, trial_eyes, trial_images
from fovea._signature import agree, digest_of_contents, fingerprint, signature


class Perturbation(Live):
    """A function and its box. It stands in a config as a perturbation, a step of a chain or an augmentation.

    Args:
        function: called as `function(image, **parameters)`. The image is a float32 array of (height, width, 3), RGB in
            0..1 and not yet normalised. It returns the like, which Fovea clips. If it draws random numbers, it takes a
            `seed` too.
        box: for each parameter `(low, high)`, one number to fix it, or a dict with `range`, `neutral` and `unit`.
            Without any, the function is a filter.
        strength: scales each range about its `neutral` value. A list makes a sweep.
        smooth: False if the image can jump as a parameter moves. No verdict is `robust` then.
        moves: True if it only moves pixels or blacks them out. A reference mask is then moved likewise.
        name: what the results call it, if not by the function's name.
        probability: as an augmentation, the share of images that get it.
        stage: "camera" to get the photograph, reduced, before it is cropped and resized. With "model" the function
            gets it fitted to the model. That is the default, unless the model's `preprocess` adapts to the light.
    """

    __module__ = "fovea"

    def __init__(
        self,
        function: Callable[..., Any],
        box: Mapping[str, float | Sequence[float] | Mapping[str, Any]] | None = None,
        *,
        strength: float | Sequence[float] | None = None,
        smooth: bool = True,
        moves: bool = False,
        name: str | None = None,
        probability: float | None = None,
        stage: str | None = None,
    ) -> None:
        if not callable(function) or not isinstance(box, Mapping | None):
            raise InputError('fovea.Perturbation takes a function and its box, such as {"gain": (0.8, 1.2)}')
        self.function = function
        self._behaviour = ""
        self.name = name or name_of(function)
        self._box = [_side(key, side) for key, side in (box or {}).items()]
        self._keys: Table = {"strength": strength, "smooth": smooth, "probability": probability, "stage": stage}
        if moves:
            self._keys["moves"] = True
        signature = inspect.signature(getattr(function, "forward", function))
        self._takes_seed = "seed" in signature.parameters
        try:
            signature.bind(None, **self._arguments(self._point(0), 0))
        except TypeError as error:
            raise InputError(
                f'the perturbation "{self.name}" does not suit its box: {error}\n'
                "it must take the image, and then each parameter of the box by its name"
            ) from None

    def __repr__(self) -> str:
        return f"fovea.Perturbation({self.name}, {', '.join(side['name'] for side in self._box)})"

    def _table(self, stored: Sequence[Table] = ()) -> Table:
        self._behaviour = self._measure_behaviour()
        own = {"object": f"{self.name}-{self._fingerprint()}", "behaviour": self._behaviour}
        # A run keeps the names that it began with, whatever rounding has made of them since.
        known = next((table for table in stored if self._is_in(table, own["object"])), own)
        names = {"object": known["object"], "behaviour": known.get("behaviour")}
        return names | {"name": self.name, "box": self._box} | self._keys

    def _is_in(self, table: Table, name: str) -> bool:
        if "behaviour" not in table:  # as release 0.1 stored it
            return bool(table["object"] == name)
        return table["object"].startswith(f"{self.name}-") and agree(table["behaviour"], self._behaviour)

    def _open(self, table: Table, warn: Warn) -> "OpenPerturbation":
        if table["behaviour"] and not agree(table["behaviour"], self._behaviour):
            raise InputError(
                f'the perturbation "{self.name}" is not the one that the config was written for\ngive that one'
            )
        return OpenPerturbation(self)

    def _fingerprint(self) -> str:
        """Of what it does at two points on the diagonal of its box."""
        results = self._try(trial_images(224, 224)[0], [self._point(share) for share in (0.3, 0.9, 0.9)])
        if results is None:
            return hashlib.sha256(getattr(getattr(self.function, "__code__", None), "co_code", b"")).hexdigest()[:12]
        if not np.allclose(results[1], results[2], atol=1e-5, equal_nan=True):
            raise InputError(
                f'the perturbation "{self.name}" gives another image each time, so no case could be shown again\n'
                "let it take a parameter `seed`, and draw from numpy.random.default_rng(seed)"
            )
        return fingerprint(*results[:2])[:12]

    def _measure_behaviour(self) -> str:
        """What it does to eyes near the ends of its box and within it, so that no run resumes under another one."""
        shares: list[float | Array] = [0.01, 0.99, *np.random.RandomState(0).uniform(size=(4, len(self._box)))]
        eyes = as_planes(trial_eyes(224, 224))
        results = self._try(np.concatenate([eyes, eyes]), [self._point(share) for share in shares])
        return digest_of_contents(self.function)[:16] if results is None else signature(results)

    def _try(self, images: Array, points: Sequence[Mapping[str, float]]) -> Array | None:
        """None if it fails: it may hold a mask of the model's size, and a real fault will show again."""
        pairs = zip(np.broadcast_to(images, (len(points), *images.shape[-3:])), points, strict=True)
        try:
            return np.stack([self._apply(image, point, 0) for image, point in pairs])
        except InputError:
            raise
        except Exception:
            return None

    def _point(self, shares: float | Array) -> dict[str, float]:
        """At these shares of the sides of the box."""
        sides = zip(self._box, np.broadcast_to(shares, len(self._box)), strict=True)
        return {side["name"]: float(np.interp(share, (0, 1), np.resize(side["range"], 2))) for side, share in sides}

    def _arguments(self, point: Mapping[str, float], seed: int) -> Table:
        return {"seed": seed, **point} if self._takes_seed else dict(point)

    def _apply(self, planes: Array, point: Mapping[str, float], seed: int) -> Array:
        image = planes.transpose(1, 2, 0).copy()
        result = to_array(self.function(image, **self._arguments(point, seed)))
        if result.shape != image.shape or result.dtype.kind != "f":
            raise InputError(
                f'the perturbation "{self.name}" gives {result.dtype} of shape {result.shape}\n'
                f"it must return floats in 0..1, in its image's shape of {image.shape}"
            )
        return result.clip(0, 1).transpose(2, 0, 1)


class OpenPerturbation:
    """What plugins/perturbation/python calls."""

    def __init__(self, perturbation: Perturbation) -> None:
        self._perturbation = perturbation

    def describe(self) -> Table:
        return {}

    def apply(self, image: Array, out: Array, point: Mapping[str, float], seed: int) -> None:
        try:
            out[...] = self._perturbation._apply(image, point, seed)
        except Exception as error:
            add_note(error, f'The image had {image.shape[1:]} pixels. With stage="model" it has the model\'s size.')
            raise


def _side(name: str, given: float | Sequence[float] | Mapping[str, Any]) -> Table:
    side = {"name": name, **(given if isinstance(given, Mapping) else {"range": given})}
    limits = np.asarray(side.get("range"))
    if limits.dtype.kind not in "iuf" or limits.shape not in ((), (2,)):
        raise InputError(f'the box gives "{name}" no range\ngive (low, high), one number, or a dict with "range"')
    return side

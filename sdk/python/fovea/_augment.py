import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from fovea._config import Arguments, Folder
from fovea._draws import Draws
from fovea._errors import InputError
from fovea._perturbation import Perturbation
from fovea._photographs import rgb_of
from fovea._renderer import Renderer

LARGEST_SIZE = 8192


class Augment:
    """Fits a photograph to a model's size, and applies perturbations at random, as the task `train` does.

    Threads may share it. Each copy, as in a DataLoader's worker, makes draws of its own.

    Args:
        augmentations: tables as under `[[augmentation]]`, or `Perturbation`s. Each is applied with its `probability`,
            at a uniform point of its box.
        size: of the result: one number, or height and width.
        fit: how a photograph is brought to that size. This and the next three are as in `Model`.
        interpolation: the filter for that.
        resizer: the library whose resizing and cropping to follow.
        crop: resize to size / crop, then cut out the centre.
        seed: makes the draws repeatable, those of its copies too.
        plugin_dirs: where to look for plugins first.

    Raises:
        InputError: for a fault in these, or later in a photograph.
    """

    __module__ = "fovea"

    def __init__(
        self,
        augmentations: Sequence[Mapping[str, Any] | Perturbation],
        *,
        size: int | Sequence[int],
        fit: Literal["stretch", "center-crop", "fundus"] = "fundus",
        interpolation: Literal["bilinear", "bicubic", "nearest", "area", "lanczos"] = "bilinear",
        resizer: Literal["pillow", "opencv", "torch", "transformers", "transformers-4"] = "pillow",
        crop: float = 1,
        seed: int | None = None,
        plugin_dirs: Iterable[Folder] = (),
    ) -> None:
        if not isinstance(augmentations, Sequence) or not all(
            isinstance(each, Mapping | Perturbation) for each in augmentations
        ):
            raise InputError('fovea.Augment takes a list of tables, such as [{"type": "haze", "strength": 0.5}]')
        if seed is not None and not (isinstance(seed, numbers.Integral) and seed >= 0):
            raise InputError(f"the seed is {seed!r}\ngive a whole number from 0 on")
        keys = {"size": _sides(size), "fit": str(fit), "interpolation": str(interpolation), "resizer": str(resizer)}
        self._setup = Arguments(keys | {"crop": float(crop), "augmentations": list(augmentations)}, {}, ())
        self._plugin_dirs = [os.path.abspath(folder) for folder in plugin_dirs]
        self._draws = Draws(np.random.SeedSequence(seed))
        # By process, since a fork inherits its parent's. The first is started now, to check the tables.
        self._idle = {os.getpid(): [Renderer(self._setup, self._plugin_dirs)]}

    def __call__(self, photograph: Any) -> NDArray[np.float32]:
        """A new draw, as (height, width, 3) in 0..1.

        Args:
            photograph: a PIL image, or an array (height, width, 3) of RGB as uint8, uint16, or floats in 0..1. Grey
                and RGBA serve too.
        """
        rgb = rgb_of(photograph)
        samples, dtype = (rgb.transpose(2, 0, 1), "float32") if rgb.dtype.kind == "f" else (rgb, rgb.dtype.name)
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            renderer = idle.pop()
        except IndexError:
            renderer = Renderer(self._setup, self._plugin_dirs)
        renderer.array(samples.shape, dtype)[...] = samples
        renderer.ask({"seed": self._draws.next_seed(), "height": rgb.shape[0], "width": rgb.shape[1], "dtype": dtype})
        picture = renderer.picture()
        idle.append(renderer)
        return picture

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_idle": {}}


def _sides(size: int | Sequence[int]) -> list[int]:
    sides = np.ravel(size)
    if sides.dtype.kind not in "iu" or sides.size not in (1, 2) or sides.min() < 1 or sides.max() > LARGEST_SIZE:
        raise InputError(f"the size is {size!r}\ngive a number of pixels from 1 to {LARGEST_SIZE}, or (height, width)")
    return [int(sides[0]), int(sides[-1])]

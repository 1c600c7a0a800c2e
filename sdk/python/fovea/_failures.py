from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fovea._config import Arguments, Folder, stored_objects
from fovea._live import Live
from fovea._renderer import Renderer


@dataclass(frozen=True, eq=False)
class Failure:
    """A perturbed photograph on which the model's answer changed.

    Attributes:
        image: the photograph's name.
        label: its label; None if it has none.
        perturbation: the name of the perturbation.
        strength: at which it was searched; None if it has none.
        parameters: the value of each of its parameters.
        pixels: (height, width, 3), RGB in 0..1: what the model saw, after its fit and its filters.
    """

    __module__ = "fovea"

    image: str
    label: str | None
    perturbation: str
    strength: float | None
    parameters: dict[str, float]
    pixels: NDArray[np.float32] = field(repr=False)


def failures(
    directory: Path, data: Mapping[str, Any] | None, using: Iterable[Live], plugin_dirs: Iterable[Folder]
) -> Iterator[Failure]:
    setup = Arguments({"run": directory, "data": data}, {}, using, stored_objects(directory))
    with closing(Renderer(setup, plugin_dirs)) as renderer:
        while case := renderer.ask({}):
            label, strength = case["label"] or None, case.get("strength")
            yield Failure(case["image"], label, case["perturbation"], strength, case["parameters"], renderer.picture())

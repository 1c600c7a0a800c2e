"""Finds by experiment which layers of a module hold a picture, along which axes, and which one suits Grad-CAM."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import torch

from fovea._grids import Grid, possible_grids
from fovea._live import Table
from fovea._torch import hooked, keeping

MOST_BYPASS = 0.02  # the share of a change in the outputs that may come by another way than through a layer


class Layers:
    """Each part that runs once and gives a grid, in the order in which they finish.

    Args:
        module: whose parts are named.
        run: gives the rows of outputs for a batch.
        pair: two unlike images, as such a batch.
    """

    def __init__(self, module: Any, run: Callable[[Any], Any], pair: Any) -> None:
        self._module = module
        self._run = run
        self._pair = pair
        self.grids: dict[str, Grid] = {}
        self._pictures: list[str] = []  # those that line up with the image, and are more than a copy of it
        self._find_grids()

    def describe(self) -> list[Table]:
        # For features, as in PatchCore: the last parts at an eighth and a sixteenth of the input's size.
        last_at_stride = {round(self._pair.shape[2] / self.grids[name].height): name for name in self._pictures}
        for_features = (last_at_stride.get(8), last_at_stride.get(16))
        for_maps = self._layer_for_maps()
        return [
            {"name": name, "shape": grid.shape, "for_features": name in for_features, "for_maps": name == for_maps}
            for name, grid in self.grids.items()
        ]

    def _find_grids(self) -> None:
        """Changes each half of an image in turn, and takes the axes along which a layer changes in the same half."""
        images = _with_halves_changed(*self._pair)
        parts = {name: part for name, part in self._module.named_modules() if name}
        calls: Counter[str] = Counter()
        learned = not _has_weights(self._module)

        def examine(name: str, result: Any) -> None:
            nonlocal learned
            learned = learned or _has_weights(parts[name])
            calls[name] += 1
            possible = list(possible_grids(result.shape, images.shape))
            found = _aligned(result, possible) or self._inherited(possible)
            if possible:
                self.grids[name] = found or possible[0]
            if found and (learned or found.channels > 3):
                self._pictures.append(name)

        with torch.no_grad(), hooked(self._module, parts, examine):
            self._run(images)
        self.grids = {name: grid for name, grid in self.grids.items() if calls[name] == 1}
        self._pictures = [name for name in self._pictures if calls[name] == 1]

    def _inherited(self, possible: Sequence[Grid]) -> Grid | None:
        """Each cell of a deep layer sees the whole image. Such a layer is read as the last one like it was."""
        for earlier in (self.grids[name] for name in reversed(self._pictures)):
            if alike := [grid for grid in possible if grid.may_follow(earlier)]:
                return min(alike, key=lambda grid: grid.axes != earlier.axes)
        return None

    def _layer_for_maps(self) -> str | None:
        """The last picture on which the outputs wholly depend. That rules out gates, side branches and other heads."""
        with keeping(self._module, self._pictures) as kept:
            outputs = self._run(self._pair.clone().requires_grad_())
        names = [name for name in self._pictures if name in kept and kept[name].requires_grad]
        if not names or not outputs.requires_grad:
            return None
        # Unequal weights, since probabilities add up to a constant.
        weights = torch.linspace(1, 2, outputs.shape[1]).to(outputs).expand_as(outputs)
        gradients = torch.autograd.grad(outputs, [kept[name] for name in names], weights, allow_unused=True)
        heeded = [
            name
            for name, gradient in zip(names, gradients, strict=True)
            if gradient is not None and self.grids[name].view(gradient).any()
        ]
        last = next((name for name in reversed(heeded) if self._carries_all(name, outputs.detach())), None)
        if last is None or not self.grids[last].extra_tokens:
            return last
        # Where a class token decides, the patches reach it for the last time through the norm before an attention.
        norms = [
            name
            for name in heeded[heeded.index(last) :]
            if "Norm" in type(self._module.get_submodule(name)).__name__ and self.grids[name] == self.grids[last]
        ]
        return norms[-1] if norms else last

    def _carries_all(self, name: str, outputs: Any) -> bool:
        """Whether two images swap their outputs when they swap what this layer gives."""
        with hooked(self._module, [name], lambda _, result: result.flip(self.grids[name].axes[0])):
            swapped = self._run(self._pair.clone().requires_grad_()).detach()
        wanted = outputs.flip(0)
        return bool((swapped - wanted).abs().max() <= MOST_BYPASS * (outputs - wanted).abs().max())


def _has_weights(module: Any) -> bool:
    return next(module.parameters(), None) is not None


def _with_halves_changed(image: Any, other: Any) -> Any:
    """The image; and then with its left, right, upper and lower half taken from the other."""
    across, down = _sides(image)
    halves = (across > 0, across < 0, down > 0, down < 0)
    return torch.stack([image, *(torch.where(half, other, image) for half in halves)])


def _sides(planes: Any) -> tuple[Any, Any]:
    """For each cell: 1 in the left half and -1 in the right; and the same for the upper and the lower."""
    height, width = planes.shape[-2:]
    across, down = (
        ((length - 1) / 2 - torch.arange(length, device=planes.device)).sign() for length in (width, height)
    )
    return across.expand(height, width), down[:, None].expand(height, width)


def _aligned(result: Any, possible: Sequence[Grid]) -> Grid | None:
    """The grid that lines up best with the image, if it does so by three standard deviations of chance."""
    scores = {grid: _alignment(grid.view(result)) for grid in possible if grid.height * grid.width > 1}
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None:
        return None
    least = 3 / math.sqrt(2 * (best.height * best.width - 1))
    return best if scores[best] >= min(max(least, 0.5), 0.95) else None


def _alignment(planes: Any) -> float:
    """From what a layer gave for `_with_halves_changed`: 1 if just the cells of each half changed, and 0 by chance."""
    left, right, upper, lower = (planes[1:] - planes[:1]).abs().float().mean(1)
    leanings = [((first - second) / (first + second)).nan_to_num() for first, second in ((left, right), (upper, lower))]
    found = torch.stack([leaning - leaning.mean() for leaning in leanings])
    expected = torch.stack(_sides(planes))
    return float(((found * expected).sum() / (found.norm() * expected.norm())).nan_to_num())

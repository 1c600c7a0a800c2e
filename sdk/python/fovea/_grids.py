"""The ways in which a layer's output might hold a picture, whatever the architecture."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

MOST_EXTRA_TOKENS = 16  # for the class, distillation and registers
PLANE_AXES = ((0, 1, 2, 3), (0, 3, 1, 2), (0, 1, 3, 2), (0, 3, 2, 1))  # NCHW, NHWC, and each transposed
TOKEN_AXES = ((0, 2, 1), (0, 1, 2), (1, 2, 0))  # NLC, NCL and LNC


@dataclass(frozen=True)
class Grid:
    axes: tuple[int, ...]  # of the batch and the channels, and then of the rows and columns, or of the tokens
    channels: int
    height: int
    width: int
    extra_tokens: int = 0
    first_patch: int = 0

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.channels, self.height, self.width

    def may_follow(self, earlier: "Grid") -> bool:
        """Whether it has the cells of an earlier layer, or is a smaller picture along the same axes."""
        if replace(self, axes=earlier.axes, channels=earlier.channels) == earlier:
            return True
        return len(self.axes) == 4 and self.axes == earlier.axes and 1 < self.height < earlier.height

    def view(self, tensor: Any) -> Any:
        """As NCHW, without the extra tokens."""
        ordered = tensor.permute(self.axes)
        if len(self.axes) == 4:
            return ordered
        return ordered.narrow(2, self.first_patch, self.height * self.width).unflatten(2, (self.height, self.width))


def possible_grids(shape: Sequence[int], images: Sequence[int]) -> Iterator[Grid]:
    """Those in a tensor of this shape that have the proportions of a batch of `images`, the most usual first."""
    count, _, height, width = images

    def in_proportion(rows: int, columns: int) -> bool:
        # Each side may have been rounded.
        allowed = 0 if height == width else max(height, width)
        return rows <= height and abs(rows * width - columns * height) <= allowed

    for axes in {4: PLANE_AXES, 3: TOKEN_AXES}.get(len(shape), ()):
        batch, channels, *cells = (shape[axis] for axis in axes)
        if batch != count:
            continue
        if len(cells) == 2:
            grids = [Grid(axes, channels, *cells)]
        else:
            grids = list(_token_grids(axes, channels, cells[0], width / height))
        yield from (grid for grid in grids if in_proportion(grid.height, grid.width))


def _token_grids(axes: tuple[int, ...], channels: int, tokens: int, aspect: float) -> Iterator[Grid]:
    """Extra tokens may stand before the patches, after them, or both."""
    for extra in range(min(MOST_EXTRA_TOKENS, tokens // 2 + 2) + 1):
        patches = max(tokens - extra, 0)
        side = math.sqrt(patches / aspect)
        for rows in sorted({math.floor(side), math.ceil(side)}):
            if rows > 1 and patches % rows == 0:
                yield from (Grid(axes, channels, rows, patches // rows, extra, at) for at in range(extra, -1, -1))

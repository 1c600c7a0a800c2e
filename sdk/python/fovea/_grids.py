"""Finds the picture in a layer's output, whatever the architecture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

MOST_EXTRA_TOKENS = 16  # for the class, distillation and registers


@dataclass
class Grid:
    layout: Literal["nchw", "nhwc", "tokens"]
    channels: int
    height: int
    width: int

    @staticmethod
    def of(shape: Sequence[int], images: Sequence[int]) -> "Grid | None":
        """The grid in a tensor of this shape that has the proportions of a batch of `images`, if there is one."""
        count, _, height, width = images

        def in_proportion(rows: int, columns: int) -> bool:
            # Each side may have been rounded.
            allowed = 0 if height == width else max(height, width)
            return rows <= height and abs(rows * width - columns * height) <= allowed

        if len(shape) == 4 and shape[0] == count:
            if in_proportion(shape[2], shape[3]):
                return Grid("nchw", shape[1], shape[2], shape[3])
            if in_proportion(shape[1], shape[2]):
                return Grid("nhwc", shape[3], shape[1], shape[2])
        if len(shape) == 3 and shape[0] == count:
            rows = math.isqrt(shape[1] * height // width)
            columns = round(rows * width / height)
            if rows > 1 and 0 <= shape[1] - rows * columns <= MOST_EXTRA_TOKENS:
                return Grid("tokens", shape[2], rows, columns)
        return None

    @property
    def shape(self) -> tuple[int, int, int]:
        return self.channels, self.height, self.width

    def view(self, tensor: Any) -> Any:
        """As NCHW. The extra tokens come first, and are left out."""
        if self.layout == "tokens":
            tensor = tensor[:, -self.height * self.width :].unflatten(1, (self.height, self.width))
        return tensor if self.layout == "nchw" else tensor.permute(0, 3, 1, 2)

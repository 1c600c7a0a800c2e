"""What `gradability` measures of a photograph, in NumPy. ../measures.cpp does the same, and says what each means."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage

Plane: TypeAlias = NDArray[Any]

CELLS = 28
X, Y = np.meshgrid(*[(np.arange(CELLS) + 0.5) * 2 / CELLS - 1] * 2)
RADIUS = np.hypot(X, Y)


def smooth(plane: Plane) -> Plane:
    for axis in (0, 1):
        plane = ndimage.correlate1d(plane, np.array([1, 4, 6, 4, 1]) / 16, axis, mode="nearest")
    return plane


def halve(plane: Plane) -> Plane:
    return np.asarray(plane[::2, ::2] + plane[1::2, ::2] + plane[::2, 1::2] + plane[1::2, 1::2]) / 4


def cells(plane: Plane) -> Plane:
    return plane if len(plane) == CELLS else cells(halve(plane))


def ramp(x: Plane, zero: float, one: float) -> Plane:
    return np.clip((x - zero) / (one - zero), 0, 1)


def curvatures(plane: Plane) -> list[Plane]:
    """In each cell, the mean square curvature across dark lines, across bright lines, in all, and by direction."""
    s = np.pad(smooth(plane), 1, mode="edge")
    xx = s[1:-1, 2:] + s[1:-1, :-2] - 2 * s[1:-1, 1:-1]
    yy = s[2:, 1:-1] + s[:-2, 1:-1] - 2 * s[1:-1, 1:-1]
    xy = (s[2:, 2:] + s[:-2, :-2] - s[2:, :-2] - s[:-2, 2:]) / 4
    bend = (xx + yy) / 2
    upright, slanted = ((xx - yy) / 2) ** 2, xy**2
    columns = upright * (xx**2 > yy**2)
    line = 4 * np.minimum(bend**2, upright + slanted)
    return [
        cells(each) for each in (line * (bend > 0), line * (bend <= 0), bend**2, columns, upright - columns, slanted)
    ]


def steepness(plane: Plane) -> Plane:
    s = np.pad(plane, 1, mode="edge")
    return np.asarray(abs(s[1:-1, 2:] - plane) + abs(s[2:, 1:-1] - plane))


def mean(values: Plane, weights: Plane) -> float:
    return float((values * weights).sum() / weights.sum())


def spread(values: Plane, weights: Plane) -> float:
    return float(np.sqrt(mean((values - mean(values, weights)) ** 2, weights) + 1e-6))


def excess(values: Plane, weights: Plane) -> float:
    return float(np.sqrt(mean(np.maximum(values, 0) ** 2, weights) + 1e-4))


def measure(picture: Plane) -> dict[str, float]:
    """`picture` has 224 x 224 x 3 numbers in 0..1."""
    planes = picture.astype(np.float32).transpose(2, 0, 1)
    halves = [halve(plane) for plane in planes]
    white = cells(ramp(np.min(halves, axis=0), 0.94, 0.98))
    surround = min(1, 5 * mean(white, ramp(RADIUS, 1.05, 1.1)))
    lit = cells(ramp(np.max(halves, axis=0), 0.03, 0.06)) - surround * white
    field = lit * ramp(RADIUS, 1, 0.9) + 1e-6
    inside = ndimage.minimum_filter(lit, 3, mode="nearest") ** 2 * ramp(RADIUS, 0.9, 0.8) + 1e-6
    rim = field * ramp(RADIUS, 0.65, 0.85)
    coverage = smooth(inside)

    def local(values: Plane) -> Plane:
        return np.asarray(smooth(values * inside) / coverage)

    def relative(values: Plane) -> Plane:
        return values - mean(values, inside)

    def log_ratio(above: Plane, below: Plane) -> float:
        return mean(np.log((above + 1e-7) / (below + 1e-7)) / 2, inside)

    red, green, blue = (cells(plane) for plane in halves)
    grey = (red + green + blue) / 3
    r, g, b, light = (np.log(plane + 0.03) for plane in (red, green, blue, grey))
    fine, middle, coarse = (curvatures(plane) for plane in (planes[1], halves[1], halve(halves[1])))
    vessels = [np.log(local(each[0] / (green + 0.03)) + 2e-7) / 2 for each in (fine, middle, coarse)]
    red_texture = curvatures(halves[0])[2] / (red + 0.03) ** 2
    return {
        "light": mean(light, field),
        "dim_share": mean(ramp(grey, 0.16, 0.03), ramp(RADIUS, 0.8, 0.7)),
        "shadow": excess(-local(relative(r)), inside),
        "dark_centre": -mean(relative(light), inside * np.exp(-((RADIUS / 0.35) ** 2))),
        "bright_share": mean(ramp(green, 0.55, 0.9), field),
        "bright_rim": excess(relative(g), rim),
        "pale_rim": excess(relative(g - r), rim),
        "offset": float(np.hypot(mean(X, field), mean(Y, field))),
        "red_over_green": mean(r - g, field),
        "green_over_blue": mean(g - b, field),
        "colour_spread": float(np.log(spread(r - g, field) + 0.01)),
        "bright_spot": float(np.log(mean(np.exp(8 * relative(local(g))), inside)) / 8),
        "vessels": mean(vessels[0], inside),
        "vessel_spread": spread(vessels[0], inside),
        "fine_over_middle": mean(vessels[0] - vessels[1], inside),
        "middle_over_coarse": mean(vessels[1] - vessels[2], inside),
        "fine_lines": log_ratio(fine[0] + fine[1], fine[2]),
        "middle_lines": log_ratio(middle[0] + middle[1], middle[2]),
        "dark_over_bright": log_ratio(local(fine[0]), local(fine[1])),
        "green_texture": float(np.log(mean(fine[2] / (green + 0.03) ** 2, inside) + 1e-6) / 2),
        "red_texture": float(np.log(mean(red_texture, inside) + 1e-6) / 2),
        "red_over_green_texture": log_ratio(red_texture, middle[2] / (green + 0.03) ** 2),
        "upright": log_ratio(2 * np.minimum(local(fine[3]), local(fine[4])), local(fine[5])),
        "flat_share": mean(cells(ramp(sum(steepness(plane) for plane in halves), 0.006, 0)), inside),
    }

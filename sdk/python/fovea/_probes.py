"""The fixed images on which live objects are tried. Stored hashes depend on every pixel of them."""

from collections.abc import Sequence

import numpy as np

from fovea._live import Array


def trial_images(height: int, width: int) -> Array:
    """Two unlike images of smooth waves, as (2, 3, height, width) in 0..1."""
    y, x = np.ogrid[:height, :width]
    planes = [0.5 + 0.4 * np.sin(turns * (y / height + 2 * x / width)) for turns in (3, 5, 7, 19, 13, 11)]
    return (np.round(np.reshape(planes, (2, 3, height, width)) * 255) / 255).astype(np.float32)


def trial_eyes(height: int, width: int) -> Array:
    """A usual, a dim and a glaring lit disc, with grain and without symmetry, as (3, height, width, 3) in bytes."""
    colours = np.reshape([(0.8, 0.55, 0.35), (0.3, 0.15, 0.05), (1.2, 1.0, 0.7)], (3, 1, 1, 3))
    surrounds = np.reshape([0, 0.02, 0.06], (3, 1, 1, 1))
    light = 0.5 + 0.5 * trial_images(height, width)[1, ..., None]
    grain = np.random.RandomState(0).uniform(0.85, 1.15, light.shape)
    eyes = np.where(_radius(height, width)[..., None] < 1, colours * light * grain, surrounds)
    return np.round(255 * eyes.clip(0, 1)).astype(np.uint8)


def ring_card(size: Sequence[int], rim: Sequence[int] = (255, 255, 255)) -> Array:
    """A white spot within a lit rim, on black, as RGB bytes."""
    radius = _radius(*size)
    card = np.zeros((*size, 3), np.uint8)
    card[radius < 0.3] = 255
    card[(radius > 0.6) & (radius < 1)] = rim
    return card


def as_planes(photographs: Array) -> Array:
    """From RGB bytes, to the floats in 0..1 with channels first that the engine holds."""
    return np.ascontiguousarray(np.moveaxis(photographs, -1, -3) / 255, np.float32)


def _radius(height: int, width: int) -> Array:
    """Of each pixel, where 1 is the rim of a disc that nearly fills the frame."""
    y, x = np.ogrid[:height, :width]
    radius: Array = np.hypot(y - height / 2, x - width / 2) / (0.48 * min(height, width))
    return radius

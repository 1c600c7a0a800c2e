"""Reads what a user gives as a photograph."""

import sys
from typing import Any

import numpy as np

from fovea._errors import InputError
from fovea._live import Array, to_array

ORIENTATION = 0x0112  # EXIF's tag
OVERSHOOT = 0.01  # by which floats may leave 0..1


def rgb_of(photograph: Any) -> Array:
    """(height, width, 3) of uint8, uint16, or floats in 0..1. Alpha is dropped."""
    pillow = sys.modules.get("PIL.Image")
    values = to_array(_upright(photograph) if pillow and isinstance(photograph, pillow.Image) else photograph)
    if values.ndim == 0 or values.dtype.kind not in "biuf":
        raise InputError(f"the photograph is a {type(photograph).__name__}\ngive a PIL image or an array")
    if values.ndim not in (2, 3) or values.size == 0 or np.atleast_3d(values).shape[2] > 4:
        raise InputError(f"the photograph has the shape {values.shape}\ngive one image, as (height, width, 3)")
    if values.dtype.kind == "f":
        low, high = values.min(), values.max()
        if not (low >= -OVERSHOOT and high <= 1 + OVERSHOOT):
            raise InputError(
                f"the photograph's floats go from {low:.3g} to {high:.3g}\n"
                "give them in 0..1, and normalise after fovea.Augment"
            )
    elif values.dtype.name not in ("uint8", "uint16"):
        raise InputError(f"the photograph holds {values.dtype}\ngive uint8, uint16, or floats in 0..1")
    values = np.atleast_3d(values)
    return values[..., :3] if values.shape[2] >= 3 else np.broadcast_to(values[..., :1], (*values.shape[:2], 3))


def _upright(image: Any) -> Any:
    """As the engine reads its file, in a mode whose array holds colours."""
    from PIL import ImageOps

    if image.getexif().get(ORIENTATION, 1) != 1:
        image = ImageOps.exif_transpose(image)
    return image if image.mode in ("RGB", "L", "F") or image.mode.startswith("I") else image.convert("RGB")

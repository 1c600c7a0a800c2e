"""Writes the picture of ../samples.hpp as bare JPEG 2000 streams, with Pillow: `./dev python make.py`."""

from pathlib import Path

import numpy as np
from PIL import Image

y, x = np.mgrid[:20, :24]
colour = Image.fromarray(np.dstack([30 + 8 * x, 20 + 10 * y, 240 - 3 * x - 5 * y]).astype(np.uint8))
folder = Path(__file__).parent

colour.save(folder / "rgb.j2k", mct=0)
colour.save(folder / "transformed.j2k", mct=1)
colour.save(folder / "lossy.j2k", mct=1, irreversible=True)
Image.merge("RGB", colour.convert("YCbCr").split()).save(folder / "ybr.j2k", mct=0)
Image.fromarray((16 * (240 - 3 * x - 5 * y)).astype(np.uint16)).save(folder / "deep.j2k")

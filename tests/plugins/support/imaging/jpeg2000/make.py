"""Writes the picture of ../samples.hpp as JPEG 2000, with Pillow and ojph_compress: `./dev python make.py`."""

import subprocess
import tempfile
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
Image.merge("RGB", colour.convert("YCbCr").split()).save(folder / "ybr-transformed.j2k", mct=1)
with tempfile.NamedTemporaryFile(suffix=".jp2") as jp2:
    colour.convert("YCbCr").save(jp2.name, mct=0)
    (folder / "ybr-boxed.j2k").write_bytes(jp2.read())
with tempfile.NamedTemporaryFile(suffix=".ppm") as ppm:
    colour.save(ppm.name)
    subprocess.run(
        ["ojph_compress", "-i", ppm.name, "-o", folder / "high-throughput.j2k", "-reversible", "true"], check=True
    )
Image.fromarray((16 * (240 - 3 * x - 5 * y)).astype(np.uint16)).save(folder / "deep.j2k")

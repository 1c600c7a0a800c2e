"""Prints the values that resizers.cpp expects: `./dev python tests/plugins/support/imaging/resized.py`."""

import numpy as np
import torch
import transformers
from PIL import Image
from torchvision.transforms import InterpolationMode, functional


def noise(height, width):
    y, x = np.mgrid[:height, :width]
    return Image.fromarray(((x * x * 37 + y * 91 + x * y * 13) % 256).astype(np.uint8)).convert("RGB")


def fingerprint(plane):
    """Any one wrong pixel changes it."""
    values = np.asarray(plane, np.float64).ravel()
    return int(values @ (1 + np.arange(len(values)) % 97))


for name in ("NEAREST", "BOX", "LANCZOS"):
    sizes = ((40, 30), (250, 210))
    print(
        name, [fingerprint(np.asarray(noise(90, 140).resize(size, Image.Resampling[name]))[..., 0]) for size in sizes]
    )

for kind in (transformers.ConvNextImageProcessor, transformers.ConvNextImageProcessorPil):
    for resample in (Image.BILINEAR, Image.BICUBIC):
        plain = {"do_rescale": False, "do_normalize": False}
        processor = kind(size={"shortest_edge": 32}, crop_pct=0.9, resample=resample, **plain)
        print(kind.__name__, resample, fingerprint(processor(noise(290, 433)).pixel_values[0][0]))

pixels = torch.tensor(np.asarray(noise(90, 140))).permute(2, 0, 1)
for mode in (InterpolationMode.BILINEAR, InterpolationMode.BICUBIC, InterpolationMode.NEAREST):
    print(mode, fingerprint(functional.resize(pixels, [36, 35], mode, antialias=False)[0]))

ties = torch.tensor(np.asarray(noise(270, 90))).permute(2, 0, 1)
print("nearest-exact", fingerprint(functional.resize(ties, [81, 27], InterpolationMode.NEAREST_EXACT)[0]))

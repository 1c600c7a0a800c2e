"""Measures of how badly a photograph was taken, by which the camera faults' ranges were set."""

import numpy as np
from peers.faults import GAMMA, Disc
from scipy.ndimage import gaussian_filter


def measures(image):
    """Of a square photograph whose disc fills about nine tenths of it, as DeepDRiD's do."""
    side = len(image)
    disc = Disc.at(image.shape, side / 2, side / 2, 0.44 * side)
    u, v = disc.u[..., 0], disc.v[..., 0]
    radius = np.hypot(u, v)
    inner = radius < 0.8
    grey, green = image.mean(-1) + 0.004, image[..., 1]
    stops = GAMMA * np.log2(grey)
    plane = np.linalg.lstsq(np.c_[np.ones(inner.sum()), u[inner], v[inner]], stops[inner], rcond=None)[0]
    sector = ((np.arctan2(v, u) / np.pi + 1) * 6).astype(int) % 12
    rim = max(grey[(radius > 0.9) & (radius < 1) & (sector == k)].mean() for k in range(12))
    fine, middle, coarse = (gaussian_filter(green, share * disc.diameter) for share in (0.003, 0.008, 0.02))
    detail, structure = (np.abs(band[inner]).mean() for band in (fine - middle, middle - coarse))
    red, mean_green, blue = image[inner].mean(0) + 0.004
    return {
        "exposure": plane[0],
        "slope": np.hypot(plane[1], plane[2]),
        "rim": rim - np.median(grey[inner]),
        "shadow": 1 - np.percentile(grey[radius < 0.7], 2) / np.median(grey[inner]),
        "contrast": detail / mean_green,
        "sharpness": detail / structure,
        "red": GAMMA * np.log2(red / mean_green),
        "blue": GAMMA * np.log2(blue / mean_green),
    }

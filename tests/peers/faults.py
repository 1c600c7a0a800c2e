"""The ten camera faults in NumPy, SciPy and Pillow, as docs/camera.md states them.

An image is floats of (height, width, 3). Each fault is told where the disc is.
"""

import io
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

GAMMA = 2.2
LUMA = np.array([0.2989, 0.587, 0.114])


@dataclass
class Disc:
    """`u` and `v` run from -1 to 1 across it, `cover` is 1 inside it, and `diameter` is in pixels."""

    u: np.ndarray
    v: np.ndarray
    cover: np.ndarray
    diameter: float

    @staticmethod
    def at(shape, y, x, radius, surrounded=True):
        rows, columns = np.mgrid[: shape[0], : shape[1]][..., None] + 0.5
        u, v = (columns - x) / radius, (rows - y) / radius
        cover = np.clip((1 - np.hypot(u, v)) * radius, 0, 1) if surrounded else np.ones_like(u)
        return Disc(u, v, cover, 2 * radius)

    def paint(self, image, changed):
        return image + self.cover * (np.clip(changed, 0, 1) - image)

    def blur(self, image, percent):
        sigma = (percent / 100 * self.diameter,) * 2 + (0,)
        sums, weights = (
            gaussian_filter(a, sigma, mode="constant", truncate=3) for a in (image * self.cover, self.cover)
        )
        return sums / np.maximum(weights, 1e-6)


def splitmix(seed):
    """The 64-bit numbers of SplitMix64."""
    mask = 2**64 - 1
    while True:
        z = seed = (seed + 0x9E3779B97F4A7C15) & mask
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & mask
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & mask
        yield z ^ (z >> 31)


def seed_of(name, seed=0):
    """The seed that a run gives to the photograph of this name."""
    state = next(splitmix(seed))
    for byte in name.encode():
        state = next(splitmix(state ^ byte))
    return state


def smoothstep(t):
    t = np.clip(t, 0, 1)
    return t * t * (3 - 2 * t)


def uneven_light(image, disc, _seed, exposure, slope_x, slope_y):
    gain = (2 ** (exposure + slope_x * disc.u + slope_y * disc.v)) ** (1 / GAMMA)
    return np.minimum(image * np.where(gain < 1, gain, 1 + disc.cover * (gain - 1)), 1)


def glare(image, disc, _seed, glare, reach, direction):
    depth, angle = 2 * reach, np.radians(direction)
    beyond = (np.hypot(disc.u + depth * np.cos(angle), disc.v - depth * np.sin(angle)) - 1) / depth
    return disc.paint(image, image + glare * np.clip(beyond, 0, 1) ** 2 * np.array([1, 1, 0.75]))


def small_pupil(image, disc, _seed, shadow, width, offset_x, offset_y):
    squared = (disc.u / 2 - offset_x) ** 2 + (disc.v / 2 - offset_y) ** 2
    return disc.paint(image, image * (1 - shadow * 0.5 ** (squared / (width / 2) ** 2)))


def haze(image, disc, _seed, veil, yellowing):
    mean = (image * disc.cover).sum((0, 1)) / disc.cover.sum()
    scattered = 0.75 * mean + 0.25 * mean.max()
    tint = (1 - yellowing) ** np.array([0, 0.25, 1])
    return disc.paint(image, tint * ((1 - veil) * disc.blur(image, 0.4 * veil) + veil * scattered))


def defocus(image, disc, _seed, blur):
    return disc.paint(image, disc.blur(image, blur))


def dust(image, disc, seed, opacity, speck):
    draws = ((bits >> 11) / 2**53 for bits in splitmix(seed))
    changed = image
    for number in range(12):
        distance, angle, scale = 0.9 * np.sqrt(next(draws)), 2 * np.pi * next(draws), 0.5 + next(draws)
        away = np.hypot(disc.u - distance * np.cos(angle), disc.v - distance * np.sin(angle))
        share = disc.cover * opacity * smoothstep(2 * (1 - away / (speck / 100 * scale)))
        changed = changed + share * ((0 if number % 3 == 2 else 1) - changed)
    return changed


def noise(image, disc, seed, read_noise, shot_noise):
    grain = max(1, round(disc.diameter / 512))
    height, width = image.shape[:2]
    y, x, channel = np.mgrid[:height, :width, :3].astype(np.uint32)
    bits = 3 * (y // grain * width + x // grain) + channel + np.uint32(next(splitmix(seed)) % 2**32)
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B), (16, 1)):
        bits = (bits ^ (bits >> shift)) * np.uint32(factor)
    total = np.ascontiguousarray(bits)[..., None].view(np.uint8).sum(-1, dtype=float)
    standard = (total - 4 * 127.5) / np.sqrt(4 * (256**2 - 1) / 12)
    deviation = np.sqrt(read_noise**2 + shot_noise**2 * image) * disc.diameter / (512 * grain)
    return disc.paint(image, image + deviation * standard)


def jpeg(image, _disc, _seed, quality):
    file = io.BytesIO()
    Image.fromarray(np.round(255 * image).astype(np.uint8)).save(file, "JPEG", quality=round(quality), subsampling=2)
    return np.asarray(Image.open(file)) / 255


def camera_colour(image, disc, _seed, red, blue, vividness, midtones):
    balanced = np.minimum((image**GAMMA * 2 ** np.array([red, 0, blue])) ** (1 / GAMMA), 1)
    toned = balanced + 4 * midtones * balanced * (1 - balanced)
    grey = toned @ LUMA[:, None]
    return disc.paint(image, grey + (1 + vividness) * (toned - grey))


def narrow_field(image, disc, _seed, narrowing, offset_x, offset_y):
    away = np.hypot(disc.u - 2 * offset_x, disc.v - 2 * offset_y)
    closed = smoothstep((away - (1 - narrowing)) / 0.02)
    return image * (1 - closed * min(1, (narrowing + 2 * np.hypot(offset_x, offset_y)) / 0.02))


FAULTS = {
    fault.__name__.replace("_", "-"): fault
    for fault in (uneven_light, glare, small_pupil, haze, defocus, dust, noise, jpeg, camera_colour, narrow_field)
}

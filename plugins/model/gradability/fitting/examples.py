"""Made-up examples for the fit: eyes as another camera would show them, spoiled eyes, and pictures of no eye.

Every picture is an array of SIDE x SIDE x 3 numbers in 0..1.
"""

import io
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from scipy import ndimage

Picture: TypeAlias = NDArray[Any]
Random: TypeAlias = np.random.Generator

SIDE = 224
X, Y = np.meshgrid(*[(np.arange(SIDE, dtype=np.float32) + 0.5) * 2 / SIDE - 1] * 2)
DISC = (np.hypot(X, Y) < 1)[..., None]


def to_image(picture: Picture) -> Image.Image:
    return Image.fromarray((np.clip(picture, 0, 1) * 255).round().astype(np.uint8))


def to_picture(image: Image.Image) -> Picture:
    return np.asarray(image.convert("RGB").resize((SIDE, SIDE), Image.Resampling.BILINEAR), np.float32) / 255


def blurred(picture: Picture, pixels: float) -> Picture:
    return np.asarray(ndimage.gaussian_filter(picture, (pixels, pixels, 0)))


def from_another_camera(eye: Picture, random: Random) -> Picture:
    """The same eye in other colours, in another frame and with another compression. A grader would read it as well."""
    gains = random.uniform([0.9, 0.65, 0.15], [1.3, 1.15, 1.3]) * random.uniform(0.6, 1.15)
    picture = (eye * gains)[:, :: random.choice([-1, 1])]
    frame = random.uniform()
    if frame < 0.4:
        picture = picture * (abs(Y) < random.uniform(0.7, 0.95))[..., None]
    elif frame < 0.5:
        cut = random.integers(8, 30)
        picture = to_picture(to_image(picture[cut:-cut, cut:-cut]))
    stored = io.BytesIO()
    picture = blurred(picture, random.uniform(0, 0.55)) + random.normal(0, random.uniform(0, 0.006), eye.shape)
    to_image(picture).save(stored, "JPEG", quality=int(random.integers(75, 100)))
    return to_picture(Image.open(stored))


def with_bright_marks(eye: Picture, random: Random) -> Picture:
    """The eye with streaks and specks, as from the sheen of a young retina, exudates or laser scars."""

    def noise(pixels: float) -> Picture:
        plane = blurred(random.normal(size=(SIDE, SIDE, 1)), pixels)
        return np.asarray(plane / plane.std())

    streaks = np.exp(-((noise(random.uniform(5, 14)) / random.uniform(0.1, 0.5)) ** 2))
    marks = streaks * np.clip(noise(8) + 0.3, 0, 1) * np.clip(1 + 0.5 * noise(0.8), 0, 2)
    colour = random.uniform([0.4, 0.9, 0.3], [1, 1.1, 1]) * random.uniform(0.05, 0.25)
    return to_picture(to_image(eye * random.uniform(0.55, 1) + marks * colour * (eye[..., :1] > 0.06)))


def spoiled(eye: Picture, reason: str, random: Random) -> Picture:
    """The eye with a fault that no grader would accept."""
    angle = random.uniform(0, 2 * np.pi)
    along = (X * np.cos(angle) + Y * np.sin(angle))[..., None]
    lit = eye.max(axis=2, keepdims=True) > 0.04
    either = random.uniform() < 0.5
    if reason == "dark" and either:
        picture = eye * random.uniform(0.02, 0.06) / eye[lit[..., 0]].mean()
    elif reason == "dark":
        x, y = random.uniform(-0.3, 0.3, 2)
        picture = eye * (1 - 0.97 * np.exp(-((np.hypot(X - x, Y - y) / random.uniform(0.6, 0.9)) ** 4)))[..., None]
    elif reason == "blurred":
        picture = blurred(eye, random.uniform(2, 7)) * (lit if either else 1)
        picture = picture + lit * random.normal(0, random.uniform(0, 0.015), eye.shape)
    elif reason == "glare" and either:
        picture = eye * random.uniform(0.85, 1.3) / eye[lit[..., 0], 1].mean()
    elif reason == "glare":
        veil = np.clip((along - random.uniform(-0.5, 0.1)) / 0.7, 0, 1) * lit
        picture = eye + veil * random.uniform([0.6, 0.7, 0.4], 1)
    else:
        picture = eye * np.clip((random.uniform(-0.3, 0.15) - along) / 0.08, 0, 1)
    return to_picture(to_image(picture))


def shapes(random: Random) -> Picture:
    """Overlapping ellipses of every size, whose statistics are close to those of everyday scenes."""
    base, spread = random.uniform(0.1, 0.9, 3), random.uniform(0.1, 0.6)
    image = Image.new("RGB", (SIDE, SIDE))
    draw = ImageDraw.Draw(image)
    for size in sorted(4 / random.uniform(0.015, 1, int(random.integers(30, 300))), reverse=True):
        centre, half = random.uniform(0, SIDE, 2), size * random.uniform(0.3, 1, 2)
        colour = np.clip(base * np.exp(spread * (random.normal() + random.normal(0, 0.3, 3))), 0, 1)
        draw.ellipse([*(centre - half), *(centre + half)], tuple(int(255 * each) for each in colour))
    return blurred(to_picture(image), random.uniform(0.3, 2))


def no_eye(everyday: list[Image.Image], random: Random) -> Picture:
    """A blank, noise, shapes or part of an everyday picture; at times in an eye's colours, or in a disc."""
    kind = random.uniform()
    picture = np.ones((SIDE, SIDE, 3)) * random.uniform(0, 1, random.choice([1, 3]))
    if kind < 0.12:
        picture = picture * (1 - random.uniform(0, 0.6) * random.choice([0 * X, X, X**2 + Y**2])[..., None])
    elif kind < 0.32:
        noise = blurred(random.normal(size=(SIDE, SIDE, random.choice([1, 3]))), random.choice([0, 0, 0.7, 1.5, 3]))
        picture = picture + noise / noise.std() * 10 ** random.uniform(-2, -0.4)
    elif kind < 0.45:
        picture = shapes(random)
    else:
        image = everyday[random.integers(len(everyday))]
        side = min(image.size) * random.uniform(0.25, 1)
        left, top = random.uniform(0, np.array(image.size) - side)
        picture = to_picture(image.crop((left, top, left + side, top + side)))
    if random.uniform() < 0.5:
        picture = picture / (picture.mean(axis=(0, 1)) + 0.02) * random.uniform([0.45, 0.12, 0], [0.85, 0.45, 0.25])
    frame = random.choice([DISC, abs(Y[..., None]) < 0.7, DISC | True], p=[0.35, 0.25, 0.4])
    return to_picture(to_image(picture * frame))

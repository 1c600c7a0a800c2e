"""The camera faults against their statements in NumPy, and their ranges against DeepDRiD's poor photographs."""

import numpy as np
import pytest
from peers.fault_measures import measures
from peers.faults import FAULTS, Disc, seed_of
from peers.program import ROOT, real, rows, run
from PIL import Image
from torchvision.io import decode_image

POINTS = {
    "uneven-light": {"exposure": -0.7, "slope_x": 1.5, "slope_y": -0.6},
    "glare": {"glare": 0.8, "reach": 0.25, "direction": 130},
    "small-pupil": {"shadow": 0.8, "width": 0.35, "offset_x": 0.2, "offset_y": -0.05},
    "haze": {"veil": 0.6, "yellowing": 0.3},
    "defocus": {"blur": 0.5},
    "dust": {"opacity": 0.4, "speck": 6},
    "noise": {"read_noise": 0.03, "shot_noise": 0.06},
    "jpeg": {"quality": 30},
    "camera-colour": {"red": 0.5, "blue": -1, "vividness": -0.2, "midtones": 0.07},
    "narrow-field": {"narrowing": 0.3, "offset_x": -0.08, "offset_y": 0.03},
}
DEEPDRID = real("data/deepdrid")


def perturbed(path, fault, at, out):
    """The images that `perturb` writes for the photographs under a path."""
    point = ", ".join(f"{name} = {value}" for name, value in at.items())
    config = f'task = {{type = "perturb", at = {{{point}}}}}\nperturbation = {{type = "{fault}", strength = 1}}'
    run(config, out, f"data.path={path}")
    return [decode_image(file).numpy().transpose(1, 2, 0) / 65535 for file in sorted(out.glob("images/*.png"))]


def retina(height, width):
    """The middle of a real photograph, which is lit to its corners."""
    photograph = Image.open(ROOT / "configs/quickstart/images/normal/retina.jpg")
    box = np.outer([0.2, 0.8], photograph.size).ravel()
    return np.asarray(photograph.resize((width, height), box=tuple(box))) / 255


def difference(image, disc, fault, folder):
    pixels = np.round(255 * image).astype(np.uint8)
    Image.fromarray(pixels).save(folder / "eye.png")
    (ours,) = perturbed(folder / "eye.png", fault, POINTS[fault], folder / "run")
    expected = FAULTS[fault](pixels / 255, disc, seed_of("eye.png"), **POINTS[fault])
    assert np.abs(expected - pixels / 255).max() > 0.03
    return np.abs(ours - expected)


@pytest.mark.parametrize(("fault", "width"), [*((fault, 331) for fault in FAULTS), ("noise", 900)])
def test_a_fault_matches_numpy_where_the_frame_is_all_disc(fault, width, tmp_path):
    image = retina(250, width)
    disc = Disc.at(image.shape, 125, width / 2, width / 2, surrounded=False)
    assert difference(image, disc, fault, tmp_path).max() < 1e-4


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_matches_numpy_on_a_disc_that_it_must_find(fault, tmp_path):
    """The disc is off centre, and cut off at the top. Fovea finds its rim to a fraction of a pixel."""
    place = (300, 480), 150, 220
    image = retina(*place[0]) * Disc.at(*place, 160.5).cover
    disc = Disc.at(*place, 160)
    apart = difference(image, disc, fault, tmp_path)
    assert apart.mean() < 5e-4
    assert np.quantile(apart, 0.98) < 3e-3


# The point of strength 1, the measure that it moves, and the side on which that measure is bad.
SEVEREST = [
    ("uneven-light", {"exposure": -2.5}, "exposure", -1),
    ("uneven-light", {"slope_x": 2, "slope_y": 2}, "slope", 1),
    ("glare", {"glare": 1}, "rim", 1),
    ("small-pupil", {"shadow": 0.9}, "shadow", 1),
    ("haze", {"veil": 0.7, "yellowing": 0}, "contrast", -1),
    ("defocus", {"blur": 0.6}, "sharpness", -1),
    ("camera-colour", {"red": 0.8}, "red", 1),
    ("camera-colour", {"blue": -1.6}, "blue", -1),
]


@pytest.mark.skipif(DEEPDRID is None, reason="FOVEA_DATA does not hold data/deepdrid")
def test_strength_1_makes_a_good_photograph_as_bad_as_the_worst_of_the_ungradable(tmp_path):
    """With -s, it prints the table of docs/camera.md."""
    table = [row for row in rows(DEEPDRID / "labels.csv") if row["frame"] != "white"]

    def sample(count, **labels):
        names = [row["image"] for row in table if labels.items() <= row.items()]
        for name in np.random.default_rng(0).choice(names, count, replace=False):
            yield Image.open(DEEPDRID / "images" / name).resize((256, 256), Image.BICUBIC)

    (tmp_path / "good").mkdir()
    for number, image in enumerate(sample(20, quality="1", clarity="10", artifact="0")):
        image.save(tmp_path / f"good/{number}.png")
    poor = [measures(np.asarray(image, np.float32) / 255) for image in sample(300, quality="0")]
    for fault, at, measure, side in SEVEREST:
        severest = np.median(
            [measures(image)[measure] for image in perturbed(tmp_path / "good", fault, at, tmp_path / "run")]
        )
        worse = np.mean([side * each[measure] > side * severest for each in poor])
        print(f"| {fault} | {measure} | {worse:.0%} |")
        assert 0 < worse < 0.12

"""Live segmenters and measurements."""

from pathlib import Path

import fovea
import numpy as np
import pytest
import torch
from peers import pages
from PIL import Image


@pytest.fixture
def eyes():
    """A grey eye off the centre of a wide frame, with a white patch that the mask marks."""
    y, x = np.ogrid[:240, :360]
    image = (np.hypot(y - 120, x - 200) < 110) * np.uint8(80)
    image[50:90, 150:230] = 255
    for folder, pixels in (("images", image), ("masks", (image == 255) * np.uint8(255))):
        Path(folder).mkdir()
        Image.fromarray(pixels).save(f"{folder}/a.png")
    return {"data": {"path": "images", "masks": "masks"}}


def follows(images):
    return 10 * images[:, :1] - 6.5


def cropped_to_the_eye(photograph):
    eye = photograph.crop(photograph.point(lambda level: level > 20).getbbox())
    return np.asarray(eye.resize((128, 128), Image.BILINEAR), np.float32) / 255


def dice_of(config, net, **keys):
    model = fovea.Model(net, output="mask", **(keys or {"size": 128, "fit": "stretch"}))
    return fovea.run(config, {"task.type": "evaluate", "model": model}, out="run", fresh=True, quiet=True).summary[
        "dice"
    ]


def test_every_layout_gives_the_same_mask(eyes):
    expected = dice_of(eyes, follows)
    assert expected > 0.97
    assert dice_of(eyes, lambda images: follows(images)[:, 0]) == expected
    assert dice_of(eyes, lambda images: {"out": follows(images), "grade": images.mean((2, 3))}) == expected
    assert dice_of(eyes, lambda images: np.stack([0 * images[:, 0], follows(images)[:, 0]], -1)) == expected
    with pytest.raises(fovea.InputError, match="resize a smaller one"):
        dice_of(eyes, lambda images: follows(images)[..., ::4, ::4])


def test_a_mask_is_put_back_through_the_users_own_crop(eyes):
    assert dice_of(eyes, follows, preprocess=cropped_to_the_eye, layout="nchw") > 0.97
    model = fovea.Model(follows, output="mask", preprocess=cropped_to_the_eye, layout="nchw")
    search = {"task.type": "robustness", "decision.min_dice": 0.9, "optimizer.max_queries": 20, "task.maps": 0}
    search |= {"model": model, "perturbation": {"type": "geometric", "stage": "camera"}}
    assert fovea.run(eyes, search, out="search", quiet=True).images.lowest_dice[0] > 0.9


def test_a_function_that_moves_the_picture_must_say_so(eyes):
    def slide(image, right):
        columns = np.arange(image.shape[1])
        return np.apply_along_axis(lambda row: np.interp(columns - right, columns, row, left=0), 1, image)

    def search(**keys):
        model = fovea.Model(follows, output="mask", size=128, fit="stretch")
        config = {"task.type": "robustness", "decision.min_dice": 0.9, "optimizer.max_queries": 20, "model": model}
        perturbation = fovea.Perturbation(slide, {"right": (0, 20)}, **keys)
        return fovea.run(eyes, config | {"perturbation": perturbation}, out="run", fresh=True, quiet=True)

    with pytest.raises(fovea.InputError, match="moves = true"):
        search()
    assert search(moves=True).images.lowest_dice[0] > 0.9


def test_the_manuals_vessel_density_runs(eyes):
    names = {"fovea": fovea, "torch": torch, "unet": follows}
    exec(pages.blocks("masks.md", "python")[0], names)
    assert names["run"].images.score[0] == pytest.approx(100 * 40 * 80 / (np.pi * 110**2), rel=0.03)

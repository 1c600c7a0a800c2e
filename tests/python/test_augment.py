"""fovea.Augment, against Pillow, the task `perturb`, and the laws of its draws."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import fovea
import numpy as np
import pytest
import torch
from PIL import Image

GREY = np.full((8, 8, 3), 0.5, np.float32)
NOISE = np.random.default_rng(0).integers(256, size=(60, 90, 3), dtype=np.uint8)


def shift(image, by):
    return image + by


def brightening(**keys):
    table = {"type": "illumination", "brightness": [0.5, 1.5], "contrast": 1}
    return fovea.Augment([table], size=8, fit="stretch", **keys)


def children():
    return {pid for file in Path("/proc/self/task").glob("*/children") for pid in file.read_text().split()}


@pytest.mark.parametrize("interpolation", ["bilinear", "bicubic"])
def test_the_fit_alone_is_pillows(interpolation):
    fitted = fovea.Augment([], size=(20, 32), fit="stretch", interpolation=interpolation)(NOISE)
    expected = Image.fromarray(NOISE).resize((32, 20), Image.Resampling[interpolation.upper()])
    assert fitted.dtype == np.float32
    np.testing.assert_allclose(fitted, np.asarray(expected) / 255, atol=1e-6)


def test_faults_at_the_camera_and_at_the_model_give_what_perturb_writes(photos):
    photograph = Image.open(min(photos.glob("*/*.png"))).resize((750, 600))
    photograph.save("eye.png")
    steps = [
        {"type": "illumination", "brightness": 1.2, "contrast": 0.8, "stage": "camera"},
        {"type": fovea.Perturbation(shift, {"by": -0.05}, stage="model")},
    ]
    model = fovea.Model(lambda batch: batch.mean(axis=(2, 3)), size=48, fit="fundus", output="logits")
    config = {"task.type": "perturb", "data.path": "eye.png", "model": model}
    run = fovea.run(config, {"perturbation": {"type": "chain", "steps": steps}}, quiet=True)
    written = cv2.imread(str(run.directory / run.images.file[0]), cv2.IMREAD_UNCHANGED)[..., ::-1] / 65535
    np.testing.assert_allclose(fovea.Augment(steps, size=48, fit="fundus")(photograph), written, atol=1e-5)


def test_every_form_of_a_photograph_gives_the_same():
    augment = fovea.Augment([], size=(60, 90), fit="stretch")
    rgba = np.dstack([NOISE, NOISE[..., 0]])
    turned = Image.fromarray(np.rot90(NOISE))
    turned.getexif()[0x0112] = 6
    words = NOISE.astype(np.uint16) * 257
    strided = NOISE[..., ::-1].copy()[..., ::-1]
    for form in (NOISE / 255, words, words.astype(">u2"), strided, rgba, Image.fromarray(rgba), turned):
        np.testing.assert_allclose(augment(form), NOISE / 255, atol=1e-6)
    grey = NOISE[..., 0]
    for form in (grey, grey[..., None], Image.fromarray(grey).convert("P"), Image.fromarray(words[..., 0])):
        np.testing.assert_allclose(augment(form), np.dstack([grey] * 3) / 255, atol=1e-6)


def test_draws_are_uniform_and_follow_the_probability():
    brighter = fovea.Perturbation(shift, {"by": (0.1, 0.3)}, probability=0.25)
    augment = fovea.Augment([brighter], size=8, fit="stretch", seed=0)
    shifts = np.array([augment(GREY).mean() - 0.5 for _ in range(1000)])
    applied = shifts[shifts > 1e-4]
    assert len(applied) == pytest.approx(250, abs=45)
    assert np.quantile(applied, [0, 0.25, 0.5, 0.75, 1]) == pytest.approx([0.1, 0.15, 0.2, 0.25, 0.3], abs=0.02)


def test_a_seed_repeats_the_draws():
    def draws(**keys):
        augment = brightening(**keys)
        return [augment(GREY).mean() for _ in range(3)]

    assert draws(seed=1) == draws(seed=1) != draws(seed=2)
    assert draws() != draws()


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_workers_and_epochs_differ_and_a_seed_repeats_them(start):
    def epochs():
        augment = brightening(seed=3)
        own = [augment(GREY).mean()]
        loader = torch.utils.data.DataLoader(
            [GREY] * 4, None, num_workers=2, collate_fn=augment, multiprocessing_context=start
        )
        return own + [picture.mean() for _ in range(2) for picture in loader] + [augment(GREY).mean()]

    first = epochs()
    assert len(set(first)) == 10
    if start == "fork":  # a spawned worker takes seconds to import torch
        assert epochs() == first


def test_threads_share_it_and_it_leaves_no_process():
    before = children()
    augment = pickle.loads(pickle.dumps(fovea.Augment([], size=8, fit="stretch")))
    levels = np.arange(200, dtype=np.uint8)
    with ThreadPoolExecutor(3) as pool:
        means = list(pool.map(lambda level, fit=augment: fit(np.full((40, 40, 3), level)).mean(), levels))
    np.testing.assert_allclose(means, levels / 255, atol=1e-6)
    assert augment(GREY).mean() == 0.5
    del augment
    assert children() <= before


def test_it_goes_on_after_its_process_was_killed():
    before = children()
    augment = fovea.Augment([], size=8, fit="stretch")
    (child,) = children() - before
    os.kill(int(child), 9)
    with pytest.raises(fovea.Error, match="SIGKILL"):
        augment(GREY)
    assert augment(GREY).mean() == 0.5


@pytest.mark.parametrize(
    ("tables", "keys", "words"),
    [
        ([{"type": "hase"}], {}, 'did you mean "haze"'),
        ([{"type": "haze", "strenght": 1}], {}, 'did you mean "strength"'),
        ([{"type": "haze", "probability": 2}], {}, "probability"),
        ({"type": "haze"}, {}, "list of tables"),
        ([], {"fit": "disc"}, "use stretch, center-crop or fundus"),
        ([], {"size": 0}, "the size is 0"),
        ([], {"seed": -1}, "the seed is -1"),
    ],
)
def test_a_bad_config_is_refused_at_once(tables, keys, words):
    with pytest.raises(fovea.InputError, match=words):
        fovea.Augment(tables, **{"size": 8} | keys)


def test_a_bad_photograph_is_refused():
    augment = brightening()
    for photograph, words in [
        ("eye.png", "is a str"),
        (torch.zeros(3, 8, 8), r"shape \(3, 8, 8\)"),
        (NOISE[:0], "shape"),
        (NOISE.astype(np.float32), "from 0 to 255"),
        (GREY * np.nan, "nan"),
        (NOISE.astype(np.int64), "holds int64"),
    ]:
        with pytest.raises(fovea.InputError, match=words):
            augment(photograph)

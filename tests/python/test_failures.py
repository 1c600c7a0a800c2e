"""Run.failures, against arithmetic and the model's own answers."""

import pickle
import shutil

import fovea
import numpy as np
import pytest
from cases import brightness, config, grey_model
from PIL import Image


def shift(image, by):
    return image + by


def broken_rows(run):
    return run.images[run.images.verdict == "broken"]


@pytest.fixture
def run(greys):
    perturbation = {"type": "illumination", "brightness": [0.7, 1.3], "contrast": 1}
    return fovea.run(config("robustness", greys, grey_model(), perturbation=perturbation), quiet=True)


def test_each_break_has_its_parameters_and_the_pixels_that_broke_the_model(run):
    cases = list(fovea.open(run).failures())
    assert [(case.image, case.label) for case in cases] == [("dark/102.png", "dark"), ("light/153.png", "light")]
    for case, level in zip(cases, (0.4, 0.6), strict=True):
        assert (case.pixels.shape, case.pixels.dtype) == ((8, 8, 3), np.float32)
        np.testing.assert_allclose(case.pixels, level * case.parameters["brightness"], atol=1e-6)
        assert ["dark", "light"][brightness(case.pixels[None]).argmax()] != case.label


@pytest.mark.parametrize(
    "keys",
    [
        {"size": 32, "fit": "fundus", "filter": [{"type": "gaussian-blur", "sigma": 1}]},
        {"preprocess": lambda photograph: np.asarray(Image.fromarray(np.asarray(photograph)).resize((32, 32))) / 255},
    ],
)
def test_the_pixels_are_those_that_the_model_was_given(photos, keys):
    seen, clean = set(), set()

    def net(batch):
        """Any image but a clean one is called "b"."""
        images = [image.tobytes() for image in batch]
        seen.update(images)
        return np.array([[1.0, -1.0] if image in clean else [-1.0, 1.0] for image in images])

    shutil.copytree(photos / "dr", "eyes")
    model = fovea.Model(net, classes=["a", "b"], output="logits", layout="nhwc", version="1", **keys)
    fovea.run(config("predict", "eyes", model), quiet=True)
    clean |= seen
    faults = [{"type": "dust", "strength": [0.5, 1]}, fovea.Perturbation(shift, {"by": (0.1, 0.2)})]
    run = fovea.run(config("robustness", "eyes", model, perturbation=faults), quiet=True)

    cases, rows = list(run.failures()), broken_rows(run)
    assert {case.perturbation for case in cases} == {"dust", "shift"}
    assert [(case.image, case.perturbation) for case in cases] == list(zip(rows.image, rows.perturbation, strict=True))
    assert all(case.label is None and case.pixels.tobytes() in seen - clean for case in cases)

    stored = pickle.loads(pickle.dumps(run))
    with pytest.raises(fovea.InputError, match="using="):
        next(stored.failures())
    assert len(list(stored.failures(using=[model, faults[1]]))) == len(cases)


def test_moved_photographs_are_found_and_changed_ones_refused(run, greys):
    moved = greys.rename("moved")
    with pytest.raises(fovea.InputError, match="if they have moved"):
        next(run.failures())
    assert len(list(run.failures(data={"path": moved}))) == 2
    shutil.copy(moved / "dark/051.png", moved / "dark/102.png")
    with pytest.raises(fovea.InputError, match=r"dark/102\.png has changed"):
        next(run.failures(data={"path": moved}))


def test_another_task_has_no_failures(greys):
    with pytest.raises(fovea.InputError, match='a run of "predict"'):
        fovea.run(config("predict", greys, grey_model()), quiet=True).failures()

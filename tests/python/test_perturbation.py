import os
from pathlib import Path

import fovea
import numpy as np
import pytest
from cases import config, grey_model
from fovea._engine import Engine, program
from PIL import Image


def shift(image, by):
    return image + by


SHIFT = fovea.Perturbation(shift, {"by": {"range": (-1, 1), "neutral": 0, "unit": "of white"}})


def test_a_strength_scales_the_box(greys):
    sweep = {"type": SHIFT, "strength": [0.05, 0.2]}
    run = fovea.run(
        config("robustness", greys, grey_model(), perturbation=sweep),
        {"task.stop": "budget", "optimizer.max_queries": 40},
    )
    worst = run.images.pivot(index="image", columns="strength", values="worst_margin")
    assert set(run.images.perturbation) == {"shift"}
    assert worst[0.05].tolist() == pytest.approx([2.5, 0.5, 0.5, 2.5], abs=0.03)
    assert worst[0.2].tolist() == pytest.approx([1, -1, -1, 1], abs=0.1)


def test_it_is_applied_to_rows_columns_and_rgb_and_then_clipped():
    pixels = np.random.default_rng(0).integers(0, 256, (6, 10, 3), dtype=np.uint8)
    Image.fromarray(pixels).save("noise.png")
    gains = np.linspace(0, 1, 10)[:, None] * [1, 2, 3]
    ramp = fovea.Perturbation(lambda image, gain: image * gain * gains, {"gain": (0, 2)})
    run = fovea.run({"task": {"type": "perturb", "at": {"gain": 0.7}}, "data.path": "noise.png", "perturbation": ramp})
    written = np.asarray(Image.open(run.directory / "images/noise.png").convert("RGB"))
    assert np.abs(written - np.clip(pixels * 0.7 * gains, 0, 255)).max() <= 1


def test_noise_needs_a_seed_and_is_then_the_same_in_each_run(greys):
    def unseeded(image, sigma):
        return image + np.random.normal(0, sigma, image.shape)

    def seeded(image, sigma, seed):
        return image + np.random.default_rng(seed).normal(0, sigma, image.shape)

    def margins(function, out):
        noise = fovea.Perturbation(function, {"sigma": (0, 0.1)})
        return fovea.run(config("robustness", greys, grey_model(), perturbation=noise), out=out).images.worst_margin

    with pytest.raises(fovea.InputError, match="seed"):
        margins(unseeded, "a")
    assert margins(seeded, "a").tolist() == margins(seeded, "b").tolist()


def test_a_run_does_not_resume_under_another_function(greys):
    fovea.run(config("robustness", greys, grey_model(), perturbation=fovea.Perturbation(shift, {"by": (0, 0.1)})))
    changed = fovea.Perturbation(lambda image, by: image - by, {"by": (0, 0.1)}, name="shift")
    with pytest.raises(fovea.InputError, match="another config"):
        fovea.run(config("robustness", greys, grey_model(), perturbation=changed))


def test_it_keeps_the_contract_of_a_perturbation():
    library = program().parent.parent / "lib/fovea/plugins/perturbation-python.so"
    keys = ["object=shift", "strength=0.2", 'box=[{name = "by", range = [-1, 1], neutral = 0}]']
    assert "0 failed" in Engine({"shift": SHIFT}).run(["plugin", "test", str(library), *keys]).printed


def test_bad_boxes_and_results_are_refused(greys):
    with pytest.raises(fovea.InputError, match="no range"):
        fovea.Perturbation(shift, {"by": "wide"})
    with pytest.raises(fovea.InputError, match="does not suit its box"):
        fovea.Perturbation(shift, {"bye": (0, 1)})
    for function in (lambda image: image[..., 0], lambda image: (255 * image).astype(np.uint8)):
        with pytest.raises(fovea.InputError, match=r"must return floats in 0\.\.1"):
            fovea.check(config("robustness", greys, grey_model(), perturbation=fovea.Perturbation(function)))


@pytest.mark.skipif("FOVEA_WHOLE_ENGINE" not in os.environ, reason="training needs an engine with LibTorch")
def test_it_augments_a_training(monkeypatch):
    monkeypatch.setenv("FOVEA_ENGINE", os.environ["FOVEA_WHOLE_ENGINE"])
    drawn = []

    def dim(image, gain):
        if image.shape[0] == 16:
            drawn.append(gain)
        return image * gain

    training = {"task": {"type": "train", "epochs": 2}, "data": {"type": "phantom", "count": 24, "size": 16}}
    training |= {"model": {"type": "ganomaly", "size": 16, "width": 2, "latent": 2}, "decision.healthy": "normal"}
    run = fovea.run(training, {"augmentation": [fovea.Perturbation(dim, {"gain": (0.5, 0.8)})]})
    assert Path(run, "model/config.json").exists()
    assert len(set(drawn)) > 10
    assert 0.5 <= min(drawn) < max(drawn) <= 0.8

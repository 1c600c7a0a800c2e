"""A live object is known by what it does: a change is noticed, and rounding is not taken for one."""

import copy
import hashlib
import re
from pathlib import Path

import fovea
import numpy as np
import pytest
import torch
from cases import brightness, config, grey_model, small_network


class Tempered(torch.nn.Module):
    def __init__(self, net, temperature):
        super().__init__()
        self.net, self.temperature = net, temperature

    def forward(self, images):
        return self.net(images) / self.temperature


def live(net, **keys):
    return fovea.Model(net, classes=["dark", "light"], size=8, **keys)


def frozen(net):
    if not hasattr(torch.jit, "freeze"):
        pytest.skip("this PyTorch no longer freezes scripts")
    return torch.jit.freeze(torch.jit.trace(net, torch.zeros(1, 3, 8, 8)))


def hash_of(greys, model):
    return fovea.run(config("predict", greys, model), fresh=True).summary["hashes"]["weights"]


CHANGES = {
    "a scale": lambda net: (Tempered(net, 1).eval(), Tempered(net, 1.05).eval()),
    "a frozen script": lambda net: (frozen(net), frozen(small_network().eval())),
    "a closure": lambda _: [lambda batch, cut=cut: brightness(batch - cut) for cut in (0, 0.01)],
    "what only an eye shows": lambda _: [lambda batch, low=low: brightness(batch.clip(low)) for low in (0, 0.09)],
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_model_that_answers_otherwise_is_another_model(greys, change):
    first, second = (live(net) for net in CHANGES[change](small_network().eval()))
    assert hash_of(greys, second) != hash_of(greys, first)
    with pytest.raises(fovea.InputError, match="changed"):
        fovea.run(config("predict", greys, second))


def test_autocast_around_the_call_changes_it(greys):
    model = live(small_network().eval())
    plain = hash_of(greys, model)
    with torch.autocast("cpu", torch.bfloat16):
        assert hash_of(greys, model) != plain


def test_threads_batches_and_copies_do_not_change_it(greys):
    net = small_network().eval()
    first = hash_of(greys, live(net))
    threads = torch.get_num_threads()
    torch.set_num_threads(threads + 2)
    try:
        again = fovea.run(config("predict", greys, live(copy.deepcopy(net))), {"task.batch_size": 1}, fresh=True)
    finally:
        torch.set_num_threads(threads)
    assert again.summary["hashes"]["weights"] == first


def test_a_module_keeps_the_digest_that_release_0_1_knew_it_by(greys):
    net = torch.nn.Sequential(torch.nn.AdaptiveAvgPool2d(1), torch.nn.Flatten(), torch.nn.Linear(3, 2, bias=False))
    digest = hashlib.sha256(b"2.weight torch.float32 (2, 3)" + net[2].weight.detach().numpy().tobytes()).hexdigest()
    assert hash_of(greys, live(net.eval())).startswith(digest + "/")


def calibrated(model, **keys):
    """Fits a calibrator the first time, and applies it to `model`."""
    common = {"data": {"type": "phantom", "count": 40, "size": 16}, "decision.healthy": "normal"}
    common["model"] = fovea.Model(model, classes=["normal", "dr"], size=16, **keys)
    if not Path("fit").exists():
        fovea.run({"task.type": "calibrate", "calibrator.type": "platt"} | common, out="fit")
    return fovea.run({"task.type": "evaluate", "calibrator.fitted": "fit/calibrator.json"} | common, fresh=True)


def test_a_calibrator_allows_for_rounding_and_wrappers_but_for_no_other_change():
    net = Tempered(small_network(), 1).eval()
    calibrated(net)
    net.temperature = 1.0001
    assert calibrated(torch.nn.DataParallel(net)).passed
    with pytest.raises(fovea.InputError, match=r"other preprocessing \(mean\)"):
        calibrated(net, mean=0.5)
    net.temperature = 1.1
    with pytest.raises(fovea.InputError, match="other weights"):
        calibrated(net)


def test_a_function_around_a_training_module_is_refused_before_it_learns(greys):
    net = small_network()
    with pytest.raises(fovea.InputError, match=r"(?s)BatchNorm2d in training mode.*\.eval\(\)"):
        fovea.check(config("predict", greys, live(lambda batch: net(torch.from_numpy(batch)))))
    assert net[1].num_batches_tracked == 0
    assert not net[1].running_mean.any()


def test_an_observer_within_a_module_is_left_as_it_was(greys):
    observer = torch.ao.quantization.MinMaxObserver()
    fovea.run(config("predict", greys, live(torch.nn.Sequential(observer, small_network()).eval())))
    assert observer.max_val == -np.inf


def search(greys, function, box, **keys):
    perturbation = fovea.Perturbation(function, box, name="light")
    short = {"optimizer.max_queries": 5, "task.pictures": 0, "task.maps": 0}
    return fovea.run(config("robustness", greys, grey_model(), perturbation=perturbation), short, **keys)


def masked(level):
    mask = np.full((8, 8, 1), level)
    return lambda image, a, b: image * (1 - a * mask)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (lambda image, a, b: image * a + b / 2, lambda image, a, b: image * b + a / 2),
        (lambda image, a, b: image * a, lambda image, a, b: np.maximum(image, 0.09) * a),
        (masked(0.2), masked(0.3)),
    ],
    ids=["off the diagonal", "in the dark", "a mask of the model's size"],
)
def test_a_perturbation_that_acts_otherwise_is_another_one(greys, first, second):
    box = {"a": (0, 1), "b": (0, 1)}
    search(greys, first, box)
    assert search(greys, first, box).passed
    with pytest.raises(fovea.InputError, match="another config"):
        search(greys, second, box)


def test_a_perturbation_resumes_under_other_rounding(greys):
    first = search(greys, lambda image, gain: image * gain, {"gain": (0.5, 1)})
    again = search(greys, lambda image, gain: image * gain * (1 + 2e-5), {"gain": (0.5, 1)})
    assert again.images.equals(first.images)


def test_a_perturbation_resumes_the_run_of_release_0_1(greys):
    stored = Path(search(greys, lambda image, gain: image * gain, {"gain": (0.5, 1)}), "config.toml")
    text, removed = re.subn(r"behaviour = .*\n", "", stored.read_text())
    assert removed == 1
    stored.write_text(text)
    assert search(greys, lambda image, gain: image * gain, {"gain": (0.5, 1)}).passed
    with pytest.raises(fovea.InputError, match="another config"):
        search(greys, lambda image, gain: image * gain**2, {"gain": (0.5, 1)})

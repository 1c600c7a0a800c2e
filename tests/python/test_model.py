import copy
import warnings
from pathlib import Path

import fovea
import numpy as np
import pytest
import torch
from cases import CLASSES, MEAN, STD, brightness, config, grey_model, logits, small_network
from fovea._engine import Engine, program
from PIL import Image
from torchvision import transforms


def direct(net, photos, names):
    prepare = transforms.Compose([transforms.Resize((32, 32)), transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
    with torch.no_grad():
        return net(torch.stack([prepare(Image.open(photos / name)) for name in names])).numpy()


def live(net):
    return fovea.Model(net, classes=CLASSES, size=32, mean=MEAN, std=STD, fit="stretch")


@pytest.mark.parametrize("form", [lambda net: net, lambda net: copy.deepcopy(net).double(), torch.fx.symbolic_trace])
def test_a_module_gives_the_logits_of_a_direct_call(photos, form):
    net = small_network().eval()
    run = fovea.run(config("predict", photos, live(form(net))))
    assert logits(run) == pytest.approx(direct(net, photos, run.images.image), abs=1e-5)


def test_a_function_gets_the_verdicts_that_its_formula_gives(greys):
    shift = fovea.Perturbation(lambda image, by: image + by, {"by": (-0.2, 0.2)}, name="shift")
    images = fovea.run(config("robustness", greys, grey_model(), perturbation=shift)).images.set_index("image")
    assert images.clean_margin.tolist() == pytest.approx([3, 1, 1, 3], abs=1e-5)
    assert images.verdict.tolist() == ["robust", "broken", "broken", "robust"]


def test_a_function_may_take_channels_last_and_keep_its_batches(greys):
    batches = []

    def keeper(batch):
        batches.append(batch)
        return {"logits": torch.from_numpy(brightness(batch)), "features": None}

    fovea.run(config("predict", greys, grey_model(keeper, layout="nhwc", mean=(0, 0.1, 0.2))), {"task.batch_size": 2})
    assert {batch.shape[1:] for batch in batches} == {(8, 8, 3)}
    darkest = np.array([[0.2, 0.1, 0], [0.4, 0.3, 0.2]])
    assert any(batch[:, 0, 0] == pytest.approx(darkest, abs=1e-6) for batch in batches if len(batch) == 2)


def test_a_softmax_is_noticed(greys):
    def softmax(batch):
        return torch.from_numpy(brightness(batch)).softmax(1).numpy()

    run = fovea.run(config("predict", greys, fovea.Model(softmax, classes=["dark", "light"], size=8)))
    assert run.images.p_light.tolist() == pytest.approx(1 / (1 + np.exp([3, 1, -1, -3])), abs=1e-5)


def test_training_mode_is_noticed_and_the_module_is_left_as_it_was(photos):
    net = small_network()
    before = copy.deepcopy(net)
    with pytest.warns(fovea.FoveaWarning, match="training mode"):
        run = fovea.run(config("predict", photos, live(net)))
    assert all(part.training for part in net.modules())
    assert all(torch.equal(value, before.state_dict()[name]) for name, value in net.state_dict().items())
    assert logits(run) == pytest.approx(direct(before.eval(), photos, run.images.image), abs=1e-5)


@pytest.mark.filterwarnings("error:the module is in training mode")
def test_an_exported_module_has_no_mode(photos):
    net, example = small_network().eval(), (torch.zeros(2, 3, 32, 32),)
    exported = torch.export.export(net, example, dynamic_shapes=({0: torch.export.Dim("batch")},)).module()
    run = fovea.run(config("predict", photos, live(exported)))
    assert logits(run) == pytest.approx(direct(net, photos, run.images.image), abs=1e-5)


def test_a_run_resumes_under_the_same_weights_only(photos):
    net = small_network().eval()
    first = fovea.run(config("predict", photos, live(net)))
    again = fovea.run(config("predict", photos, live(copy.deepcopy(net))))
    assert again.summary["hashes"] == first.summary["hashes"]
    net[1].running_mean[0] += 1e-6
    with pytest.raises(fovea.InputError, match=r"(?s)weights have changed.*fresh=True"):
        fovea.run(config("predict", photos, live(net)))
    assert fovea.run(config("predict", photos, live(net)), fresh=True).summary["hashes"] != first.summary["hashes"]


def test_a_function_is_known_by_its_outputs_or_its_version(greys):
    for out, first, second in [
        ("a", grey_model(lambda batch: brightness(batch)), grey_model(lambda batch: 2 * brightness(batch))),
        ("b", grey_model(version="1"), grey_model(version="2")),
    ]:
        fovea.run(config("predict", greys, first), out=out)
        with pytest.raises(fovea.InputError, match="weights have changed"):
            fovea.run(config("predict", greys, second), out=out)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda batch: batch, r"shape \(3, 3, 8, 8\)"),
        (lambda batch: brightness(batch)[:1], "for 3 images"),
        (lambda batch: None, "gives array.None"),
        (lambda batch: {"a": 1, "b": 2}, "output_key="),
        (lambda batch: brightness(batch) * np.nan, "NaN"),
        (lambda batch: np.zeros((len(batch), 3)), "2 names, but the model has 3 outputs"),
    ],
)
def test_wrong_outputs_are_refused_before_any_work(greys, function, message):
    with pytest.raises(fovea.InputError, match=message):
        fovea.run(config("predict", greys, grey_model(function)))
    assert not Path("runs").exists()


def test_what_is_no_model_is_refused_with_advice(greys):
    with pytest.raises(fovea.InputError, match="weights"):
        fovea.Model("best.pth", size=8)
    with pytest.raises(fovea.InputError, match="size="):
        fovea.Model(brightness)
    with pytest.raises(fovea.InputError, match=r"model is of type Sequential.*\nwrap it in fovea.Model"):
        fovea.run(config("predict", greys, small_network()))
    with pytest.raises(fovea.InputError, match="offers no training"):
        fovea.run(config("train", greys, grey_model()))


def test_a_function_that_wants_a_tensor_is_told_what_it_got(greys):
    with pytest.raises(TypeError, match="A function gets a NumPy array"):
        fovea.check(config("predict", greys, grey_model(small_network().eval().forward)))


@pytest.mark.parametrize("preprocess", [None, lambda image: np.asarray(image.resize((32, 32)))])
def test_a_live_module_keeps_the_contract_of_a_model(preprocess):
    model = fovea.Model(small_network().eval(), size=32, mean=MEAN, std=STD, preprocess=preprocess)
    library = program().parent.parent / "lib/fovea/plugins/model-python.so"
    keys = ["object=net", "size=32", f"mean={list(MEAN)}", f'preprocess="{model._table()["preprocess"] or ""}"']
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fovea.FoveaWarning)
        printed = Engine({"net": model}).run(["plugin", "test", str(library), *keys]).printed
    assert "gradient" in printed
    assert ("`preprocess`" in printed) == (preprocess is not None)

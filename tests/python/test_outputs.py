"""Whatever a module returns, and however it is wrapped, the results are those of its logits."""

from collections import namedtuple
from types import SimpleNamespace

import fovea
import numpy as np
import pytest
import torch
from cases import brightness, config, grey_model, logits

Result = namedtuple("Result", "embedding scores")
LEVELS = torch.tensor([51, 102, 153, 204]) / 255
WEIGHTS = torch.tensor([[-4.0, 6, 1]])
EXPECTED = (LEVELS[:, None] * WEIGHTS - 1).numpy()


class Net(torch.nn.Module):
    def __init__(self, pack=lambda features, scores: scores):
        super().__init__()
        self.pack = pack

    def forward(self, images):
        return self.pack(images[:, 0, 0], images.mean((1, 2, 3))[:, None] * WEIGHTS - 1)


def predict(greys, net, **keys):
    return fovea.run(config("predict", greys, fovea.Model(net, **{"classes": ["a", "b", "c"], "size": 8} | keys)))


PACKS = {
    "tuple": lambda features, scores: (features, scores),
    "list": lambda features, scores: [features, None, scores],
    "dict": lambda features, scores: {"embedding": features, "out": scores, "label": scores.argmax(1)},
    "named tuple": Result,
    "record": lambda features, scores: SimpleNamespace(auxiliary=-scores, logits=scores),
    "nested": lambda features, scores: ([features, features[..., None] * features[:, None]], {"logits": scores}),
    "with its softmax": lambda features, scores: (scores, scores.softmax(1)),
}


@pytest.mark.parametrize("pack", PACKS)
def test_the_logits_are_found(greys, pack):
    assert logits(predict(greys, Net(PACKS[pack]).eval())) == pytest.approx(EXPECTED, abs=1e-5)


@pytest.mark.parametrize(
    ("pack", "keys"), [(PACKS["tuple"], {"classes": None}), (lambda _, scores: (scores.flip(1), scores), {})]
)
def test_an_open_choice_is_refused_until_it_is_made(greys, pack, keys):
    with pytest.raises(fovea.InputError, match=r"(?s)\[1\] of shape \(3, 3\).*output_key="):
        predict(greys, Net(pack).eval(), **keys)
    assert logits(predict(greys, Net(pack).eval(), output_key=1, **keys)) == pytest.approx(EXPECTED, abs=1e-5)


@pytest.mark.parametrize("listed", [list, np.ndarray.tolist])
def test_a_function_may_list_its_rows(greys, listed):
    run = fovea.run(config("predict", greys, grey_model(lambda batch: listed(brightness(batch)))))
    assert logits(run)[:, 1] == pytest.approx([-3, -1, 1, 3], abs=1e-5)


@pytest.mark.parametrize(
    "wrap",
    [torch.nn.DataParallel, torch.nn.Sequential, lambda net: lambda batch: net(torch.from_numpy(batch))],
    ids=["DataParallel", "a module", "a function"],
)
def test_a_wrapper_does_not_hide_that_transformers_says_multi_label(greys, wrap):
    net = Net().eval()
    net.config = SimpleNamespace(problem_type="multi_label_classification", num_labels=3)
    found = predict(greys, wrap(net)).images.filter(regex="^p_").to_numpy()
    assert found == pytest.approx(1 / (1 + np.exp(-EXPECTED)), abs=1e-5)


@pytest.mark.parametrize(
    "rounded",
    [lambda shares: shares.bfloat16(), lambda shares: torch.quantize_per_tensor(shares, 1 / 256, 0, torch.quint8)],
    ids=["bfloat16", "8 bits"],
)
def test_a_rounded_softmax_is_not_taken_as_logits(greys, rounded):
    found = predict(greys, Net(lambda _, scores: rounded(scores.softmax(1))).eval()).images.filter(regex="^p_")
    assert found.to_numpy() == pytest.approx(np.exp(EXPECTED) / np.exp(EXPECTED).sum(1, keepdims=True), abs=0.01)


def test_a_sigmoid_is_not_taken_as_logits(greys):
    net = Net(lambda _, scores: scores.half().sigmoid()).eval()
    with pytest.raises(fovea.InputError, match=r"(?s)sigmoid.*model\.problem"):
        predict(greys, net)
    found = predict(greys, net, problem="multi-label").images.filter(regex="^p_")
    assert found.to_numpy() == pytest.approx(1 / (1 + np.exp(-EXPECTED)), abs=0.002)

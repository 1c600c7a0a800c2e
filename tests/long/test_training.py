"""Training beside PyTorch and timm, from the same weights and the same batch."""

import json

import numpy as np
import pytest
import timm
import torch
from peers import program
from PIL import Image
from safetensors.torch import load_file, save_file
from torchvision.transforms.functional import to_tensor

CLASSES = ["a", "b", "c"]
SIZE = 64
VIT = {"img_size": SIZE, "depth": 2, "embed_dim": 128, "num_heads": 2}
NETWORKS = {
    "resnet18": {},
    "resnext50_32x4d": {"layers": (1, 2, 1, 1)},
    "vit_base_patch16_224": VIT,
    "deit3_base_patch16_224": VIT | {"global_pool": "avg", "init_values": 0.5},
}
STEP = f"""
    task = {{ type = "train", epochs = 1, split = [1, 0, 0], solver = "sgd", learning_rate = 1, class_weights.b = 3 }}
    data.path = "images"
    model = {{ classes = {json.dumps(CLASSES)}, size = {SIZE}, mean = 0.5, std = 0.25 }}
"""


@pytest.fixture
def batch(tmp_path):
    random, images = np.random.default_rng(0), []
    for index in range(6):
        coarse = Image.fromarray(random.integers(0, 256, (8, 8, 3), dtype=np.uint8))
        file = tmp_path / "images" / CLASSES[index // 2] / f"{index}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        coarse.resize((SIZE, SIZE), Image.BICUBIC).save(file)
        images.append(to_tensor(Image.open(file)))
    return (torch.stack(images) - 0.5) / 0.25, torch.arange(6) // 2


def network(name, **arguments):
    torch.manual_seed(0)
    model = timm.create_model(name, num_classes=len(CLASSES), **arguments)
    for parameter in model.parameters():  # timm starts some at zero, which would hide the layers before them
        parameter.data += 0.02 * torch.randn_like(parameter)
    return model


def check_step(model, batch, summary, after):
    """At a learning rate of 1, SGD's first step is the gradient."""
    loss = torch.nn.functional.cross_entropy(model.train()(batch[0]), batch[1], torch.tensor([1.0, 3, 1]))
    loss.backward()
    assert summary["epochs"][0]["losses"]["loss"] == pytest.approx(loss.item(), rel=1e-4)
    expected = torch.cat([parameter.grad.flatten() for parameter in model.parameters()])
    found = torch.cat([(parameter.data - after[name]).flatten() for name, parameter in model.named_parameters()])
    error = ((found - expected).norm() / expected.norm()).item()
    print(f"{type(model).__name__}: the gradient is off by {error:.1e} of its norm")
    assert error < 1e-3
    for name, buffer in model.named_buffers():
        if "running" in name:
            torch.testing.assert_close(after[name], buffer, rtol=1e-4, atol=1e-5)


def check_loads_in_timm(folder, batch):
    model = timm.create_model(f"local-dir:{folder / 'out/model'}", pretrained=True).eval()
    program.run('task.type = "predict"\ndata.path = "images"\nmodel.weights = "out/model"', folder / "predicted")
    found = [[float(row[f"logit_{name}"]) for name in CLASSES] for row in program.rows(folder / "predicted/images.csv")]
    torch.testing.assert_close(torch.tensor(found), model(batch[0]), rtol=1e-3, atol=1e-3)
    assert model.pretrained_cfg["label_names"] == CLASSES


@pytest.mark.parametrize("name", NETWORKS)
def test_a_step_is_pytorchs_and_the_result_loads_in_timm(name, batch, tmp_path):
    model = network(name, **NETWORKS[name])
    save_file(model.state_dict(), tmp_path / "start.safetensors")
    summary = program.run(STEP, tmp_path / "out", f"model.weights={tmp_path / 'start.safetensors'}")
    check_step(model, batch, summary, load_file(tmp_path / "out/model/model.safetensors"))
    check_loads_in_timm(tmp_path, batch)


@pytest.mark.parametrize(
    "keys", [["type=resnet", "depth=50", "width=8"], ["type=vit", "depth=2", "width=64", "patch=8", "pool=mean"]]
)
def test_a_new_network_loads_in_timm(keys, batch, tmp_path):
    program.run(STEP, tmp_path / "out", "task.learning_rate=0.1", *(f"model.{key}" for key in keys))
    check_loads_in_timm(tmp_path, batch)


def test_a_scripted_network_takes_pytorchs_step_and_a_new_head(batch, tmp_path):
    model = network("regnety_002")
    torch.jit.script(model).save(tmp_path / "start.pt")
    weights = f"model.weights={tmp_path / 'start.pt'}"
    summary = program.run(STEP, tmp_path / "out", weights)
    check_step(model, batch, summary, torch.jit.load(tmp_path / "out/model/model.pt").state_dict())

    unnamed = STEP.replace(f"classes = {json.dumps(CLASSES)}, ", "")
    program.run(unnamed, tmp_path / "out", weights, "data.label_map.c=a")
    assert torch.jit.load(tmp_path / "out/model/model.pt")(batch[0]).shape == (6, 2)


def test_a_pretrained_vit_b_learns_in_three_dozen_steps(tmp_path):
    fives = program.real("data/fives/train") or pytest.skip("it needs data/fives/train below FOVEA_DATA")
    keys = [f"data.path={fives}", "data.sample=144", "model.size=112", "task.split=[0.667, 0.333, 0]"]
    keys += ["task.epochs=3", "task.warmup=0.5", "task.batch_size=8", "task.learning_rate=5e-5"]
    config = """task = { type = "train", solver = "adam", schedule = "cosine" }
        model = { weights = "hf://google/vit-base-patch16-224", fit = "center-crop" }"""
    summary = program.run(config, tmp_path / "o", *keys)
    losses = [epoch["losses"]["loss"] for epoch in summary["epochs"]]
    print("training losses", losses, "validation", summary["validation"])
    assert losses[-1] < 0.75 * losses[0]
    assert summary["validation"]["intervals"]["accuracy"][0] > 1 / 4

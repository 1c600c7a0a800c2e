"""Every architecture of docs/models.md, by its recipe there, against PyTorch's logits."""

import argparse
import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import timm
import torch
import torchvision
from peers import program
from PIL import Image
from safetensors.torch import save_file

CLASSES = ["amd", "dr", "glaucoma", "normal"]
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
PREPROCESSING = f'size = 224\nmean = {MEAN}\nstd = {STD}\nfit = "stretch"\nclasses = {json.dumps(CLASSES)}'
EXPORTED = ["regnety_032", "densenet121", "efficientnet_b0", "coatnet_0_rw_224"]
EXPORTED += ["beit_base_patch16_224", "swin_tiny_patch4_window7_224"]


@pytest.fixture
def folder(tmp_path):
    """Holds three photographs at the models' size, so that both sides see the same tensor."""
    with Image.open(program.ROOT / "configs/quickstart/images/normal/retina.jpg") as photograph:
        eye = np.asarray(photograph.resize((224, 224)))
    (tmp_path / "images").mkdir()
    for index, pixels in enumerate([eye, np.rot90(eye)[..., ::-1], 255 - eye]):
        Image.fromarray(pixels.copy()).save(tmp_path / f"images/{index}.png")
    yield tmp_path
    shutil.rmtree(tmp_path)  # pytest would keep gigabytes of weights


def tensor_of(folder):
    images = [torchvision.io.decode_image(file) / 255 for file in sorted(folder.glob("images/*.png"))]
    return torchvision.transforms.functional.normalize(torch.stack(images), MEAN, STD)


@torch.no_grad()
def randomise(model, images):
    """Draws every tensor anew, and returns the logits. Initial weights give logits near 0, which anything matches."""
    torch.manual_seed(0)
    for name, tensor in model.named_parameters():
        if tensor.ndim > 1:
            tensor.normal_(0, tensor[0].numel() ** -0.5)
        elif name.endswith("bias"):
            tensor.normal_(0, 0.1)
        else:
            tensor.uniform_(0.5, 1.0)

    # Batch norms take the images' statistics. With arbitrary ones, the signal dies out in a deep network.
    norms = [module for module in model.eval().modules() if isinstance(module, torch.nn.BatchNorm2d)]
    for norm in norms:
        norm.train().momentum = 1.0
        norm.bias.add_(1)  # ReLUs that cut off half of the values would amplify rounding at every layer
    if norms:
        model(images)

    # Scale and centre the head, so that the images' logits lie well apart.
    logits = model.eval()(images)
    head = [module for module in model.modules() if isinstance(module, torch.nn.Linear)][-1]
    gain = 2 / torch.pdist(logits, p=float("inf")).min()
    assert gain < 100, "the images would differ by little more than rounding"
    head.weight.mul_(gain)
    head.bias.sub_(logits.mean(0)).mul_(gain)
    return model(images).numpy()


def predict(folder, data, model):
    config = f'[task]\ntype = "predict"\n[data]\ntype = "folder"\npath = "{data}"\n[model]\n{model}'
    program.run(config, folder / "predict")
    return np.array(
        [[float(row[f"logit_{c}"]) for c in CLASSES] for row in program.rows(folder / "predict/images.csv")]
    )


def check(folder, expected, plugin, model):
    assert torch.pdist(torch.from_numpy(expected), p=float("inf")).min() > 1
    error = np.abs(predict(folder, "images", model) - expected).max()
    print(f"greatest difference of a logit: {error:.1e}")
    assert error < 1e-3
    assert f'type = "{plugin}"' in (folder / "predict/config.toml").read_text()

    search = f"""
        task = {{ type = "robustness", stop = "budget", maps = 0 }}
        data = {{ type = "folder", path = "images", sample = 1 }}
        perturbation = {{ type = "illumination", strength = 0.1 }}
        optimizer = {{ type = "direct-lsr", max_queries = 20 }}
        [model]
        {model}"""
    program.run(search, folder / "robustness")
    (row,) = program.rows(folder / "robustness/images.csv")
    second, first = np.sort(expected[int(row["image"].removesuffix(".png"))])[-2:]
    assert float(row["clean_margin"]) == pytest.approx(first - second, abs=2e-3)
    assert float(row["worst_margin"]) < float(row["clean_margin"])
    assert int(row["queries"]) == 20


def export(folder, model, *arguments):
    torch.save({"state_dict": model.state_dict()}, folder / "best.pth")
    command = [sys.executable, program.ROOT / "plugins/model/onnx/export.py", *arguments, folder / "model"]
    command += ["--weights", folder / "best.pth", "--classes", *CLASSES, "--fit", "stretch", "--crop", 1]
    subprocess.run(list(map(str, [*command, "--mean", *MEAN, "--std", *STD])), check=True)


@pytest.mark.parametrize(
    ("name", "plugin"), [("resnet50", "resnet"), ("wide_resnet50_2", "resnet"), ("vit_base_patch16_224", "vit")]
)
def test_a_native_architecture_runs_from_its_state_dict(folder, name, plugin):
    model = timm.create_model(name, num_classes=len(CLASSES))
    expected = randomise(model, tensor_of(folder))
    save_file(model.state_dict(), folder / "best.safetensors")
    check(folder, expected, plugin, f'weights = "best.safetensors"\n{PREPROCESSING}')


def test_retfound_runs_from_its_own_checkpoint(folder):
    """That of 2023, which is timm's model. test_checkpoints.py has the later one."""
    model = timm.create_model("vit_large_patch16_224", num_classes=len(CLASSES), global_pool="avg")
    expected = randomise(model, tensor_of(folder))
    optimizer = torch.optim.AdamW(model.parameters())
    saved = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epoch": 49, "scaler": {"scale": 1024.0}}
    torch.save(saved | {"args": argparse.Namespace(global_pool=True, input_size=224)}, folder / "checkpoint-best.pth")
    del model, optimizer, saved
    check(folder, expected, "vit", f'weights = "checkpoint-best.pth"\n{PREPROCESSING}')


@pytest.mark.parametrize(("name", "form"), [(name, "onnx") for name in EXPORTED] + [("regnety_002", "torchscript")])
def test_another_architecture_runs_once_exported(folder, name, form):
    model = timm.create_model(name, num_classes=len(CLASSES))
    expected = randomise(model, tensor_of(folder))
    export(folder, model, "--format", form, name)
    check(folder, expected, form, 'weights = "model"')


def test_a_torchvision_model_runs_once_exported(folder):
    model = torchvision.models.resnet18(num_classes=len(CLASSES))
    expected = randomise(model, tensor_of(folder))
    export(folder, model, "--library", "torchvision", "resnet18")
    check(folder, expected, "onnx", 'weights = "model"')


def test_the_reference_model_gives_the_same_logits_in_onnx(tmp_path):
    reference, data = program.real("reference/robustness"), program.real("data/fives/test")
    if not reference or not data:
        pytest.skip("FOVEA_DATA lacks reference/robustness or data/fives/test")
    native = predict(tmp_path, data, f'weights = "{reference}/model"')
    exported = predict(tmp_path, data, f'weights = "{reference}/model.onnx"\n{PREPROCESSING}')
    print(f"greatest difference of a logit: {np.abs(exported - native).max():.1e}")
    np.testing.assert_allclose(exported, native, atol=1e-4)

"""Checkpoints and image processors as their libraries really save them, against those libraries' own outputs."""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import timm
import torch
import torchvision
import transformers
from peers import program
from PIL import Image
from timm.models.vision_transformer import VisionTransformer
from torchvision import transforms

CLASSES = ["amd", "dr", "normal"]
MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
LABELS = {"id2label": dict(enumerate(CLASSES))}
SMALL_VIT = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}


@pytest.fixture
def photographs(tmp_path):
    """Oblong, so that a crop has an odd margin. They are in tmp_path/images."""
    (tmp_path / "images").mkdir()
    with Image.open(program.ROOT / "configs/quickstart/images/normal/retina.jpg") as photograph:
        images = [photograph.resize(size).rotate(40 * i) for i, size in enumerate([(203, 170), (161, 233), (151, 120)])]
    for index, image in enumerate(images):
        image.save(tmp_path / f"images/{index}.png")
    return images


@torch.no_grad()
def lively(model, seed=0):
    """Initial weights give logits near 0, which anything matches."""
    torch.manual_seed(seed)
    for tensor in model.parameters():
        tensor.normal_(0, 1.5 * tensor[0].numel() ** -0.5 if tensor.ndim > 1 else 0.7)
    return model.eval().requires_grad_(False)


def compare(folder, expected, model, column="logit"):
    """Returns what task.expect finds, at a tolerance too fine for one wrong grey level."""
    lines = [",".join(["image", *(f"{column}_{name}" for name in CLASSES)])]
    lines += [",".join([f"{index}.png", *map(str, row)]) for index, row in enumerate(expected.tolist())]
    (folder / "expected.csv").write_text("\n".join(lines))
    task = 'task = { type = "predict", expect = "expected.csv", expect_tolerance = 1e-4 }'
    program.run(f'{task}\ndata.path = "images"\n[model]\n{model}', folder / "run")
    return json.loads((folder / "run/summary.json").read_text())["expect"]


def export(folder, *arguments):
    script = program.ROOT / "plugins/model/onnx/export.py"
    subprocess.run([sys.executable, script, *map(str, arguments)], check=True, cwd=folder)


class RetFound(VisionTransformer):
    """As its code behaves since February 2025: the features are pooled and normed, and timm's head norms them again."""

    def forward_features(self, x, **_masks):
        return self.fc_norm(self.blocks(self._pos_embed(self.patch_embed(x)))[:, 1:].mean(1, keepdim=True))


@pytest.mark.parametrize(("size", "resized"), [(224, 256), (256, 256)])
def test_retfound_needs_only_its_classes(tmp_path, photographs, size, resized):
    model = lively(RetFound(size, 16, num_classes=3, embed_dim=64, depth=2, num_heads=1, global_pool="avg"))
    model.global_pool = "token"
    steps = [transforms.Resize(resized, transforms.InterpolationMode.BICUBIC), transforms.CenterCrop(size)]
    prepare = transforms.Compose([*steps, transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
    expected = model(torch.stack([prepare(image) for image in photographs]))
    arguments = argparse.Namespace(model="RETFound_mae", input_size=size, nb_classes=3, global_pool=True)
    torch.save({"model": model.state_dict(), "epoch": 9, "args": arguments}, tmp_path / "best.pth")
    keys = f'weights = "best.pth"\nclasses = {CLASSES}'
    assert compare(tmp_path, expected, keys)["matches"]
    assert "fc_norm_twice = true" in compare(tmp_path, expected, keys + "\nfc_norm_twice = false")["suggestion"]


@pytest.mark.parametrize("name", ["RETFound_dinov2", "Dinov2"])
def test_retfounds_dinov2_needs_only_its_classes(tmp_path, photographs, name):
    """Its script builds timm's network, which reads the class token whatever `global_pool` says."""
    small = {"embed_dim": 64, "depth": 2, "num_heads": 1}
    model = lively(timm.create_model("vit_large_patch14_dinov2", img_size=224, num_classes=3, **small))
    steps = [transforms.Resize(256, transforms.InterpolationMode.BICUBIC), transforms.CenterCrop(224)]
    prepare = transforms.Compose([*steps, transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
    expected = model(torch.stack([prepare(image) for image in photographs]))
    arguments = argparse.Namespace(model=name, input_size=224, nb_classes=3, global_pool=True, norm="IMAGENET")
    torch.save({"model": model.state_dict(), "args": arguments}, tmp_path / "best.pth")
    assert compare(tmp_path, expected, f'weights = "best.pth"\nclasses = {CLASSES}')["matches"]


def test_a_mismatch_is_traced_to_the_moving_average(tmp_path, photographs):
    def made(seed):
        return lively(VisionTransformer(32, 8, num_classes=3, embed_dim=64, depth=1, num_heads=1), seed)

    torch.save({"state_dict": made(0).state_dict(), "state_dict_ema": made(1).state_dict()}, tmp_path / "best.pth.tar")
    expected = made(1)(torch.stack([transforms.ToTensor()(image.resize((32, 32), 2)) for image in photographs]))
    keys = f'weights = "best.pth.tar"\nclasses = {CLASSES}\nmean = 0\nstd = 1\nfit = "stretch"'
    assert 'model.state_dict = "state_dict_ema"' in compare(tmp_path, expected, keys)["suggestion"]
    assert compare(tmp_path, expected, keys + '\nstate_dict = "state_dict_ema"')["matches"]


@pytest.mark.parametrize("resample", [Image.BILINEAR, Image.BICUBIC])
def test_a_trainers_multi_label_checkpoint_gives_its_sigmoids(tmp_path, photographs, resample):
    problem = {"problem_type": "multi_label_classification", "image_size": 32, "patch_size": 8}
    model = lively(transformers.ViTForImageClassification(transformers.ViTConfig(**SMALL_VIT, **LABELS, **problem)))
    processor = transformers.ConvNextImageProcessor(size={"shortest_edge": 32}, crop_pct=0.9, resample=resample)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "checkpoint-9")
    for name in ("optimizer.pt", "scheduler.pt", "rng_state.pth", "training_args.bin"):
        torch.save({"step": 9}, tmp_path / "checkpoint-9" / name)
    expected = model(**processor(photographs, return_tensors="pt")).logits.sigmoid()
    assert compare(tmp_path, expected, 'weights = "checkpoint-9"', "p")["matches"]


def test_a_transformers_model_runs_once_exported(tmp_path, photographs):
    config = transformers.ConvNextConfig(num_stages=2, hidden_sizes=[8, 16], depths=[1, 1], **LABELS)
    model = lively(transformers.ConvNextForImageClassification(config))
    processor = transformers.ConvNextImageProcessor(size={"shortest_edge": 32}, image_mean=MEAN, image_std=STD)
    for part in (model, processor):
        part.save_pretrained(tmp_path / "trained")
    export(tmp_path, "--library", "transformers", "trained", "model", "--pretrained")
    expected = model(**processor(photographs, return_tensors="pt")).logits
    assert compare(tmp_path, expected, 'weights = "model"')["matches"]


def test_a_fine_tuned_inception_is_exported_from_a_lightning_checkpoint(tmp_path, photographs):
    torch.manual_seed(0)
    model = torchvision.models.inception_v3(transform_input=True, init_weights=False)
    model.fc = torch.nn.Linear(2048, 3)
    images = torch.stack([transforms.ToTensor()(image.resize((107, 107), 2)) for image in photographs])
    images = transforms.Normalize(MEAN, STD)(images)
    for norm in (module for module in model.eval().modules() if isinstance(module, torch.nn.BatchNorm2d)):
        norm.train().momentum = 1.0
        torch.nn.init.ones_(norm.bias)
    with torch.no_grad():
        model(images)
        expected = model.eval()(images)
    state = {f"backbone.{name}": tensor for name, tensor in model.state_dict().items()}
    saved = {"state_dict": state | {"criterion.weight": torch.ones(3)}, "auc": np.float64(0.9), "out": Path("runs")}
    torch.save(saved, tmp_path / "best.ckpt")
    flags = ["--weights", "best.ckpt", "--classes", *CLASSES, "--size", 107, "--fit", "stretch", "--crop", 1]
    export(tmp_path, "--library", "torchvision", "inception_v3", "model", "--format", "torchscript", *flags)
    assert compare(tmp_path, expected, 'weights = "model"')["max_difference"] < 1e-3
    model.transform_input = False
    assert (model(images) - expected).abs().max() > 0.01

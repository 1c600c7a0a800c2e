"""Pretrained models from the hub, loaded by name, against the libraries that publish them."""

import functools
import json
import subprocess

import huggingface_hub
import numpy as np
import pytest
import timm
import torch
import transformers
from peers.program import FOVEA, ROOT, real, rows, run
from PIL import Image

DRIVER = FOVEA.parents[1] / "tests/plugins/model/drive-model"
CLASSIFIERS = ["timm/resnet18.a1_in1k", "timm/resnet50.a1_in1k", "microsoft/resnet-50", "google/vit-base-patch16-224"]


class Peer:
    """A model in its own library. It takes images in 0..1, as Fovea's models do."""

    def __init__(self, name):
        try:
            huggingface_hub.snapshot_download(name, allow_patterns=["*.json", "*.safetensors"])
        except OSError as error:
            pytest.skip(f"cannot download {name}: {error}")
        if name.startswith("timm/"):
            self.model = timm.create_model(f"hf-hub:{name}", pretrained=True)
            config = timm.data.resolve_model_data_config(self.model)
            self.preprocess = timm.data.create_transform(**config)
            mean, std = config["mean"], config["std"]
        else:
            kind = transformers.AutoModel if "dinov2" in name else transformers.AutoModelForImageClassification
            self.model = kind.from_pretrained(name)
            processor = transformers.AutoImageProcessor.from_pretrained(name)
            self.preprocess = lambda image: processor(image, return_tensors="pt").pixel_values[0]
            mean, std = processor.image_mean, processor.image_std
        self.model.eval().requires_grad_(False)
        self.mean, self.std = torch.tensor(mean).view(3, 1, 1), torch.tensor(std).view(3, 1, 1)

    def outputs(self, normalised):
        outputs = self.model(normalised)
        return getattr(outputs, "logits", outputs)

    def __call__(self, images):
        return self.outputs((images - self.mean) / self.std)


peer_of = functools.cache(Peer)


def images_of(size=224):
    """A fundus photograph, a dim copy on its side, and noise."""
    photograph = Image.open(ROOT / "configs/quickstart/images/normal/retina.jpg").resize((size, size))
    fundus = torch.tensor(np.asarray(photograph)).permute(2, 0, 1) / 255
    noise = torch.rand(fundus.shape, generator=torch.Generator().manual_seed(0))
    return torch.stack([fundus, 0.7 * fundus.transpose(1, 2), noise])


def drive(name, images, *arguments):
    table = json.dumps({"weights": f"hf://{name}", "size": list(images.shape[2:])})
    pixels = images.detach().numpy().tobytes()
    result = subprocess.run([DRIVER, table, *arguments], input=pixels, stdout=subprocess.PIPE, check=True)
    return torch.frombuffer(bytearray(result.stdout), dtype=torch.float32).view(len(images), -1)


def check_close(title, values, expected, tolerance):
    difference = (values - expected.flatten(1)).abs().max().item()
    print(f"{title}: greatest difference {difference:.2g}")
    assert difference < tolerance


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_the_same_tensor_gives_the_same_logits(name):
    images = images_of()
    expected = peer_of(name)(images)
    check_close(name, drive(name, images, "forward"), expected, 1e-3)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_camera_files_give_the_logits_of_the_librarys_own_preprocessing(name, tmp_path):
    folder = real("data/hrf")
    if folder is None:
        pytest.skip("FOVEA_DATA does not hold data/hrf")
    peer = peer_of(name)
    folder = next(file for file in folder.rglob("*") if file.suffix.lower() == ".jpg").parent
    config = f'task.type = "predict"\ndata = {{ type = "folder", path = "{folder}" }}\nmodel.weights = "hf://{name}"'
    run(config, tmp_path / "run")
    table = rows(tmp_path / "run/images.csv")
    assert len(table) == 6
    logits = torch.tensor([[float(row[key]) for key in row if key.startswith("logit_")] for row in table])
    expected = peer.outputs(torch.stack([peer.preprocess(Image.open(folder / row["image"])) for row in table]))
    check_close(name, logits, expected, 0.05)


@pytest.mark.parametrize("size", [224, 518])
def test_dinov2_gives_the_same_features_at_its_own_size_and_another(size):
    name = "facebook/dinov2-small"
    images = images_of(size)
    expected = peer_of(name)(images).last_hidden_state[:, 1:].transpose(1, 2)
    check_close(name, drive(name, images, "features", "norm"), expected, 1e-4 * expected.abs().max())


@pytest.mark.parametrize("name", ["timm/resnet18.a1_in1k", "google/vit-base-patch16-224"])
def test_the_gradient_for_the_input_is_pytorchs(name):
    # Noise, since the flat parts of a photograph tie in the pooling, where rounding then picks the pixel.
    images = images_of()[2:].requires_grad_()
    (expected,) = torch.autograd.grad(peer_of(name)(images)[:, 7].sum(), images)
    error = (drive(name, images, "gradient", "input", "7") - expected.flatten(1)).norm() / expected.norm()
    print(f"{name}: relative error {error:.2g}")
    assert error < 1e-2

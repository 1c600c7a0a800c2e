"""Images a second in Fovea, and queries a second in its searches, beside other runtimes with the same weights.

They take turns, so that a change in the machine's load falls on all. The peers are warmed up and timed on ready arrays.
So from Fovea's times, those of the shortest run are taken off. Its float32 is the model's time in `predict`, and its
search is a whole run under `illumination`.
"""

import json
import statistics
import tempfile
from pathlib import Path

import safetensors.torch
import timm
import torch
import torchvision
from peers import referral
from peers.program import ROOT, run
from peers.protocol import read_image
from peers.runtimes import THREADS, export, images_a_second, processor, runtimes
from transformers import Dinov2ForImageClassification

ROUNDS = 3
MEAN, STD = list(timm.data.IMAGENET_DEFAULT_MEAN), list(timm.data.IMAGENET_DEFAULT_STD)
PREPROCESSING = {"size": 224, "mean": MEAN, "std": STD}


def from_timm(name, folder):
    """Fovea skips the zeros that a ReLU leaves, so a ResNet needs trained weights. The bias prevents any break."""
    model = timm.create_model(name, pretrained="." in name, num_classes=2).eval()
    with torch.no_grad():
        model.get_classifier().bias[0] += 30
    (folder / "config.json").write_text(json.dumps(PREPROCESSING))
    safetensors.torch.save_file(model.state_dict(), folder / "model.safetensors")
    return model


def dinov2(_, folder):
    model = Dinov2ForImageClassification.from_pretrained("facebook/dinov2-small", num_labels=2).eval()
    with torch.no_grad():
        model.classifier.bias[0] += 30
    model.save_pretrained(folder)
    return model


# Each with how it is made, the file that Fovea reads, and how many images a turn takes.
NETWORKS = {
    "resnet18.a1_in1k": (from_timm, "model.safetensors", 48),
    "resnet50.a1_in1k": (from_timm, "model.safetensors", 24),
    "dinov2-small": (dinov2, "model.safetensors", 12),
    "vit_base_patch16_224": (from_timm, "model.safetensors", 8),
    "efficientnet_b0.ra_in1k": (from_timm, "model.onnx", 48),
}


def in_fovea(folder, weights, count):
    """Images a second in float32, and queries a second."""
    keys = [f"model.{key}={value}" for key, value in PREPROCESSING.items()]
    common = f'data.path = "images"\nmodel = {{ weights = "{weights}", device = "cpu", fit = "stretch" }}\n'

    def timed(task, *more):
        return run(common + task, folder / "run", "--threads", str(THREADS), *keys, *more)

    first, predicted = (timed('task.type = "predict"', f"data.sample={sample}") for sample in (THREADS, count))
    search = 'task = { type = "robustness", pictures = 0 }\nperturbation.type = "illumination"'
    short = timed(search, "data.sample=1", "optimizer.max_queries=1")
    whole = timed(search, f"data.sample={max(2, count // 8)}")
    queries = whole["results"][0]["queries"] - 1
    seconds = whole["timing"]["seconds"] - short["timing"]["seconds"]
    return {
        "Fovea": (count - THREADS) / (predicted["timing"]["model_seconds"] - first["timing"]["model_seconds"]),
        f"Fovea's search, {whole['arithmetic']}": queries / seconds,
    }


def compare(name, folder):
    make, weights, count = NETWORKS[name]
    model = make(name, folder)
    files = sorted((referral.PHOTOGRAPHS or ROOT / "configs/quickstart/images").glob("*/*"))
    # Each is moved by some pixels, so that none is a duplicate.
    images = torch.stack([read_image(files[i % len(files)]).roll(i // len(files), 2) for i in range(count)])
    (folder / "images").mkdir()
    for index, image in enumerate(images):
        torchvision.utils.save_image(image, folder / f"images/{index}.png")
    batch = torchvision.transforms.functional.normalize(images, MEAN, STD).numpy()
    peers = runtimes(model, export(model, folder / "model.onnx"))

    rounds = [
        in_fovea(folder, weights, count) | {peer: images_a_second(each, batch) for peer, each in peers.items()}
        for _ in range(ROUNDS)
    ]
    rates = ", ".join(f"{key} {statistics.median(turn[key] for turn in rounds):.1f}" for key in rounds[0])
    ratios = sorted(turn["Fovea"] / max(turn["ONNX Runtime"], turn["OpenVINO"]) for turn in rounds)
    return f"| {name} | {rates} | {statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f}) |"


def main():
    torch.manual_seed(0)
    print(f"{processor()}, 224 pixels, median of {ROUNDS} turns\n")
    print("| Network | A second | Fovea to the fastest peer, in float32 (range) |\n|---|---|---|")
    for name in NETWORKS:
        with tempfile.TemporaryDirectory() as folder:
            print(compare(name, Path(folder)), flush=True)

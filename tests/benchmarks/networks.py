"""Images a second inside the native models, beside PyTorch eager in channels-last with the same weights and threads.

The two take turns, so that a change in the machine's load falls on both. PyTorch is warmed up and timed on ready
tensors at the better of two batch sizes. Fovea's time is what `predict` reports, first batch and normalising included.
"""

import os
import statistics
import tempfile
import time
from pathlib import Path

import safetensors.torch
import timm
import torch
import torchvision
from peers.program import ROOT, real, run
from peers.protocol import read_image

ROUNDS = 5
SIZE = 224
# Each network with how many images a turn takes. Fovea skips the zeros that a ReLU leaves, so a ResNet needs its
# trained weights and real photographs. A ViT's arithmetic depends on neither.
NETWORKS = {"resnet18.a1_in1k": 96, "resnet50.a1_in1k": 48, "vit_base_patch16_224": 8}
MEAN, STD = list(timm.data.IMAGENET_DEFAULT_MEAN), list(timm.data.IMAGENET_DEFAULT_STD)


def seconds_in_pytorch(model: torch.nn.Module, images: torch.Tensor, batch_size: int) -> float:
    batches = [batch.contiguous(memory_format=torch.channels_last) for batch in images.split(batch_size)]
    with torch.inference_mode():
        start = time.perf_counter()
        for batch in batches:
            model(batch)
        return (time.perf_counter() - start) / len(images)


def seconds_in_fovea(folder: Path, threads: int) -> float:
    config = f"""
        task.type = "predict"
        data = {{ type = "folder", path = "images" }}
        model = {{ weights = "model.safetensors", size = {SIZE}, mean = {MEAN}, std = {STD}, device = "cpu" }}
    """
    summary = run(config, folder / "run", "--threads", str(threads))
    return summary["timing"]["model_seconds"] / summary["forward_passes"]


def compare(name: str, count: int, folder: Path, threads: int) -> str:
    model = timm.create_model(name, pretrained="resnet" in name, num_classes=4).eval()
    safetensors.torch.save_file(model.state_dict(), folder / "model.safetensors")
    model = model.to(memory_format=torch.channels_last)
    files = sorted((real("data/idrid-224") or ROOT / "configs/quickstart/images").glob("*/*"))
    # Each is moved by some pixels, so that none is a duplicate.
    images = torch.stack([read_image(files[i % len(files)]).roll(i // len(files), 2) for i in range(count)])
    (folder / "images").mkdir()
    for index, image in enumerate(images):
        torchvision.utils.save_image(image, folder / f"images/{index}.png")
    images = torchvision.transforms.functional.normalize(images, MEAN, STD)

    def warm_seconds(batch_size: int) -> float:
        seconds_in_pytorch(model, images[:batch_size], batch_size)
        return seconds_in_pytorch(model, images[:8], batch_size)

    batch_size = min((2, 8), key=warm_seconds)
    pairs = [(seconds_in_fovea(folder, threads), seconds_in_pytorch(model, images, batch_size)) for _ in range(ROUNDS)]
    ours, theirs = (1 / statistics.median(seconds) for seconds in zip(*pairs, strict=True))
    ratios = sorted(peer / own for own, peer in pairs)
    ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    return f"| {name} | {ours:.1f} | {theirs:.1f} | {ratio} |"


def main() -> None:
    threads = len(os.sched_getaffinity(0))
    torch.set_num_threads(threads)
    torch.manual_seed(0)
    print(f"{threads} threads, {SIZE} pixels, median of {ROUNDS} pairs\n")
    print("| Network | Fovea, images/s | PyTorch, images/s | Ratio (range) |\n|---|---|---|---|")
    for name, count in NETWORKS.items():
        with tempfile.TemporaryDirectory() as folder:
            print(compare(name, count, Path(folder), threads), flush=True)

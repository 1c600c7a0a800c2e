"""An epoch of the semantic recipe, beside PyTorch with a torchvision loader on the same cores.

Both are timed once they are under way: Fovea's epoch is a run of two less a run of one. The peer has its channels last
and a fused AdamW, and whichever number of workers is faster. bfloat16 is timed where the processor has it.
"""

import os
import random
import shutil
import tempfile
from pathlib import Path

import kornia
import timm
import torch
import torchvision
from benchmarks.pairs import HEADER, row, seconds_of
from peers.program import ROOT, real, run
from peers.protocol import Classifier
from torchvision.transforms import v2

ROUNDS = 3
THREADS = len(os.sched_getaffinity(0))
RECIPE = (ROOT / "configs/training/semantic.toml").read_text()


def motion_blur(image: torch.Tensor) -> torch.Tensor:
    length, angle, direction = random.choice([3, 5, 7, 9]), random.uniform(-90, 90), random.uniform(-1, 1)
    return kornia.filters.motion_blur(image[None], length, angle, direction, mode="bilinear")[0]


def peer_epoch(network: torch.nn.Module, folder: Path, workers: int, arithmetic: str) -> float:
    steps = [
        v2.Resize((224, 224)),
        v2.RandomHorizontalFlip(),
        v2.RandomAffine(36, (0.2, 0.2), (0.8, 1.2), interpolation=v2.InterpolationMode.BILINEAR),
        v2.ColorJitter(brightness=0.2),
        v2.ToImage(),
        v2.ToDtype(torch.float32, scale=True),
        v2.RandomApply([v2.Lambda(motion_blur)], 0.8),
        v2.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225]),
    ]
    images = torchvision.datasets.ImageFolder(folder, v2.Compose(steps))
    loader = torch.utils.data.DataLoader(images, 16, shuffle=True, num_workers=workers)
    solver = torch.optim.AdamW(network.parameters(), 3e-3, fused=True)

    def epoch() -> None:
        for batch, labels in loader:
            solver.zero_grad()
            with torch.autocast("cpu", enabled=arithmetic == "bfloat16"):
                logits = network(batch.contiguous(memory_format=torch.channels_last))
            torch.nn.functional.cross_entropy(logits.float(), labels).backward()
            solver.step()

    return seconds_of(epoch)


def compare(
    title: str, network: torch.nn.Module, keys: list[str], photographs: Path, count: int, arithmetic: str
) -> str:
    network.train().to(memory_format=torch.channels_last)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "images")
        for label in photographs.iterdir():
            (folder / label.name).mkdir(parents=True)
            for file in sorted(label.iterdir())[: count // 4]:
                shutil.copyfile(file, folder / label.name / file.name)
        keys = [
            *keys,
            f"data.path={folder}",
            "model.size=224",
            f"model.arithmetic={arithmetic}",
            "task.split=[1, 0, 0]",
        ]

        def ours(epochs: int) -> float:
            return run(RECIPE, Path(scratch, "out"), *keys, f"task.epochs={epochs}")["timing"]["seconds"]

        def theirs(workers: int) -> float:
            return peer_epoch(network, folder, workers, arithmetic)

        network(torch.rand(16, 3, 224, 224)).sum().backward()
        workers = min((0, THREADS), key=theirs)
        pairs = [(ours(2) - ours(1), theirs(workers)) for _ in range(ROUNDS)]
    return row(f"{title}, {count} images, {arithmetic} (PyTorch, {workers} workers)", pairs)


def main() -> None:
    photographs, weights = real("data/fives/train"), real("reference/robustness/model")
    if not (photographs and weights):
        print("Skipped: it needs data/fives/train and reference/robustness/model below FOVEA_DATA")
        return
    torch.set_num_threads(THREADS)
    print(f"{THREADS} threads, medians of pairs\n\n{HEADER}")
    small = torch.nn.Sequential(*Classifier(weights).children())
    print(compare("The small network", small, [], photographs, 320, "float32"), flush=True)
    networks = {
        "resnet18": ["model.depth=18", "model.width=64", "model.stem=64"],
        "vit_tiny_patch16_224": ['model={ type = "vit", width = 192, fit = "stretch" }'],
    }
    for arithmetic in ["float32", "bfloat16"] if torch.cpu._is_avx512_bf16_supported() else ["float32"]:
        for name, keys in networks.items():
            print(compare(name, timm.create_model(name, num_classes=4), keys, photographs, 32, arithmetic), flush=True)

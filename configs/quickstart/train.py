"""Trains the quick start's classifier. README.md beside this file is its card.

The first two stages of an ImageNet ResNet-18 stay as they are, and a small third stage learns. Half precision keeps
the file under 2 MB.
"""

import argparse
import csv
import json
from pathlib import Path

import timm
import torch
from PIL import Image, ImageOps
from safetensors.torch import save_file
from sklearn.metrics import roc_auc_score
from timm.data import IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD
from timm.models.resnet import BasicBlock, downsample_conv
from torch import nn
from torchvision.transforms import v2

CLASSES = ["amd", "dr", "glaucoma", "normal"]
SIZE, WIDTH, DRAWS, EPOCHS, BATCH = 224, 96, 6, 30, 32
NORMALISE = v2.Compose(
    [v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(IMAGENET_DEFAULT_MEAN, IMAGENET_DEFAULT_STD)]
)
AUGMENT = v2.Compose(
    [
        v2.ColorJitter(0.3, 0.2, 0.3, 0.03),
        v2.RandomHorizontalFlip(),
        v2.RandomAffine(20, (0.04, 0.04), (0.95, 1.1), interpolation=v2.InterpolationMode.BILINEAR),
    ]
)
Labelled = list[tuple[Path, str]]


def photographs(idrid: Path, fives: Path) -> tuple[Labelled, Labelled]:
    """Those to learn from, and a sixth of IDRiD's training part to validate on."""
    with (idrid / "train.csv").open() as table:
        grades = {row[0]: int(row[1]) for row in list(csv.reader(table))[1:]}
    del grades["IDRiD_118"]  # It is also in the test part.
    # Grade 1 is neither healthy nor referable.
    graded = [
        (idrid / f"train/{name}.jpg", "dr" if grade else "normal") for name, grade in grades.items() if grade != 1
    ]
    validation = graded[::6]
    others = [(file, file.parent.name) for file in sorted(fives.glob("*/*.png"))]
    return [each for each in graded if each not in validation] + others, validation


def fitted(file: Path) -> Image.Image:
    """Cropped to the lit disc and padded to a square."""
    image = Image.open(file).convert("RGB")
    disc = image.getchannel("R").point(lambda level: 255 * (level > 25)).getbbox()
    return ImageOps.pad(image.crop(disc), (SIZE, SIZE), Image.Resampling.BILINEAR)


def features(stages: nn.Module, images: list[Image.Image]) -> torch.Tensor:
    inputs = (NORMALISE(image)[None].contiguous(memory_format=torch.channels_last) for image in images)
    with torch.no_grad():
        return torch.cat([stages(each).half() for each in inputs])


def learn(top: nn.Module, draws: torch.Tensor, labels: torch.Tensor) -> None:
    """`draws` holds the features of several augmented copies of each photograph."""
    solver = torch.optim.AdamW(top.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(solver, 2e-3, EPOCHS * -(-len(labels) // BATCH))
    for _ in range(EPOCHS):
        for batch in torch.randperm(len(labels)).split(BATCH):
            inputs = draws[torch.randint(DRAWS, batch.shape), batch].float()
            solver.zero_grad()
            nn.functional.cross_entropy(top(nn.functional.dropout2d(inputs, 0.1)), labels[batch]).backward()
            solver.step()
            schedule.step()
    top.eval()


def new_network(pretrained: bool) -> nn.Module:
    network = timm.create_model("resnet18.a1_in1k", pretrained=pretrained).eval()
    del network.layer4
    network.layer3 = nn.Sequential(BasicBlock(128, WIDTH, 2, downsample_conv(128, WIDTH, 1, 2)))
    network.fc = nn.Linear(WIDTH, len(CLASSES))
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("idrid", type=Path, help="IDRiD's grading set: train/ and train.csv")
    parser.add_argument("fives", type=Path, help="FIVES's test part, one folder a class")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    torch.manual_seed(0)

    network = new_network(pretrained=True)
    layers = list(network.to(memory_format=torch.channels_last).children())
    frozen, top = nn.Sequential(*layers[:-3]), nn.Sequential(*layers[-3:])

    training, validation = photographs(options.idrid, options.fives)
    images = [fitted(file) for file, _ in training]
    draws = torch.stack([features(frozen, [AUGMENT(image) for image in images]) for _ in range(DRAWS)])
    learn(top, draws, torch.tensor([CLASSES.index(label) for _, label in training]))
    with torch.no_grad():
        answers = top(features(frozen, [fitted(file) for file, _ in validation]).float()).softmax(1)
    auc = roc_auc_score([label == "dr" for _, label in validation], answers[:, CLASSES.index("dr")])
    print(f"{len(training)} photographs learned; AUC {auc:.3f} on {len(validation)} held out")

    options.out.mkdir(parents=True, exist_ok=True)
    tensors = {name: each.half().contiguous() for name, each in network.state_dict().items() if each.ndim > 0}
    save_file(tensors, options.out / "model.safetensors")
    feeding = {"size": SIZE, "fit": "fundus", "mean": IMAGENET_DEFAULT_MEAN, "std": IMAGENET_DEFAULT_STD}
    (options.out / "config.json").write_text(json.dumps({"classes": CLASSES, **feeding}) + "\n")


if __name__ == "__main__":
    main()

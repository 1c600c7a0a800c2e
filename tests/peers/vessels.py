"""A small U-Net for vessels, trained in PyTorch on HRF."""

from pathlib import Path

import numpy as np
import torch
from PIL import Image
from torch import nn
from torch.nn import functional


def block(inputs: int, outputs: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for channels in (inputs, outputs):
        layers += [nn.Conv2d(channels, outputs, 3, padding=1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU()]
    return nn.Sequential(*layers)


class UNet(nn.Module):
    """Three levels of 8, 16 and 32 channels (Ronneberger et al., 2015). It takes 0..1, and gives one logit a pixel."""

    def __init__(self) -> None:
        super().__init__()
        self.down1, self.down2, self.bottom = block(3, 8), block(8, 16), block(16, 32)
        self.up2, self.up1, self.head = block(48, 16), block(24, 8), nn.Conv2d(8, 1, 1)

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        fine = self.down1(images)
        middle = self.down2(functional.max_pool2d(fine, 2))
        coarse = self.bottom(functional.max_pool2d(middle, 2))
        middle = self.up2(torch.cat([middle, functional.interpolate(coarse, scale_factor=2.0)], 1))
        fine = self.up1(torch.cat([fine, functional.interpolate(middle, scale_factor=2.0)], 1))
        logits: torch.Tensor = self.head(fine)
        return logits


def pairs(folder: Path) -> list[torch.Tensor]:
    """Each photograph with its mask as a fourth channel, in 0..1."""
    masks = {path.stem: path for path in (folder / "masks").iterdir()}
    stacked = [
        np.dstack([np.array(Image.open(path).convert("RGB")), np.array(Image.open(masks[path.stem]).convert("L"))])
        for path in sorted((folder / "images").iterdir())
    ]
    return [torch.from_numpy(pair).permute(2, 0, 1) / 255 for pair in stacked]


def train(folder: Path, steps: int = 1200, side: int = 64) -> UNet:
    """On patches of the photographs at their own size and at half of it, under random gains and mirrors."""
    torch.manual_seed(0)
    random = np.random.default_rng(0)
    photographs = pairs(folder)
    photographs += [functional.avg_pool2d(pair, 2) for pair in photographs]

    def patch() -> torch.Tensor:
        pair = photographs[random.integers(len(photographs))]
        top, left = (random.integers(extent - side) for extent in pair.shape[1:])
        cut = pair[:, top : top + side, left : left + side].flip([axis for axis in (1, 2) if random.random() < 0.5])
        gains = torch.tensor(random.uniform(0.5, 1.3) * random.uniform(0.75, 1.25, (3, 1, 1)), dtype=torch.float32)
        return torch.cat([(cut[:3] * gains).clamp(0, 1), cut[3:]])

    network = UNet().to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 1e-2, total_steps=steps)
    for _ in range(steps):
        batch = torch.stack([patch() for _ in range(8)])
        logits, truth = network(batch[:, :3].contiguous(memory_format=torch.channels_last)), batch[:, 3:]
        soft = logits.sigmoid()
        dice = 2 * (soft * truth).sum() / (soft.sum() + truth.sum())
        optimizer.zero_grad()
        (functional.binary_cross_entropy_with_logits(logits, truth) + 1 - dice).backward()
        optimizer.step()
        schedule.step()
    trained: UNet = network.eval()
    return trained


def dice(marked: torch.Tensor, truth: torch.Tensor) -> float:
    total = int(marked.sum() + truth.sum())
    return 2 * int((marked & truth).sum()) / total if total else 1.0

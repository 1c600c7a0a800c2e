"""The paper's experiment in PyTorch and Kornia: the three cases, and the small reference classifier."""

import json
from functools import partial

import kornia
import numpy as np
import torch
from PIL import Image
from safetensors.torch import load_file
from torch import nn
from torch.nn import functional
from torchvision.models.resnet import BasicBlock
from torchvision.transforms.functional import to_tensor


def geometric(images, theta):
    turn, shift_x, shift_y, scale_x, scale_y = theta.T
    cos, sin = turn.deg2rad().cos(), turn.deg2rad().sin()
    matrix = torch.stack([scale_x * cos, -scale_y * sin, 2 * shift_x, scale_x * sin, scale_y * cos, 2 * shift_y], 1)
    # These two calls are all the work that Kornia's warp_affine does, without its conversion from pixels.
    grid = functional.affine_grid(matrix.view(-1, 2, 3), images.shape, align_corners=False)
    return functional.grid_sample(images, grid, align_corners=False)


def illumination(images, theta):
    brighter = kornia.enhance.adjust_brightness_accumulative(images, theta[:, 0])
    return kornia.enhance.adjust_contrast_with_mean_subtraction(brighter, theta[:, 1])


def motion_blur(size, images, theta):
    return kornia.filters.motion_blur(images, size, theta[:, 0], theta[:, 1], mode="bilinear")


def blur_case(size):
    return size, partial(motion_blur, size), [-180, -1], [180, 1]


# For each perturbation: its strength, its function, and the low and high ends of its box.
CASES = {
    "geometric": (0.05, geometric, [-9, -0.05, -0.05, 0.95, 0.95], [9, 0.05, 0.05, 1.05, 1.05]),
    "illumination": (0.1, illumination, [0.9, 0.9], [1.1, 1.1]),
    "motion-blur": blur_case(9),
}


def perturb(case, image, points):
    """A batch: the image at each of some points of the unit cube. `case` is a value of CASES."""
    _, function, low, high = case
    theta = torch.tensor(low + points * np.subtract(high, low), dtype=torch.float32)
    return function(image.expand(len(points), -1, -1, -1), theta)


def read_image(file):
    return to_tensor(Image.open(file).convert("RGB").resize((224, 224), Image.BILINEAR))


class Classifier(nn.Module):
    """A ResNet-10 of any width, with its normalisation, in evaluation mode and channels last."""

    def __init__(self, folder):
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        tensors = load_file(folder / "model.safetensors")
        self.classes = config["label_names"]
        self.mean, self.std = (torch.tensor(config["pretrained_cfg"][key]).view(3, 1, 1) for key in ("mean", "std"))
        width = len(tensors["conv1.weight"])
        self.conv1, self.bn1 = nn.Conv2d(3, width, 7, 2, 3, bias=False), nn.BatchNorm2d(width)
        self.relu, self.pool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        self.layer1 = nn.Sequential(BasicBlock(width, width))
        for stage in (2, 3, 4):
            shortcut = nn.Sequential(nn.Conv2d(width, 2 * width, 1, 2, bias=False), nn.BatchNorm2d(2 * width))
            self.add_module(f"layer{stage}", nn.Sequential(BasicBlock(width, 2 * width, 2, shortcut)))
            width *= 2
        self.average, self.flatten, self.fc = nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(width, len(self.classes))
        self.load_state_dict(tensors)
        self.eval().to(memory_format=torch.channels_last)

    @torch.inference_mode()
    def forward(self, images):
        values = ((images - self.mean) / self.std).contiguous(memory_format=torch.channels_last)
        for layer in self.children():
            values = layer(values)
        return values


def robustness_config(folder, weights, sample, cases=CASES):
    """The same experiment for Fovea, with every other key at its default."""
    config = (
        f'task.type = "robustness"\nmodel.weights = "{weights}"\ndata = {{ path = "{folder}", sample = {sample} }}\n'
    )
    return config + "".join(f'[[perturbation]]\ntype = "{case}"\nstrength = {cases[case][0]}\n' for case in cases)

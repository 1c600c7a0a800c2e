"""Models and configs whose results are known without Fovea."""

import fovea
import numpy as np
import torch

CLASSES = ["normal", "dr"]
MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


def brightness(batch):
    """Calls an image light from a mean of 0.5 on. Its margin is 10 times the distance from there."""
    mean = batch.mean(axis=(1, 2, 3))
    return np.stack([np.zeros_like(mean), 10 * (mean - 0.5)], axis=1)


def grey_model(function=brightness, **keys):
    return fovea.Model(function, classes=["dark", "light"], size=8, output="logits", **keys)


def small_network():
    layers = [torch.nn.Conv2d(3, 6, 3, 2), torch.nn.BatchNorm2d(6), torch.nn.ReLU(inplace=True), torch.nn.Dropout()]
    return torch.nn.Sequential(*layers, torch.nn.AdaptiveAvgPool2d(2), torch.nn.Flatten(), torch.nn.Linear(24, 2))


def responsive(net, size):
    """A new network with batch normalisation gives nearly the same for any image, until that has seen some."""
    for part in net.modules():
        if isinstance(part, torch.nn.BatchNorm2d):
            part.momentum = 1
    with torch.no_grad():
        net.train()(torch.nn.functional.interpolate(2 * torch.randn(16, 3, 6, 6), size, mode="bilinear"))
    return net.eval()


def config(task, data, model, **more):
    return {"task": {"type": task}, "data": {"path": data}, "model": model} | more


def logits(run):
    return run.images.filter(like="logit_").to_numpy()

"""Tests of the installed package; .ci/python.sh runs them. Each works in an empty folder of its own."""

# A user's libraries come first, so that a clash with Fovea's would show.
import cv2  # noqa: F401
import numpy as np
import pytest
import timm  # noqa: F401
import torch
from PIL import Image

import fovea  # isort: skip


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """Six synthetic eyes in 8-bit PNG files of 150 by 120, in the folders dr and normal."""
    folder = tmp_path_factory.mktemp("eyes")
    config = {"task.type": "perturb", "data": {"type": "phantom", "count": 6, "size": 120}}
    made = fovea.run(config, {"perturbation": {"type": "illumination", "strength": 0}}, out=folder / "made", quiet=True)
    for file in made.directory.glob("images/*/*.png"):
        (folder / "photos" / file.parent.name).mkdir(parents=True, exist_ok=True)
        framed = np.pad(np.asarray(Image.open(file).convert("RGB")), ((0, 0), (10, 20), (0, 0)))
        Image.fromarray(framed).save(folder / "photos" / file.parent.name / file.name)
    return folder / "photos"


@pytest.fixture
def greys(tmp_path):
    """Flat images of 8 pixels, whose names are their levels out of 255."""
    for label, levels in {"dark": (51, 102), "light": (153, 204)}.items():
        (tmp_path / "greys" / label).mkdir(parents=True)
        for level in levels:
            Image.new("RGB", (8, 8), (level,) * 3).save(tmp_path / "greys" / label / f"{level:03}.png")
    return tmp_path / "greys"

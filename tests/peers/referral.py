"""Two pretrained networks that decide on referable retinopathy, from FOVEA_DATA, with what is known of them."""

import json
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import timm
import torch
from peers.program import real, rows
from peers.protocol import CASES, blur_case
from safetensors.torch import load_file
from transformers import Dinov2ForImageClassification

PHOTOGRAPHS = real("data/idrid-224")
REFERENCE = real("reference/real")
MISSING = "FOVEA_DATA does not hold data/idrid-224 and reference/real"


@dataclass
class Network:
    name: str
    folder: Path
    cases: dict
    sample: int  # the photographs whose worst cases are known

    def worst_cases(self):
        """The least margin known of each right answer, by image and perturbation."""
        known = rows(REFERENCE / f"{self.name}.worst-cases.csv")
        return {(row["image"], row["perturbation"]): float(row["worst_margin"]) for row in known}

    def module(self):
        if self.name == "dinov2":
            return Dinov2ForImageClassification.from_pretrained(self.folder).eval()
        model = timm.create_model(self.name, num_classes=2)
        model.load_state_dict(load_file(self.folder / "model.safetensors"))
        return model.eval()

    def margins_by(self, runtime):
        """A function from a batch and its label to the margins. `runtime` is one of `peers.runtimes`."""
        config = json.loads((self.folder / "config.json").read_text())
        mean, std = (torch.tensor(config[key]).view(3, 1, 1) for key in ("mean", "std"))

        def margins(images, label):
            clear, refer = runtime(((images - mean) / std).contiguous().numpy()).astype(float).T
            return refer - clear if label == "refer" else clear - refer

        return margins


def resnet18():
    return Network("resnet18", REFERENCE / "resnet18", CASES | {"motion-blur": blur_case(5)}, 36)


def dinov2(folder):
    """Downloads the backbone, and joins it with its head in `folder`."""
    subprocess.run([sys.executable, REFERENCE / "dinov2.py", folder], check=True, capture_output=True)
    return Network("dinov2", folder, {"geometric": CASES["geometric"]}, 16)

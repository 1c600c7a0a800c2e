"""docs/python.md and its notebook, word for word."""

import shutil
from pathlib import Path

import cv2
import fovea
import nbclient
import nbformat
import numpy as np
import timm
import torch
from cases import responsive
from peers import pages, program


def test_the_examples_of_the_guide_run(photos):
    first, gate, opencv, perturbation, training, _exported = pages.blocks("python.md", "python")
    assert len(first.splitlines()) == 10
    assert first in (program.ROOT / "README.md").read_text()
    # The two photographs that stand for the user's, and a network that is sure that both show disease.
    for label in ("normal", "dr"):
        Path("photos", label).mkdir(parents=True)
        shutil.copy(min((photos / label).iterdir()), Path("photos", label))
    net = responsive(timm.create_model("efficientnet_b0", num_classes=2), 224)
    net.classifier.weight.data *= 1e-3
    net.classifier.bias.data[1] = 5
    torch.save(net.state_dict(), "best.pth")
    Path("camera.toml").write_text(
        'task.type = "robustness"\ndata.path = "photos"\nperturbation = { type = "illumination", strength = 0.1 }'
    )

    names = {"np": np, "cv2": cv2}
    exec(first, names)
    assert names["run"].images.verdict.tolist() == ["robust", "wrong"]
    exec(gate + "test_the_camera_breaks_few_diagnoses()", names)
    shutil.rmtree("runs/camera")
    exec(opencv, names)
    names["model"] = fovea.Model(net, classes=["normal", "dr"], preprocess=names["preprocess"])
    exec(perturbation, names)
    assert fovea.open("runs/camera").images.perturbation.tolist() == ["vignette"] * 4
    names["photograph"] = cv2.imread(str(min(photos.glob("*/*.png"))))
    exec(training, names)
    assert (names["pixels"].shape, names["hard_cases"]) == ((224, 224, 3), [])


def test_the_notebook_shows_a_progress_bar_and_the_report():
    notebook = nbformat.read(program.ROOT / "docs/python.ipynb", 4)
    drawn = []

    class Watcher(nbclient.NotebookClient):
        def process_message(self, message, *arguments):
            drawn.append(message["content"].get("data", {}).get("text/html", ""))
            return super().process_message(message, *arguments)

    Watcher(notebook, timeout=600).execute()
    assert any(markup.startswith("<progress") for markup in drawn)
    assert any(markup.startswith("<iframe") and "motion-blur" in markup for markup in drawn)

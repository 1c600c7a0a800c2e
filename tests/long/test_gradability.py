"""`gradability` on photographs that it was not fitted to, and against the NumPy measures that it was fitted with."""

import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import sklearn
from matplotlib import cbook
from peers import program
from PIL import Image
from scipy.special import logsumexp

PLUGIN = program.ROOT / "plugins/model/gradability"
sys.path.insert(0, str(PLUGIN / "fitting"))
from measures import measure  # noqa: E402

STRICT = 0.12  # fit.py's STRICTNESS, as a probability


def real(name):
    return program.real(f"data/{name}") or pytest.skip(f"FOVEA_DATA does not hold {name}")


def predict(files, tmp_path, *arguments):
    (tmp_path / "in").mkdir()
    for file in files:
        shutil.copy(file, tmp_path / "in")
    config = f"""task.type = "predict"
        data = {{ type = "folder", path = "{tmp_path / "in"}" }}
        model.type = "gradability" """
    program.run(config, tmp_path / "out", *arguments)
    return pd.read_csv(tmp_path / "out/images.csv")


def test_it_agrees_with_deepdrids_graders_on_other_patients(tmp_path):
    folder = real("deepdrid")
    labels = pd.read_csv(folder / "labels.csv").query("patient % 3 == 0")
    labels.assign(quality=np.where(labels.quality, "gradable", "ungradable")).to_csv(
        tmp_path / "labels.csv", index=False
    )
    config = f"""task.type = "evaluate"
        model.type = "gradability"
        decision = {{ healthy = ["gradable"], threshold = {STRICT} }}
        [data]
        type = "table"
        path = "{tmp_path / "labels.csv"}"
        images = "{folder / "images"}"
        image_column = "image"
        label_column = "quality"
        group_column = "patient"
        source_column = "frame" """
    summary = program.run(config, tmp_path / "out")
    for name, figures in {"all": summary, **summary["sources"]}.items():
        print(name, figures["images"], *(f"{k} {figures[k]} {figures['intervals'][k]}" for k in ("auc", "accuracy")))
    rows = pd.read_csv(tmp_path / "out/images.csv")
    print("rejected by default:", (rows.p_ungradable > 0.5).groupby(rows.label).agg(["sum", "count"]))
    assert summary["auc"] >= 0.75
    assert summary["accuracy"] >= 0.70


def healthy_eyes(source):
    if source == "fives":
        return list((real("fives/test") / "normal").iterdir())
    if source == "hrf":
        return list(real("hrf").glob("*_h.jpg"))
    folder, part = real("idrid-grading"), source.removeprefix("idrid-")
    table = pd.read_csv(folder / f"{part}.csv")
    return [folder / part / f"{name}.jpg" for name in table["Image name"][table["Retinopathy grade"] == 0]]


@pytest.mark.parametrize("source", ["idrid-train", "idrid-test", "fives", "hrf"])
def test_it_passes_nine_in_ten_healthy_eyes_of_other_cameras(source, tmp_path):
    passed = predict(healthy_eyes(source), tmp_path).predicted == "gradable"
    print(source, passed.sum(), "of", len(passed))
    assert passed.mean() >= 0.9


def test_it_rejects_everyday_pictures(tmp_path):
    pictures = [*(Path(sklearn.__file__).parent / "datasets/images").glob("*.jpg")]
    pictures += [cbook.get_sample_data("grace_hopper.jpg", asfileobj=False), real("formats/exif/Landscape_1.jpg")]
    assert list(predict(pictures, tmp_path).reason) == ["no eye"] * 4


def test_it_computes_what_it_was_fitted_with(tmp_path):
    files = sorted(real("fives/test").glob("*/*.png"))[::10]
    rules = re.findall(r'\{"[a-z ]+",\s*([-\d.e]+),\s*\{(.*?)\}\}', (PLUGIN / "weights.hpp").read_text(), re.DOTALL)
    rows = predict(files, tmp_path, "model.fit=stretch").set_index("image")
    for file in files:
        measures = measure(np.asarray(Image.open(file).convert("RGB")) / 255)
        scores = [
            float(constant)
            + sum(float(weight) * measures[name] for name, weight in re.findall(r"(\w+) = ([-\d.e]+)", used))
            for constant, used in rules
        ]
        assert rows.logit_ungradable[file.name] == pytest.approx(logsumexp(scores), abs=0.01)

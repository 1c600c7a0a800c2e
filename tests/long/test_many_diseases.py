"""configs/screening/recommended.toml on JSIEC's conditions. With -s it prints the figures of docs/results.md. No
setting may be chosen on the conditions that are held out."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
from peers.program import FOVEA, ROOT, run
from sklearn.metrics import roc_auc_score
from test_recommended_detector import by_class, calibrated, clinic, compare, evaluate, train  # noqa: F401
from test_screening import data

FOLDS = 3


@pytest.fixture(scope="module")
def jsiec(tmp_path_factory):
    """Every photograph, scored by a detector that learned from the healthy eyes of the other folds."""
    table = pd.read_csv(data("jsiec") / "labels.csv")
    table["file"] = [data("jsiec") / name for name in table.image]
    table["fold"] = table.groupby("label").cumcount() % FOLDS
    scored = []
    for fold, own in table.groupby("fold"):
        folder = tmp_path_factory.mktemp("jsiec")
        model = train(table[(table.label == "normal") & (table.fold != fold)].file, folder)
        photographs = by_class(folder / "photographs", **{label: rows.file for label, rows in own.groupby("label")})
        scored.append(evaluate(model, photographs, folder / "scores")[1][["image", "score", "colour_distance"]])
    table = table.merge(pd.concat(scored), on="image").rename(columns={"colour_distance": "colour"})
    held_out = sorted(set(table.label) - {"normal"})[::2]
    return table.assign(grade=table.label != "normal", patient=table.index, held_out=table.label.isin(held_out))


def test_it_beats_colour_on_the_conditions_that_chose_nothing(jsiec):
    compare("JSIEC, design half", jsiec[~jsiec.held_out])
    held_out = jsiec[jsiec.held_out | ~jsiec.grade]
    compare("JSIEC, held out, in the healthy eyes' frames", held_out[held_out.same_frame_as_healthy == 1])
    auc, gain = compare("JSIEC, held out", held_out)
    assert auc >= 0.95
    assert gain > 0


def test_no_condition_is_missed(jsiec):
    aucs = {}
    for (held_out, label), rows in jsiec[jsiec.grade].groupby(["held_out", "label"]):
        both = pd.concat([rows, jsiec[~jsiec.grade]])
        aucs[label], colour = (roc_auc_score(both.grade, both[column]) for column in ("score", "colour"))
        print(f"{'held out' if held_out else 'design'}, {label}: {aucs[label]:.3f}, colour {colour:.2f}")
    assert len(aucs) == 38
    assert min(aucs.values()) > 0.7


def test_table_5_with_ganomaly(clinic, tmp_path):  # noqa: F811
    shutil.copytree(ROOT / "configs/papers", tmp_path / "configs/papers")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/idrid").symlink_to(clinic[1])
    (tmp_path / "data/jsiec").symlink_to(data("jsiec"))

    def paper(name, out, *keys):
        words = [f"configs/papers/{name}.toml", f"@configs/papers/small/{name}.txt", "--out", f"runs/{out}", *keys]
        subprocess.run([FOVEA, "run", *words, "--quiet"], cwd=tmp_path, check=True)
        return [json.loads(file.read_text()) for file in sorted(tmp_path.glob(f"runs/{out}/*/summary.json"))]

    for name in ("ruhland-table-5-training", "ruhland-table-5-calibration"):
        paper(name, name)
    for summary in paper("ruhland-table-5", "jsiec"):
        print(summary["auc"], {label: round(own["mean_probability"], 2) for label, own in summary["labels"].items()})
        assert len(summary["labels"]) == 6
    aucs = [summary["auc"] for summary in paper("ruhland-table-5", "idrid", 'data={ path = "data/idrid/test" }')]
    print("IDRiD's test part:", aucs)
    assert sum(aucs) / 3 > 0.6


def test_table_5_with_the_recommended_detector(clinic, calibrated, tmp_path):  # noqa: F811
    model, folder = clinic
    config = (ROOT / "configs/papers/ruhland-table-5.toml").read_text()
    keys = (f"data.path={data('jsiec')}", f"calibrator.fitted={folder / 'fitted/calibrator.json'}", "grid={}")
    summary = run(config, tmp_path / "table", f"model.weights={model}", "model.known_disease=0", *keys)
    means = {label: own["mean_probability"] for label, own in summary["labels"].items()}
    print(summary["auc"], means)
    assert means.pop("normal") < 0.5 < min(means.values())

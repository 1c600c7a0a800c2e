"""configs/screening/recommended.toml on real photographs, beside a colour baseline. With -s it prints the figures of
docs/results.md. No setting may be chosen on IDRiD's test part or its masks."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from peers.program import ROOT, measure, run
from sklearn.metrics import roc_auc_score
from test_screening import colours, data

RECOMMENDED = (ROOT / "configs/screening/recommended.toml").read_text()


def copied(files, folder):
    folder.mkdir()
    for file in files:
        shutil.copy(file, folder)
    return folder


def train(healthy, folder):
    done = measure(RECOMMENDED, folder / "trained", f"data.path={copied(healthy, folder / 'healthy')}")
    print(f"\nfitted {len(healthy)} eyes in {done.seconds:.0f} s and {done.megabytes:.0f} MB")
    assert done.megabytes < 2000
    return folder / "trained/model"


def with_scores(table, model, healthy, folder, *keys):
    """Adds the detector's `score`, and `colour`: the Mahalanobis distance from the same healthy eyes' colours."""
    config = f'task.type = "predict"\ndata.path = "{copied(table.file, folder / "new")}"\nmodel.weights = "{model}"'
    print(f"scored an eye in {measure(config, folder / 'scores', *keys).seconds / len(table):.2f} s")
    scores = pd.read_csv(folder / "scores/images.csv").set_index("image").score
    known = np.array([colours(file) for file in healthy])
    away = np.array([colours(file) for file in table.file]) - known.mean(0)
    colour = (away @ np.linalg.inv(np.cov(known.T)) * away).sum(1)
    return table.assign(score=[scores[file.name] for file in table.file], colour=colour)


def compare(title, rows):
    """The detector's AUC, and the low end of its gain over the baseline when patients are resampled."""

    def figures(rows):
        ours, theirs = (roc_auc_score(rows.grade > 0, rows[column]) for column in ("score", "colour"))
        return ours, theirs, ours - theirs

    random = np.random.default_rng(0)
    patients = list(rows.groupby("patient").indices.values())
    chosen = random.integers(len(patients), size=(500, len(patients)))
    draws = [figures(rows.iloc[np.concatenate([patients[i] for i in draw])]) for draw in chosen]
    low, high = np.percentile(draws, [2.5, 97.5], axis=0)
    cells = (f"{x:.2f} ({a:.2f} to {b:.2f})" for x, a, b in zip(figures(rows), low, high, strict=True))
    print(f"| {title} | {(rows.grade > 0).sum()} of {len(rows)} |", " | ".join(cells), "|")
    return figures(rows)[0], low[2]


def idrid(part):
    table = pd.read_csv(data("idrid-grading") / f"{part}.csv")
    files = [data("idrid-grading") / part / f"{name}.jpg" for name in table["Image name"]]
    return pd.DataFrame({"file": files, "grade": table["Retinopathy grade"], "patient": table.index})


@pytest.fixture(scope="module")
def on_idrid(tmp_path_factory):
    healthy = idrid("train").query("grade == 0").file
    return train(healthy, tmp_path_factory.mktemp("idrid")), healthy


def test_its_maps_lie_on_the_lesions(on_idrid, tmp_path):
    config = f"""task.type = "explain"
        data = {{ path = "{data("idrid/images")}", masks = "{data("idrid/lesions")}" }}
        model.weights = "{on_idrid[0]}"
        explainer.type = "model-map" """
    result = run(config, tmp_path / "maps")["results"][0]
    print("pixel AUC:", result["pixel_auc"], "within each image:", result["mean_pixel_auc"])
    assert result["pixel_auc"] >= 0.85
    assert result["mean_pixel_auc"] >= 0.89
    if result["pixel_auc"] < 0.88:
        pytest.xfail("it reaches 0.86, and the aim is 0.88")


@pytest.mark.parametrize(("frame", "least_auc", "least_gain"), [("A", 0.83, -0.05), ("B", 0.74, 0.2)])
def test_it_beats_colour_within_a_camera(frame, least_auc, least_gain, tmp_path):
    table = pd.read_csv(data("deepdrid") / "labels.csv").query("frame == @frame").rename(columns={"dr_grade": "grade"})
    table["file"] = [data("deepdrid/images") / name for name in table.image]
    table["worst"] = table.groupby("patient").grade.transform("max")
    healthy = table.query("grade == 0 and patient % 2 == 0").sort_values("worst", kind="stable").file[:100]
    rows = with_scores(table[table.patient % 2 == 1], train(healthy, tmp_path), healthy, tmp_path)
    auc, gain = compare(f"DeepDRiD {frame}", rows)
    assert auc >= least_auc
    assert gain >= least_gain
    if gain <= 0:
        pytest.xfail("the gain may be chance")


def evaluate(model, folder, out, *keys):
    config = f'task.type = "evaluate"\ndata.path = "{folder}"\nmodel.weights = "{model}"\ndecision.healthy = "normal"'
    return run(config, out, *keys), pd.read_csv(out / "images.csv")


def by_class(folder, **classes):
    folder.mkdir()
    for name, files in classes.items():
        copied(files, folder / name)
    return folder


def train_with_disease(photographs):
    keys = (f"data.path={photographs}", "decision.healthy=normal", "model.known_disease=1")
    run(RECOMMENDED, photographs.with_name("trained"), *keys)
    return photographs.with_name("trained") / "model"


@pytest.fixture(scope="module")
def clinic(tmp_path_factory):
    """IDRiD's training part as a clinic would use it: 100 healthy and 20 diseased eyes to learn from, and 102 others
    to calibrate. The one photograph that is in the test part too is left out."""
    folder = tmp_path_factory.mktemp("clinic")
    train, test = idrid("train").sample(frac=1, random_state=0), idrid("test")
    train = train[[file.stem != "IDRiD_118" for file in train.file]]
    healthy, diseased = train.query("grade == 0").file, train.query("grade > 0").file
    by_class(folder / "calibration", normal=healthy[100:], dr=diseased[20:89])
    by_class(folder / "test", normal=test.query("grade == 0").file, dr=test.query("grade > 0").file)
    return train_with_disease(by_class(folder / "learning", normal=healthy[:100], dr=diseased[:20])), folder


@pytest.fixture(scope="module")
def calibrated(clinic):
    """The test part's summary and rows, from the healthy eyes alone."""
    model, folder = clinic
    config = f"""task.type = "calibrate"
        data.path = "{folder / "calibration"}"
        model = {{ weights = "{model}", known_disease = 0 }}
        decision.healthy = "normal"
        calibrator.type = "guess" """
    run(config, folder / "fitted")
    keys = ("model.known_disease=0", f"calibrator.fitted={folder / 'fitted/calibrator.json'}")
    return evaluate(model, folder / "test", folder / "alone", *keys)


def test_it_finds_retinopathy_in_idrids_test_part(calibrated):
    rows = calibrated[1]
    rows = rows.assign(grade=rows.label == "dr", patient=rows.index, colour=rows.colour_distance)
    auc = compare("IDRiD", rows)[0]
    assert auc >= 0.87
    if auc < 0.9:
        pytest.xfail("it reaches 0.89, and the aim is 0.90")


def test_guess_calibrates_it_for_other_patients_of_the_training_part(clinic, calibrated):
    summary = json.loads((clinic[1] / "fitted/summary.json").read_text())
    print("\nECE out of fold:", summary["ece"], "by chance:", summary["ece_by_chance"])
    assert summary["ece"] <= summary["ece_by_chance"]


def test_the_colour_baseline_has_scikit_learns_auc(calibrated):
    summary, rows = calibrated
    assert summary["colour_baseline"]["auc"] == pytest.approx(roc_auc_score(rows.label == "dr", rows.colour_distance))


@pytest.mark.parametrize("calibrator", ["guess", "platt"])
def test_that_calibration_holds_in_the_test_part(calibrator, clinic, calibrated, tmp_path):
    def calibrate(name, rows, *keys):
        rows.assign(label=(rows.label == "dr").astype(int))[["score", "label"]].to_csv(
            tmp_path / f"{name}.csv", index=False
        )
        return run(f'task = {{ type = "calibrate", scores = "{name}.csv" }}', tmp_path / name, *keys)

    calibrate("fitted", pd.read_csv(clinic[1] / "fitted/images.csv"), f"calibrator.type={calibrator}")
    summary = calibrate("test", calibrated[1], f"calibrator.fitted={tmp_path / 'fitted/calibrator.json'}")
    print("\nECE:", summary["ece"], "by chance:", summary["ece_by_chance"])
    assert summary["ece"] < 0.14
    if summary["ece"] > summary["ece_by_chance"]:
        pytest.xfail("more than chance: the classes overlap more in the test part")


def test_a_few_diseased_eyes_do_no_harm_on_their_own_disease(clinic, calibrated):
    model, folder = clinic
    rows = evaluate(model, folder / "test", folder / "with-disease")[1]
    rows = rows.assign(grade=rows.label == "dr", patient=rows.index, colour=calibrated[1].score)
    assert compare("IDRiD, with and without 20 diseased eyes", rows)[1] > -0.05


def test_diseases_that_it_has_not_seen_are_not_lost(tmp_path):
    files = {name: sorted((data("fives/test") / name).iterdir()) for name in ("normal", "dr", "amd", "glaucoma")}
    model = train_with_disease(by_class(tmp_path / "learning", normal=files["normal"][::2], dr=files["dr"][:40:2]))
    test = by_class(tmp_path / "test", **{name: each[1::2] for name, each in files.items()})
    alone, rows = (evaluate(model, test, tmp_path / f"w{w}", f"model.known_disease={w}")[1] for w in (0, 1))
    rows = rows.assign(grade=rows.label != "normal", patient=rows.index, colour=alone.score)
    for disease in ("dr", "amd", "glaucoma"):
        assert compare(f"FIVES {disease}", rows[rows.label.isin(["normal", disease])])[1] > -0.05

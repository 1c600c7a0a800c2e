"""The figures of `evaluate` on real photographs, against scikit-learn on the same outputs."""

import numpy as np
import pytest
from peers import program
from sklearn import metrics

CLASSES = ["amd", "dr", "glaucoma", "normal"]


def test_the_figures_equal_scikit_learns_on_fives(tmp_path):
    data, weights = program.real("data/fives/test"), program.real("reference/robustness/model")
    if not data or not weights:
        pytest.skip("FOVEA_DATA does not hold FIVES and the reference model")
    config = f"""task = {{ type = "evaluate", grades = {CLASSES} }}
        data = {{ type = "folder", path = "{data}" }}
        model = {{ weights = "{weights}" }}"""
    summary = program.run(config, tmp_path / "out")
    rows = program.rows(tmp_path / "out/images.csv")
    truth, answers = ([CLASSES.index(row[key]) for row in rows] for key in ("label", "predicted"))
    probabilities = np.array([[float(row[f"p_{name}"]) for name in CLASSES] for row in rows])
    expected = {
        "accuracy": metrics.accuracy_score(truth, answers),
        "f1_weighted": metrics.f1_score(truth, answers, average="weighted"),
        "f1_macro": metrics.f1_score(truth, answers, average="macro"),
        "mcc": metrics.matthews_corrcoef(truth, answers),
        "kappa_quadratic": metrics.cohen_kappa_score(truth, answers, weights="quadratic"),
        "auc": metrics.roc_auc_score(truth, probabilities, multi_class="ovr"),
        "average_precision": metrics.average_precision_score(np.eye(4)[truth], probabilities),
    }
    assert {key: summary[key] for key in expected} == pytest.approx(expected, abs=1e-9)

"""The clinic's figures on DeepDRiD, against scikit-learn, SciPy and pandas on the same outputs."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from peers import program
from scipy import stats
from sklearn import linear_model, metrics

PREVALENCE = 0.08


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """One network with its threshold, and the same at a smaller input size, on 100 patients."""
    data, weights = program.real("data/deepdrid"), program.real("reference/real/resnet18")
    if not data or not weights:
        pytest.skip("FOVEA_DATA does not hold DeepDRiD and the reference network")
    folder = tmp_path_factory.mktemp("clinic")

    def run(name, task, more):
        config = f"""task = {{ {task} }}
            model = {{ weights = "{weights}", size = {160 if name == "small" else 224} }}
            decision.healthy = ["clear"]
            {more}
            [data]
            type = "table"
            path = "{data}/labels.csv"
            images = "{data}/images"
            label_column = "dr_grade"
            label_map = {{ 0 = "clear", 1 = "clear", 2 = "refer", 3 = "refer", 4 = "refer" }}
            strata = ["eye", {{ column = "clarity", cuts = [8] }}]
            sample = 100
            sample_by = "patient"
            """
        summary = program.run(config, folder / name)
        images = pd.read_csv(folder / name / "images.csv")
        images = images.assign(diseased=images.label == "refer", referred=images.predicted == "refer")
        return SimpleNamespace(summary=summary, images=images.assign(score=images.logit_refer - images.logit_clear))

    fit = run("fit", 'type = "calibrate", sensitivity = 0.5', 'calibrator.type = "platt"')
    own = run("own", f'type = "evaluate", prevalence = {PREVALENCE}', 'calibrator.fitted = "fit/calibrator.json"')
    small = run("small", 'type = "evaluate"', "")
    gate = 'task = { type = "compare", runs = ["own", "small"], baseline = "own", tolerance = 0.05 }'
    return SimpleNamespace(fit=fit, own=own, small=small, gate=program.run(gate, folder / "gate"))


def by_patient(images):
    return images.groupby("group")[["diseased", "referred"]].any()


def check_referrals(figures, rows):
    """Weighting the rows to the prevalence gives the predictive values without Bayes's rule."""
    share = rows.diseased.mean()
    weights = np.where(rows.diseased, PREVALENCE / share, (1 - PREVALENCE) / (1 - share))
    precision, recall, _, _ = metrics.precision_recall_fscore_support(
        rows.diseased, rows.referred, sample_weight=weights
    )
    expected = {
        "sensitivity": recall[1],
        "specificity": recall[0],
        "ppv": precision[1],
        "npv": precision[0],
        "referrals_per_1000": 1000 * np.average(rows.referred, weights=weights),
    }
    assert {key: figures[key] for key in expected} == pytest.approx(expected)


def test_the_threshold_is_the_first_point_of_the_roc_curve_with_that_sensitivity(runs):
    images = runs.own.images
    alarms, found, _ = metrics.roc_curve(images.diseased, images.score, drop_intermediate=False)
    first = np.argmax(found >= 0.5)
    assert runs.own.summary["sensitivity"] == pytest.approx(found[first])
    assert runs.own.summary["specificity"] == pytest.approx(1 - alarms[first])


def test_the_probabilities_are_a_logistic_regressions_on_platts_targets(runs):
    images = runs.own.images
    diseased, healthy = images.diseased.sum(), (~images.diseased).sum()
    targets = np.where(images.diseased, (diseased + 1) / (diseased + 2), 1 / (healthy + 2))
    scores = images[["score"]].to_numpy()
    fit = linear_model.LogisticRegression(C=np.inf, tol=1e-10).fit(
        np.vstack([scores, scores]), np.repeat([1, 0], len(scores)), np.concatenate([targets, 1 - targets])
    )
    assert images.probability.to_numpy() == pytest.approx(fit.predict_proba(scores)[:, 1], abs=1e-4)


def test_the_figures_by_photograph_patient_and_stratum(runs):
    summary, images = runs.own.summary, runs.own.images
    check_referrals(summary, images)
    patients = by_patient(images)
    check_referrals(summary["patients"], patients)
    found = patients.referred[patients.diseased]
    wilson = stats.binomtest(int(found.sum()), len(found)).proportion_ci(method="wilson")
    assert summary["patients"]["intervals"]["sensitivity"] == pytest.approx(list(wilson))

    for column in ["eye", "clarity"]:
        for value, rows in images.groupby(f"stratum_{column}"):
            figures = summary["strata"][column][value]
            check_referrals(figures, rows)
            check_referrals(figures["patients"], by_patient(rows))
            assert figures["auc"] == pytest.approx(metrics.roc_auc_score(rows.diseased, rows.score))
        found = images[images.diseased].groupby(f"stratum_{column}").referred.mean()
        assert summary["worst_strata"][column]["sensitivity"]["stratum"] == found.idxmin()


def test_the_paired_tests_count_patients(runs):
    own, small = runs.own.images, runs.small.images
    gains = (small.referred == small.diseased).astype(int) - (own.referred == own.diseased)
    assert (runs.gate["regressions"], runs.gate["fixes"]) == ((gains < 0).sum(), (gains > 0).sum())
    net = gains.groupby(own.group).sum()
    (accuracy,) = (test for test in runs.gate["tests"] if test["figure"] == "accuracy")
    assert accuracy["p"] == pytest.approx(stats.binomtest(int((net > 0).sum()), int((net != 0).sum())).pvalue)

    def difference(weights=None):
        first, second = (metrics.roc_auc_score(own.diseased, run.score, sample_weight=weights) for run in (own, small))
        return second - first

    (test,) = runs.gate["auc_tests"]
    assert test["difference"] == pytest.approx(difference())
    patients, names = pd.factorize(own.group)
    draws = np.random.default_rng(0).multinomial(len(names), np.full(len(names), 1 / len(names)), 1000)
    low, high = test["intervals"]["difference"]
    assert (high - low) / 2 / 1.96 == pytest.approx(np.std([difference(draw[patients]) for draw in draws]), rel=0.1)

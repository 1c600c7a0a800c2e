"""Whether `fragile` photographs are more often wrong than `steady` ones, beyond what the clean margin tells."""

import numpy as np
import pandas as pd
import pytest
from peers import program
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

DATA = """
[data]
type = "table"
path = "{folder}/labels.csv"
images = "{folder}/images"
image_column = "image"
label_column = "dr_grade"
group_column = "patient"
label_map = {{ 0 = "clear", 1 = "clear", 2 = "refer", 3 = "refer", 4 = "refer" }}
"""
# As it stands, the reference network is at chance on these cameras.
TRAIN = """
task = {{ type = "train", epochs = 4, split = [0.5, 0, 0.5] }}
model = {{ weights = "{weights}", trainable_blocks = 2 }}
"""
PREDICT = """
task.type = "predict"
model.weights = "{trained}/model"
decision.healthy = ["clear"]
quality.type = "gradability"
perturbation = {{ type = "uneven-light", strength = 0.25 }}
"""


def odds_ratio(rows):
    """Of a wrong answer, for fragile against steady, at the same clean margin."""
    model = LogisticRegression(C=1e6, max_iter=1000).fit(rows[["fragile", "margin"]].to_numpy(float), rows.wrong)
    return np.exp(model.coef_[0, 0])


def interval(rows, figure):
    """At 95%, by resampling patients."""
    patients = list(rows.groupby("patient").indices.values())
    random = np.random.default_rng(0)
    draws = (random.integers(len(patients), size=len(patients)) for _ in range(500))
    return np.percentile(
        [figure(rows.iloc[np.concatenate([patients[i] for i in draw])]) for draw in draws], [2.5, 97.5]
    )


def report(predictions, labels):
    rows = predictions.merge(labels, on="image")
    rows["wrong"] = (rows.predicted == "refer") != (rows.dr_grade >= 2)
    rows["margin"] = (rows.logit_refer - rows.logit_clear).abs()
    rows["fragile"] = rows.trust == "fragile"
    print("AUC for disease:", roc_auc_score(rows.dr_grade >= 2, rows.logit_refer - rows.logit_clear))
    print(rows.patient.nunique(), "patients")
    print(rows.groupby("trust").agg(count=("wrong", "size"), wrong=("wrong", "sum"), margin=("margin", "median")))
    pair = rows[rows.trust.isin(["fragile", "steady"])]
    print(pair.groupby([pd.qcut(pair.margin, 3), "trust"], observed=False).wrong.agg(["size", "sum"]))
    print("odds ratio at the same margin:", odds_ratio(pair), interval(pair, odds_ratio))
    print("AUC for a wrong answer:", roc_auc_score(pair.wrong, -pair.margin), roc_auc_score(pair.wrong, pair.fragile))
    return pair


def test_fragile_photographs_are_more_often_wrong_than_steady_ones(tmp_path):
    data, weights = program.real("data/deepdrid"), program.real("reference/real/resnet18")
    if not data or not weights:
        pytest.skip("FOVEA_DATA does not hold DeepDRiD and the reference ResNet-18")
    table, trained = DATA.format(folder=data), tmp_path / "trained"
    program.run(TRAIN.format(weights=weights) + table, trained)
    test_part = f'split = {{ run = "{trained}", part = "test" }}'
    program.run(PREDICT.format(trained=trained) + table + test_part, tmp_path / "out")
    pair = report(pd.read_csv(tmp_path / "out/images.csv"), pd.read_csv(data / "labels.csv"))
    assert pair.wrong[pair.fragile].mean() > pair.wrong[~pair.fragile].mean()

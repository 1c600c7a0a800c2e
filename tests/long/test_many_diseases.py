"""configs/screening/recommended.toml on JSIEC's conditions. With -s it prints the figures of docs/results.md. No
setting may be chosen on the conditions that are held out."""

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score
from test_recommended_detector import by_class, compare, evaluate, train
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

"""configs/papers with their small overrides, on real photographs. With -s it prints the figures of docs/results.md."""

import json
import shutil
import subprocess

import pandas as pd
import pytest
from peers.program import FOVEA, ROOT
from test_papers_on_idrid import folder  # noqa: F401
from test_screening import data


@pytest.fixture
def paper(folder, tmp_path):  # noqa: F811
    shutil.copytree(ROOT / "configs/papers", tmp_path / "configs/papers")
    (tmp_path / "data").mkdir()
    (tmp_path / "data/idrid").symlink_to(folder)
    (tmp_path / "data/fives").symlink_to(data("fives/test"))

    def run(name):
        words = [f"configs/papers/{name}.toml", f"@configs/papers/small/{name}.txt", "--quiet"]
        subprocess.run([FOVEA, "run", *words], cwd=tmp_path, check=True)
        subprocess.run([FOVEA, "table", f"runs/{name}"], cwd=tmp_path, check=True)
        return tmp_path / "runs" / name

    return run


def test_the_semantic_recipe_misses_less_disease_and_refers_no_more_healthy_eyes(paper):
    paper("direct-lsr-training")
    attacked = pd.read_csv(paper("direct-lsr-table-7") / "grid.csv").groupby("recipe").mean(numeric_only=True)
    summary = json.loads((paper("direct-lsr-figures-8-9") / "dataset-idrid/summary.json").read_text())
    print(pd.json_normalize(summary["tests"]).query("perturbation == 'mean'").to_string())
    gain = attacked.loc["semantic"] - attacked.loc["standard"]
    assert gain.attacked_sensitivity > 0.1
    assert gain.attacked_specificity > 0


def test_a_pretrained_vit_learns_under_each_of_the_five_recipes(paper):
    means = pd.read_csv(paper("ruhland-table-2") / "grid.csv").groupby("recipe")[["accuracy", "auc"]].mean()
    assert len(means) == 5
    assert means.accuracy.min() > 0.4  # chance is a quarter
    assert means.auc.min() > 0.7

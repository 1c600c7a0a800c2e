"""Whether the camera battery foretells real cameras. With -s it prints the figures of docs/results.md."""

import json

import numpy as np
import pandas as pd
import pytest
from peers.program import ROOT, real
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score
from test_new_clinic import FLIPS, PORTABLE, Trials

# Each is the portable recipe with these keys changed.
*RESNET, FLIP = FLIPS
JITTER = 'augmentation=[{ type = "flip", probability = 0.5 }, { type = "colour-jitter" }]'
GRAHAM = 'model.filter=[{ type = "ben-graham" }]'
BRIEF = ("task.warmup=0", "task.split=[1,0,0]")
SMALL = (*RESNET, *BRIEF, "task.epochs=2", "model.trainable_blocks=2")
RECIPES = {
    "flips": (*FLIPS, "task.epochs=8"),
    "small-graham": (*SMALL, FLIP, GRAHAM),
    "small-equalise": (*SMALL, FLIP, 'model.filter=[{ type = "equalise" }]'),
    "small-jitter": (*SMALL, JITTER),
    "small-faults": SMALL,
    "small-faults-graham": (*SMALL, GRAHAM),
    "dino": (*BRIEF, "task.epochs=3", "model.size=224"),
}
BATTERY = ("data.sample=32", "task.chance=2", "optimizer.max_queries=4", "task.pictures=0", "decision.healthy=clear")
CAMERAS = ["A", "B", "JSIEC"]


def model_of(trials, recipe):
    if recipe == "reference":
        weights = real("reference/real/resnet18") or pytest.skip("needs reference/real below FOVEA_DATA")
        return f"model={{ weights = '{weights}', fit = 'fundus' }}"
    if not (trials.folder / f"{recipe}-idrid").exists():
        trials.run("train", f"{recipe}-idrid", trials.part("idrid-train"), *RECIPES[recipe], config=PORTABLE)
    return f"model.weights={trials.folder / f'{recipe}-idrid/model'}"


def figures(trials, recipe):
    def auc(rows):
        return roc_auc_score(rows.refer, rows.score)

    model, out = model_of(trials, recipe), trials.folder / f"{recipe}-battery"
    home, deepdrid, jsiec = (
        trials.scores(f"{recipe}-idrid-on-{part}", model, part) for part in ("idrid-test", "development", "jsiec")
    )
    if not out.exists():
        battery = ROOT / "configs/camera.toml"
        trials.run("robustness", out.name, model, trials.part("idrid-test"), *BATTERY, config=battery)
    faults = pd.DataFrame(json.loads((out / "summary.json").read_text())["results"])
    return {
        "by chance": faults.chance_accuracy.mean(),
        "searched": faults.attacked_accuracy.mean(),
        "kept": (faults.chance_accuracy - faults.clean_accuracy).mean(),
        "home accuracy": ((home.score > 0) == home.refer).mean(),
        "home AUC": auc(home),
        **{frame: auc(deepdrid[deepdrid.frame == frame]) for frame in "AB"},
        "JSIEC": auc(jsiec),
    }


@pytest.mark.filterwarnings("ignore::scipy.stats.ConstantInputWarning")
def test_the_battery_is_not_shown_to_rank_models_better_than_accuracy_at_home(tmp_path):
    trials = Trials(tmp_path)
    deepdrid = trials.parts["deepdrid-train"]
    trials.parts["development"] = deepdrid[deepdrid.image.str.endswith(("_l1.jpg", "_r2.jpg"))]
    models = pd.DataFrame({recipe: figures(trials, recipe) for recipe in ("reference", *RECIPES)}).T
    models["abroad"] = models[CAMERAS].mean(axis=1)
    print("\n", models.round(3).to_string())

    draws = [models.iloc[draw] for draw in np.random.default_rng(0).integers(len(models), size=(1000, len(models)))]
    resampled = {}
    for forecast in models.columns[:5]:
        resampled[forecast] = np.array([spearmanr(draw[forecast], draw.abroad).statistic for draw in draws])
        cells = [f"{spearmanr(models[forecast], models[camera]).statistic:.2f}" for camera in (*CAMERAS, "abroad")]
        print(forecast, *cells, np.nanpercentile(resampled[forecast], [2.5, 97.5]).round(2))
    for forecast in ("by chance", "searched"):
        low, high = np.nanpercentile(resampled[forecast] - resampled["home accuracy"], [2.5, 97.5])
        print(f"{forecast} less home accuracy: {low:.2f} to {high:.2f}")
        assert low < 0 < high

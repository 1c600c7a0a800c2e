"""The attention mask with a pretrained ResNet-18 on IDRiD, and GANomaly's three losses. With -s it prints the
figures of docs/results.md. IDRiD's test part chose nothing."""

import functools

import numpy as np
import pandas as pd
import pytest
from peers.program import ROOT, measure, run
from scipy import stats
from sklearn.metrics import roc_auc_score
from test_recommended_detector import compare, copied, idrid, with_scores
from test_screening import data, fitted

RESNET = 'model={ weights = "hf://timm/resnet18.a1_in1k", fit = "fundus", size = 224, trainable_blocks = 4 }'
SCHEDULE = ("task.epochs=12", "task.learning_rate=1e-3", "task.warmup=1", "task.split=[1,0,0]")
REFERRAL = 'decision={ healthy = "clear" }'


def config(name):
    return (ROOT / "configs" / name).read_text()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """IDRiD's two parts, each as `clear` and `refer`, without the training photograph that is in the test part too."""
    folder = tmp_path_factory.mktemp("idrid")
    for part in ("train", "test"):
        table = idrid(part)
        table = table[[part == "test" or file.stem != "IDRiD_118" for file in table.file]]
        (folder / part).mkdir()
        copied(table.query("grade < 2").file, folder / part / "clear")
        copied(table.query("grade >= 2").file, folder / part / "refer")
    return folder


@pytest.fixture(scope="module")
def classifier(folder):
    @functools.cache
    def trained(recipe):
        run(config(f"training/{recipe}.toml"), folder / recipe, f"data.path={folder / 'train'}", RESNET, *SCHEDULE)
        return folder / recipe / "model"

    return trained


def trained_further(folder, name, *keys):
    """At a rate that lets a mask close, and so with the classifier frozen but for its head."""
    run(config("explaining/masked.toml"), folder / name, f"data.path={folder / 'train'}", "task.epochs=3",
        "task.learning_rate=3e-3", "task.split=[1,0,0]", *keys)  # fmt: skip
    return folder / name / "model"


@pytest.fixture(scope="module")
def masked(folder, classifier):
    inner = f'model.classifier={{ weights = "{classifier("standard")}", trainable_blocks = 0 }}'
    return trained_further(folder, "masked", inner)


def test_the_mask_beside_as_much_training_without_it(folder, classifier, masked):
    plain = f'model={{ weights = "{classifier("standard")}", trainable_blocks = 0 }}'
    right = {}
    for name, model in {"without": trained_further(folder, "unmasked", plain), "with": masked}.items():
        keys = (f"data.path={folder / 'test'}", f"model.weights={model}", REFERRAL)
        summary = run(config("explaining/masked-evaluation.toml"), folder / f"{name}-mask", *keys)
        images = pd.read_csv(folder / f"{name}-mask/images.csv")
        right[name] = images.label == images.predicted
        print(name, {key: (summary[key], summary["intervals"][key]) for key in ("accuracy", "auc")})
        assert summary["accuracy"] == pytest.approx(right[name].mean())
    gained, lost = (right["with"] & ~right["without"]).sum(), (right["without"] & ~right["with"]).sum()
    print(f"right only with: {gained}, only without: {lost}, p = {stats.binomtest(gained, gained + lost).pvalue:.2f}")


@pytest.mark.parametrize("loss", ["plain", "kl", "mask"])
def test_ganomaly_beside_colour(loss, request, tmp_path):
    healthy = idrid("train").query("grade == 0").file
    keys = {"plain": [], "kl": ["model.kl_weight=0.3"], "mask": []}[loss]
    if loss == "mask":
        keys = [f"model.mask.weights={request.getfixturevalue('masked')}"]
    training = """
        task = { type = "train", epochs = 50, split = [1, 0, 0], learning_rate = 5e-4, schedule = "cosine" }
        model = { type = "ganomaly", size = 128, width = 32, fit = "fundus" }
        augmentation = { type = "flip", probability = 0.5 }
    """
    done = measure(training, tmp_path / "trained", f"data.path={copied(healthy, tmp_path / 'healthy')}", *keys)
    print(f"\n{loss}: trained in {done.seconds:.0f} s")
    model = tmp_path / "trained/model"
    for score in ("latent", "reconstruction"):
        (tmp_path / score).mkdir()
        rows = with_scores(idrid("test"), model, healthy, tmp_path / score, f"model.score={score}")
        compare(f"{loss}, {score}", rows)
        print(f"rank correlation with the colour baseline: {stats.spearmanr(rows.score, rows.colour)[0]:.2f}")

    maps = f"""task.type = "explain"
        data = {{ path = "{data("idrid/images")}", masks = "{data("idrid/lesions")}" }}
        model.weights = "{model}"
        explainer.type = "model-map" """
    reported = run(maps, tmp_path / "maps")["results"][0]["pixel_auc"]
    errors, marks = [], []
    for row in pd.read_csv(tmp_path / "maps/images.csv").itertuples():
        photograph = data("idrid/images") / row.image
        _, lit, lesions = fitted(photograph, data("idrid/lesions") / f"{photograph.stem}.png", 128)
        errors.append(np.load(tmp_path / "maps" / row.map)[lit])
        marks.append(lesions[lit])
    share = np.median([error[mark].sum() / error.sum() for error, mark in zip(errors, marks, strict=True)])
    errors, marks = np.concatenate(errors), np.concatenate(marks)
    print(
        f"pixel AUC {reported:.2f}; error {errors[marks].mean():.3f} on lesions, {errors[~marks].mean():.3f} elsewhere"
    )
    print(f"lesions hold a median {share:.1%} of an eye's error")
    assert reported == pytest.approx(roc_auc_score(marks, errors), abs=0.03)

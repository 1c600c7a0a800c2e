"""`site`, `adapt` and configs/training/portable.toml on real cameras. With -s it prints the figures of docs/results.md.
No setting may be chosen on a test part."""

import json
import subprocess

import numpy as np
import pandas as pd
import pytest
from peers.program import FOVEA, ROOT, run
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from test_recommended_detector import idrid
from test_screening import data

PORTABLE = ROOT / "configs/training/portable.toml"
# Each is identical to a photograph of the test part, or to an earlier one of the training part.
COPIES = [f"IDRiD_{number}" for number in (118, 279, 327, 333, 375, 391)]
FLIPS = ("model.weights=hf://timm/resnet18.a1_in1k", "model.size=224", "task.learning_rate=1e-3", "task.batch_size=16")
FLIPS += ('augmentation=[{ type = "flip", probability = 0.5 }]',)
# `site` sees only the fitted photograph, so the smallest network does for it.
ANY_MODEL = (f"model.weights={ROOT / 'configs/quickstart/model'}", "model.fit=fundus", "decision.healthy=normal")
ANY_MODEL += ("data.label_map={ clear = 'normal', refer = 'dr' }",)
DIRECTIONS = [("idrid", "deepdrid"), ("deepdrid", "idrid")]


def parts():
    deepdrid = pd.read_csv(data("deepdrid") / "labels.csv").rename(columns={"dr_grade": "grade"})
    deepdrid["file"] = [data("deepdrid/images") / name for name in deepdrid.image]
    folders = enumerate(("normal", "dr1", "dr2", "dr3"))
    jsiec = [(file, grade) for grade, name in folders for file in sorted((data("jsiec") / name).iterdir())]
    training = idrid("train")
    tables = {
        "idrid-train": training[[file.stem not in COPIES for file in training.file]],
        "idrid-test": idrid("test"),
        "deepdrid-train": deepdrid[deepdrid.patient % 2 == 0],
        "deepdrid-test": deepdrid[deepdrid.patient % 2 == 1],
        "jsiec": pd.DataFrame(jsiec, columns=["file", "grade"]).reset_index(names="patient"),
    }
    return {name: labelled(table) for name, table in tables.items()}


def labelled(table):
    labels = np.where(table.grade >= 2, "refer", "clear")
    names = [f"{label}/{file.name}" for label, file in zip(labels, table.file, strict=True)]
    return table.assign(refer=table.grade >= 2, label=labels, image=names).reset_index(drop=True)


class Trials:
    def __init__(self, folder):
        self.folder, self.parts, self.random = folder, parts(), np.random.default_rng(0)
        (folder / "plain.toml").write_text('decision.healthy = "clear"')

    def link(self, name, table):
        for image, file in zip(table.image, table.file, strict=True):
            link = self.folder / "data" / name / image
            link.parent.mkdir(parents=True, exist_ok=True)
            link.unlink(missing_ok=True)
            link.symlink_to(file)
        return f"data.path={self.folder / 'data' / name}"

    def part(self, name):
        return self.link(name, self.parts[name])

    def run(self, task, name, *keys, config=None):
        words = [FOVEA, "run", config or self.folder / "plain.toml", "--out", self.folder / name, "--quiet", "--json"]
        return json.loads(subprocess.check_output([*words, f"task.type={task}", *keys]))

    def model(self, recipe, home):
        name = f"{recipe}-{home}"
        if not (self.folder / name).exists():
            keys = (*FLIPS, f"task.epochs={8 if home == 'idrid' else 6}") if recipe == "flips" else ()
            self.run("train", name, self.part(f"{home}-train"), *keys, config=PORTABLE)
        return f"model.weights={self.folder / name / 'model'}"

    def scores(self, name, model, part):
        if not (self.folder / name).exists():
            self.run("predict", name, model, self.part(part))
        images = pd.read_csv(self.folder / name / "images.csv").set_index("image")
        return self.parts[part].join((images.logit_refer - images.logit_clear).rename("score"), on="image")

    def draw(self, table, count, diseased):
        ill = round(count * diseased)
        sides = ((table[table.refer], ill), (table[~table.refer], count - ill))
        return pd.concat([side.sample(size, random_state=self.random) for side, size in sides])

    def to_label(self, table):
        """The rule of to-label.csv, from another start."""
        return table.sort_values("score").iloc[((np.arange(50) + self.random.random()) * len(table) / 50).astype(int)]

    def grades(self, table):
        table[["image", "label"]].to_csv(self.folder / "graded.csv", index=False)
        return f"task.labels={self.folder / 'graded.csv'}"


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    return Trials(tmp_path_factory.mktemp("clinic"))


@pytest.mark.parametrize("camera", ["IDRiD", "A"])
def test_alarms(trials, camera):
    training, test = trials.parts["deepdrid-train"], trials.parts["deepdrid-test"]
    pools = {"IDRiD": trials.parts["idrid-train"], "JSIEC": trials.parts["jsiec"]}
    pools |= {frame: test[test.frame == frame] for frame in "AB"}
    home = trials.draw(trials.parts["idrid-test"] if camera == "IDRiD" else training[training.frame == "A"], 60, 0.35)
    trials.run("evaluate", f"home-{camera}", trials.link(f"home-{camera}", home), *ANY_MODEL)

    own = pools.pop(camera)
    haze = 'task.type = "perturb"\nperturbation = { type = "haze", strength = 0.5 }'
    run(haze, trials.folder / f"hazy-{camera}", trials.link(f"own-{camera}", own))
    hazy = {image: (trials.folder / f"hazy-{camera}/images" / image).with_suffix(".png") for image in own.image}

    def third_hazy():
        week = trials.draw(own, 50, 0.35).sample(frac=1, random_state=trials.random)
        files = [hazy[image] for image in week.image[:17]] + list(week.file[17:])
        return week.assign(file=files)

    kinds = {name: [trials.draw(pool, 50, 0.35) for _ in range(20)] for name, pool in pools.items()}
    kinds["home"] = [trials.draw(own, 50, 0.35) for _ in range(100)]
    kinds["sicker"] = [trials.draw(own, 50, 0.7) for _ in range(100)]
    kinds["haze"] = [third_hazy() for _ in range(40)]
    shares = {}
    for kind, draws in kinds.items():
        weeks = [week.assign(image=f"{number}/" + week.image) for number, week in enumerate(draws)]
        keys = (trials.link(f"{kind}-{camera}", pd.concat(weeks)), "data.strata=week", *ANY_MODEL)
        summary = trials.run("site", f"site-{kind}-{camera}", f"task.home={trials.folder}/home-{camera}", *keys)
        alarms = np.mean([week["alarm"] for week in summary["strata"]["week"].values()])
        unfamiliar = summary["shift"]["unfamiliar"]
        print(f"\n{camera} against {kind}: alarms {alarms:.0%} of {len(draws)}, unfamiliar {unfamiliar:.0%}", end="")
        shares[kind] = alarms
    assert max(shares.pop("home"), shares.pop("sicker")) <= 0.05
    assert shares.pop("haze") >= 0.65
    assert min(shares.values()) >= 0.95


def test_the_estimate_holds_the_truth(trials):
    model = trials.model("flips", "idrid")
    trials.run("evaluate", "home", model, trials.part("idrid-test"))
    keys = (model, trials.part("deepdrid-test"))
    truth = trials.run("evaluate", "truth", *keys)
    table = trials.scores("flips-idrid-on-deepdrid-test", model, "deepdrid-test")
    site = ("site", "estimate", f"task.home={trials.folder / 'home'}", *keys)
    draws = [trials.run(*site, trials.grades(trials.to_label(table)))["estimate"]["intervals"] for _ in range(50)]
    samples = [trials.link(f"random-{i}", table.sample(50, random_state=trials.random)) for i in range(10)]
    at_random = [trials.run("evaluate", f"random-{i}", model, each)["intervals"] for i, each in enumerate(samples)]
    for key in ("sensitivity", "specificity", "auc"):
        held = np.mean([draw[key][0] <= truth[key] <= draw[key][1] for draw in draws])
        widths = [np.mean([np.diff(draw[key]) for draw in each]) for each in (draws, at_random)]
        print(f"\n{key}: held {held:.0%}, width {widths[0]:.3f}, at random {widths[1]:.3f}", end="")
        assert held >= 0.9


def by_frame(figure, rows):
    frames = {frame: rows[rows.frame == frame] for frame in "AB" if "frame" in rows}
    return pd.Series({name: figure(each) for name, each in ({"all": rows} | frames).items()})


@pytest.mark.parametrize(("home", "abroad"), DIRECTIONS)
def test_adapting_helps_other_patients(trials, home, abroad):
    def balanced(rows):
        return balanced_accuracy_score(rows.refer, rows.score > 0)

    model = trials.model("flips", home)
    before = by_frame(balanced, trials.scores(f"flips-{home}-on-{abroad}-test", model, f"{abroad}-test"))
    clinic = trials.scores(f"flips-{home}-on-{abroad}-train", model, f"{abroad}-train")
    after = []
    for draw in range(5):
        labels = trials.grades(trials.to_label(clinic))
        kept = trials.run("adapt", f"adapted-{home}", model, trials.part(f"{abroad}-train"), labels)["kept"]
        adapted = f"model.weights={trials.folder / f'adapted-{home}/model'}"
        after.append(by_frame(balanced, trials.scores(f"adapted-{home}-{draw}", adapted, f"{abroad}-test")))
        print(f"\n{kept}: {after[-1].round(3).to_dict()}", end="")
    mean = pd.DataFrame(after).mean()
    print(f"\n{home} to {abroad}: {before.round(3).to_dict()} becomes {mean.round(3).to_dict()}")
    assert mean["all"] > before["all"]


@pytest.mark.parametrize(("home", "abroad"), DIRECTIONS)
def test_the_portable_recipe_carries_over(trials, home, abroad):
    def auc(recipe, clinic):
        rows = trials.scores(f"{recipe}-{home}-on-{clinic}-test", trials.model(recipe, home), f"{clinic}-test")
        figures = by_frame(lambda each: roc_auc_score(each.refer, each.score), rows)
        print(f"\n{recipe} from {home} on {clinic}: {figures.round(3).to_dict()}", end="")
        return figures["all"]

    assert auc("portable", abroad) > max(auc("flips", abroad), 0.87 if home == "idrid" else 0.82)
    assert auc("portable", home) > auc("flips", home) - 0.02

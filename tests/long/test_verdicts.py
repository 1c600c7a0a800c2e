"""The optimizers' verdicts on real photographs, against the worst cases that a dense search found."""

import json
from statistics import mean

import pytest
from peers.program import real, rows, run

IMAGES = real("data/fives/test")
REFERENCE = real("reference/robustness")
pytestmark = pytest.mark.skipif(
    not (IMAGES and REFERENCE), reason="FOVEA_DATA lacks fives/test or the reference values"
)

CASES = {"geometric": 0.05, "illumination": 0.1, "motion-blur": 9}
PARAMETERS = ["rotation", "shift_x", "shift_y", "scale_x", "scale_y", "brightness", "contrast", "angle", "direction"]
# A margin or bound this close to the dense search's counts as agreeing with it.
TOLERANCE = 0.02


def config(task, images, rest="", data=""):
    return (
        f'[task]\n{task}\n[data]\ntype = "folder"\npath = {json.dumps(str(images))}\n{data}\n'
        f'[model]\ntype = "resnet"\nweights = {json.dumps(str(REFERENCE / "model"))}\n{rest}\n'
    )


def perturbation(name):
    return f'[[perturbation]]\ntype = "{name}"\nstrength = {CASES[name]}\n'


def search(out, optimizer, stop="verdict", data=""):
    """The row of each correctly classified image, by image and perturbation."""
    tables = "".join(map(perturbation, CASES)) + f"[optimizer]\n{optimizer}"
    run(config(f'type = "robustness"\nstop = "{stop}"\npictures = 0\nmaps = 0', IMAGES, tables, data), out)
    return {(row["image"], row["perturbation"]): row for row in rows(out / "images.csv") if row["verdict"] != "wrong"}


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    """Gives an optimizer's rows, each with the dense search's worst margin as `reference`."""
    dense = {(row["image"], row["perturbation"]): row for row in rows(REFERENCE / "worst-cases.csv")}
    known = {}

    def of(optimizer):
        if optimizer not in known:
            found = search(tmp_path_factory.mktemp("verdicts") / optimizer, f'type = "{optimizer}"')
            assert found.keys() == dense.keys()
            known[optimizer] = [row | {"reference": float(dense[key]["worst_margin"])} for key, row in found.items()]
        return known[optimizer]

    return of


@pytest.mark.parametrize(("optimizer", "share"), [("direct-lsr", 0.95), ("auto", 0.98)])
def test_what_the_dense_search_breaks_is_broken_and_never_robust(verdicts, optimizer, share):
    breakable = [row for row in verdicts(optimizer) if row["reference"] < -TOLERANCE]
    assert [row for row in breakable if row["verdict"] == "robust"] == []
    assert mean(row["verdict"] == "broken" for row in breakable) >= share


@pytest.mark.parametrize(("optimizer", "share"), [("direct-lsr", 0.2), ("auto", 0.05)])
def test_few_of_the_others_are_undecided(verdicts, optimizer, share):
    assert mean(row["verdict"] == "undecided" for row in verdicts(optimizer) if row["reference"] > 0) <= share


@pytest.mark.parametrize("optimizer", ["direct-lsr", "auto"])
def test_the_bound_lies_below_the_dense_search(verdicts, optimizer):
    robust = [row for row in verdicts(optimizer) if row["verdict"] == "robust"]
    assert mean(float(row["lower_bound"]) <= row["reference"] + TOLERANCE for row in robust) >= 0.98


@pytest.mark.parametrize(("optimizer", "queries"), [("direct-lsr", 250), ("auto", 60)])
def test_a_verdict_takes_few_queries(verdicts, optimizer, queries):
    assert mean(int(row["queries"]) for row in verdicts(optimizer)) <= queries


def replay(row, folder):
    """The margin of a row's worst case, from `perturb` and then `predict`, each in a process of its own."""
    photograph = folder / "clean" / row["image"]
    photograph.parent.mkdir(parents=True)
    photograph.write_bytes((IMAGES / row["image"]).read_bytes())
    at = ", ".join(f"{name} = {row[name]}" for name in PARAMETERS if row.get(name))
    task = f'type = "perturb"\nat = {{ {at} }}'
    run(config(task, folder / "clean", perturbation(row["perturbation"])), folder / "perturbed")
    run(config('type = "predict"', folder / "perturbed/images"), folder / "predicted")
    (answer,) = rows(folder / "predicted/images.csv")
    logits = {name.removeprefix("logit_"): float(z) for name, z in answer.items() if name.startswith("logit_")}
    return logits.pop(row["label"]) - max(logits.values())


@pytest.mark.parametrize("optimizer", ["direct-lsr", "auto"])
def test_each_broken_row_reproduces_its_margin(verdicts, optimizer, tmp_path):
    broken = [row for row in verdicts(optimizer) if row["verdict"] == "broken"]
    margins = [replay(row, tmp_path / str(number)) for number, row in enumerate(broken)]
    # The perturbed image passes through a 16-bit file.
    assert margins == pytest.approx([float(row["worst_margin"]) for row in broken], abs=2e-3)


def test_auto_goes_as_low_in_300_queries_as_the_published_method_in_3000(tmp_path):
    sample = "sample = 20"
    ours = search(tmp_path / "auto", 'type = "auto"\nmax_queries = 300', "budget", sample)
    published = search(tmp_path / "published", 'type = "direct-lsr"\ncorners = false', "budget", sample)
    as_low = [float(row["worst_margin"]) <= float(published[key]["worst_margin"]) + 0.005 for key, row in ours.items()]
    assert mean(as_low) >= 0.8

"""Time to verdict: Fovea beside the paper's protocol, ART's grid and NLopt, on the same model, images and threads."""

import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path

import nlopt
import numpy as np
import torch
from art.attacks.evasion import SpatialTransformation
from art.estimators.classification import PyTorchClassifier
from peers.direct import Direct
from peers.program import measure, real, rows
from peers.protocol import CASES, Classifier, perturb, read_image, robustness_config


def direct(margins, dimensions, stop_at_break, rounds):
    search = Direct(margins, dimensions)
    while rounds > 0 and len(search.values) < 3000 and not (stop_at_break and search.values.min() <= 0):
        rounds = rounds - 1 if search.step() else 0
    return search.values, search.bound()


def direct_l(margins, dimensions, budget):
    values = []
    optimizer = nlopt.opt(nlopt.GN_DIRECT_L, dimensions)
    optimizer.set_min_objective(lambda point, _: values.append(margins(point[None])[0]) or values[-1])
    optimizer.set_lower_bounds(0)
    optimizer.set_upper_bounds(1)
    optimizer.set_maxeval(budget)
    optimizer.set_stopval(0)
    optimizer.optimize(np.full(dimensions, 0.5))
    return np.array(values), -np.inf


def correct_images(model, folder, names):
    for name in names:
        image, truth = read_image(folder / name), model.classes.index(Path(name).parent.name)
        if model.margins(image[None], truth)[0] > 0:
            yield image, truth


def run_peer(model, folder, names, search):
    """`search(case, margins, dimensions)` gives the margins that it saw, and its bound."""
    tally, start = Counter(), time.perf_counter()
    for image, truth in correct_images(model, folder, names):
        for case, (_, _, low, _) in CASES.items():

            def margins(points, case=case, image=image, truth=truth):
                return model.margins(perturb(case, image, points), truth)

            values, bound = search(case, margins, len(low))
            tally["broken" if values.min() <= 0 else "robust" if bound > 0 else "undecided"] += 1
            tally["queries"] += len(values)
    return tally, time.perf_counter() - start


def run_art(model, folder, names, budget):
    """ART has no zoom, exposure or blur, so it gets the geometric case alone, on the finest grid in the budget."""
    shifts = max(2, int(budget ** (1 / 3)))
    turns = max(2, budget // shifts**2)
    classifier = PyTorchClassifier(
        model, torch.nn.CrossEntropyLoss(), (3, 224, 224), len(model.classes), clip_values=(0, 1)
    )
    tally, start = Counter(), time.perf_counter()
    for image, truth in correct_images(model, folder, names):
        attack = SpatialTransformation(classifier, 5, shifts, 9, turns, verbose=False)
        worst = torch.from_numpy(attack.generate(image[None].numpy()))
        tally["broken" if model.margins(worst, truth)[0] <= 0 else "undecided"] += 1
        tally["queries"] += shifts**2 * turns
    return tally, time.perf_counter() - start


def run_fovea(config, out):
    """The median of five whole processes, from start-up to the finished report."""
    seconds = statistics.median(measure(config, out).seconds for _ in range(5))
    searched = [row for row in rows(out / "images.csv") if row["verdict"] != "wrong"]
    tally = Counter(row["verdict"] for row in searched)
    tally["queries"] = sum(int(row["queries"]) for row in searched)
    return tally, seconds, searched


def show(name, tally, seconds, ours):
    counts = " | ".join(str(tally[key]) for key in ("broken", "robust", "undecided", "queries"))
    print(f"| {name} | {counts} | {seconds:.2f} | {seconds / ours:.1f} |", flush=True)


def main():
    folder, weights = real("data/fives/test"), real("reference/robustness/model")
    if not folder or not weights:
        print("skipped: FOVEA_DATA does not hold data/fives/test and reference/robustness/model")
        return
    model, threads = Classifier(weights), torch.get_num_threads()
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "run"
        tally, ours, searched = run_fovea(robustness_config(folder, weights, 20), out)
        names = sorted({row["image"] for row in rows(out / "images.csv")})
        geometric = run_fovea(robustness_config(folder, weights, 20, ["geometric"]), out)
    # A rival may spend on every search what Fovea spends, on average, on one that does not break.
    unbroken = [row for row in searched if row["verdict"] != "broken"]
    budgets = {
        case: round(statistics.mean(int(row["queries"]) for row in unbroken if row["perturbation"] == case))
        for case in CASES
    }

    print(f"{len(names)} images, {len(searched)} searches, {threads} threads; equal queries are {budgets}\n")
    print("| Method | Broken | Robust | Undecided | Queries | Seconds | Times Fovea's |\n|---|---|---|---|---|---|---|")
    show("Fovea", tally, ours, ours)
    peers = {
        "The paper's protocol": lambda _, margins, dimensions: direct(margins, dimensions, False, 3000),
        "The same, first break or 50 rounds": lambda _, margins, dimensions: direct(margins, dimensions, True, 50),
        "NLopt DIRECT-L, equal queries": lambda case, margins, dimensions: direct_l(margins, dimensions, budgets[case]),
    }
    for name, search in peers.items():
        show(name, *run_peer(model, folder, names, search), ours)
    show("Fovea, geometric alone", *geometric[:2], geometric[1])
    show(
        "ART's grid, geometric alone, equal queries", *run_art(model, folder, names, budgets["geometric"]), geometric[1]
    )

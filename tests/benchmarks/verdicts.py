"""Time to verdict on real networks: Fovea beside a thrifty PyTorch script, on the same photographs and threads."""

import tempfile
import time
from collections import Counter
from pathlib import Path

from peers import referral
from peers.direct import Direct
from peers.program import measure, rows
from peers.protocol import perturb, read_image, robustness_config

ROUNDS = 50
COLUMNS = ("broken", "robust", "undecided", "queries")


def search_in_pytorch(margins, case, file):
    """DIRECT-LSR, to the first break or for 50 rounds."""
    image, start = read_image(file), time.perf_counter()
    search = Direct(lambda points: margins(perturb(case, image, points), file.parent.name), len(case[2]))
    for _ in range(ROUNDS):
        if search.values.min() <= 0 or not search.step():
            break
    verdict = "broken" if search.values.min() <= 0 else "robust" if search.bound() > 0 else "undecided"
    return {verdict: 1, "queries": len(search.values), "seconds": time.perf_counter() - start}


def show(title, ours, theirs):
    for method, tally in (("Fovea", ours), ("PyTorch", theirs)):
        counts = " | ".join(str(tally[key]) for key in COLUMNS)
        ratio = tally["seconds"] / ours["seconds"]
        print(f"| {title} | {method} | {counts} | {tally['seconds']:.1f} | {ratio:.1f} |", flush=True)


def compare(network, sample, out):
    """Fovea's time is a whole process for each case. The script's leaves out start-up and the wrong answers."""
    margins = network.margins_in_pytorch()
    all_ours, all_theirs = Counter(), Counter()
    for name, case in network.cases.items():
        config = robustness_config(referral.PHOTOGRAPHS, network.folder, sample, {name: case})
        ours, theirs = Counter(seconds=measure(config, out).seconds), Counter()
        for row in rows(out / "images.csv"):
            if row["verdict"] != "wrong":
                ours.update({row["verdict"]: 1, "queries": int(row["queries"])})
                theirs.update(search_in_pytorch(margins, case, referral.PHOTOGRAPHS / row["image"]))
        show(f"{network.name}, {name} {case[0]}", ours, theirs)
        all_ours += ours
        all_theirs += theirs
    if len(network.cases) > 1:
        show(f"{network.name}, all", all_ours, all_theirs)


def main():
    if not (referral.PHOTOGRAPHS and referral.REFERENCE):
        print("skipped:", referral.MISSING)
        return
    print("| Case | Method | Broken | Robust | Undecided | Queries | Seconds | Times Fovea's |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        compare(referral.resnet18(), 16, Path(scratch) / "run")
        compare(referral.dinov2(Path(scratch) / "dinov2"), 4, Path(scratch) / "run")

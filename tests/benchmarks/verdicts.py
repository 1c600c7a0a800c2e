"""Time to verdict on real networks: Fovea beside a thrifty script, on the same photographs and threads.

The script's network runs on whichever runtime is fastest here. FOVEA_OTHER may name another build of `fovea`, such as
the last release's, to be timed too.
"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from benchmarks.networks import from_timm
from peers import referral
from peers.direct import Direct
from peers.program import FOVEA, ROOT, command, rows, stopwatch
from peers.protocol import perturb, read_image, robustness_config
from peers.runtimes import SHAPE, export, images_a_second, processor, runtimes

ROUNDS = 50
COLUMNS = ("broken", "robust", "undecided", "queries")
PROGRAMS = {"Fovea": FOVEA} | ({"FOVEA_OTHER": os.environ["FOVEA_OTHER"]} if "FOVEA_OTHER" in os.environ else {})


def search_in_python(margins, case, file):
    """DIRECT-LSR, to the first break or for 50 rounds."""
    image, start = read_image(file), time.perf_counter()
    search = Direct(lambda points: margins(perturb(case, image, points), file.parent.name), len(case[2]))
    for _ in range(ROUNDS):
        if search.values.min() <= 0 or not search.step():
            break
    verdict = "broken" if search.values.min() <= 0 else "robust" if search.bound() > 0 else "undecided"
    return {verdict: 1, "queries": len(search.values), "seconds": time.perf_counter() - start}


def search_in_fovea(config, out, *keys):
    """A tally for each program, whose time is that of a whole process, and the photographs that were searched."""
    tallies = {}
    for method, program in PROGRAMS.items():
        tallies[method] = Counter(seconds=stopwatch([program, *command(config, out, *keys)[1:]]).seconds)
        searched = [row for row in rows(out / "images.csv") if row["verdict"] != "wrong"]
        for row in searched:
            tallies[method].update({row["verdict"]: 1, "queries": int(row["queries"])})
    return tallies, [referral.PHOTOGRAPHS / row["image"] for row in searched]


def show(title, tallies):
    for method, tally in tallies.items():
        counts = " | ".join(str(tally[key]) for key in COLUMNS)
        ratio = tally["seconds"] / tallies["Fovea"]["seconds"]
        print(f"| {title} | {method} | {counts} | {tally['seconds']:.1f} | {ratio:.1f} |", flush=True)


def compare(network, sample, out):
    """The script's time leaves out start-up and the wrong answers."""
    module, batch = network.module(), np.random.default_rng(0).random((8, *SHAPE[1:]), np.float32)
    peers = runtimes(module, export(module, out.with_name("peer.onnx")))
    fastest = max(peers, key=lambda name: images_a_second(peers[name], batch))
    margins, totals = network.margins_by(peers[fastest]), {}
    for name, case in network.cases.items():
        tallies, files = search_in_fovea(
            robustness_config(referral.PHOTOGRAPHS, network.folder, sample, {name: case}), out
        )
        tallies[fastest] = sum((Counter(search_in_python(margins, case, file)) for file in files), Counter())
        show(f"{network.name}, {name} {case[0]}", tallies)
        totals = {method: totals.get(method, Counter()) + tally for method, tally in tallies.items()}
    if len(network.cases) > 1:
        show(f"{network.name}, all", totals)


def compare_builds(out):
    """The cases that the script has no counterpart of."""
    battery = (ROOT / "configs/camera.toml").read_text()
    keys = (f"data.path={referral.PHOTOGRAPHS}", "data.sample=4", "decision.healthy=clear", "model.fit=fundus")
    show(
        "resnet18, camera.toml", search_in_fovea(battery, out, f"model.weights={referral.resnet18().folder}", *keys)[0]
    )

    # Its head is made up, so the photographs go without labels.
    folder = out.with_name("efficientnet")
    folder.mkdir()
    export(from_timm("efficientnet_b0.ra_in1k", folder), folder / "model.onnx")
    config = robustness_config(referral.PHOTOGRAPHS / "clear", folder / "model.onnx", 4)
    show("efficientnet_b0 in ONNX, all", search_in_fovea(config, out)[0])


def main():
    if not (referral.PHOTOGRAPHS and referral.REFERENCE):
        print("skipped:", referral.MISSING)
        return
    print(f"{processor()}\n")
    print("| Case | Method | Broken | Robust | Undecided | Queries | Seconds | Times Fovea's |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        compare(referral.resnet18(), 6, Path(scratch) / "run")
        compare(referral.dinov2(Path(scratch) / "dinov2"), 4, Path(scratch) / "run")
        compare_builds(Path(scratch) / "run")

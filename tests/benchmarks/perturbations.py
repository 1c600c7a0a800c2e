"""Each perturbation beside Kornia's, on batches of 16 images of 224x224 pixels."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
import torch
from peers.program import ROOT, run
from peers.protocol import CASES, perturb, read_image, robustness_config

QUICKSTART = ROOT / "configs/quickstart"
QUERIES = 480


def fovea_seconds(case, out):
    """What a query costs outside the model in a real run, so the search's bookkeeping counts against Fovea."""
    keys = ["optimizer.type=random", f"optimizer.max_queries={QUERIES}", "task.stop=budget", "task.pictures=0"]
    summary = run(robustness_config(QUICKSTART / "images", QUICKSTART / "model", 1, [case]), out, *keys)
    # The model's time includes the clean image's pass, which is no query.
    inside = summary["timing"]["model_seconds"] * QUERIES / summary["forward_passes"]
    return (summary["timing"]["result_seconds"][0] - inside) / QUERIES


def kornia_seconds(case, image):
    batches = np.random.default_rng(0).random((QUERIES // 16, 16, len(CASES[case][2])))
    start = time.perf_counter()
    with torch.inference_mode():
        for points in batches:
            perturb(case, image, points)
    return (time.perf_counter() - start) / QUERIES


def main():
    image = read_image(QUICKSTART / "images/normal/retina.jpg")
    print("| Perturbation | Fovea (µs an image) | Kornia | Times as fast |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for case in CASES:
            pairs = [(fovea_seconds(case, Path(scratch) / "run"), kornia_seconds(case, image)) for _ in range(5)]
            ours, theirs = (1e6 * statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"| {case} | {ours:.0f} | {theirs:.0f} | {statistics.median(b / a for a, b in pairs):.1f} |")

"""Each perturbation beside Kornia's, on batches of 16 images of 224x224 pixels."""

import statistics
import tempfile
import time
from pathlib import Path

import kornia
import numpy as np
import torch
from peers.program import ROOT, run
from peers.protocol import CASES, perturb, read_image, robustness_config

QUICKSTART = ROOT / "configs/quickstart"
QUERIES = 480


def fovea_seconds(case, out):
    """What a query costs outside the model in a real run, so the search's bookkeeping counts against Fovea."""
    keys = ["optimizer.type=random", f"optimizer.max_queries={QUERIES}", "task.stop=budget", "task.pictures=0"]
    summary = run(robustness_config(QUICKSTART / "images", QUICKSTART / "model", 1, {case: CASES[case]}), out, *keys)
    # The model's time includes the clean image's pass, which is no query.
    inside = summary["timing"]["model_seconds"] * QUERIES / summary["forward_passes"]
    return (summary["timing"]["result_seconds"][0] - inside) / QUERIES


def warp_affine(_, image, points):
    """Kornia's own call, which takes a matrix in pixels."""
    matrices = torch.eye(2, 3) + torch.tensor(points[:, [0, 1, 2, 3, 4, 0]] - 0.5).float().view(-1, 2, 3) / 10
    return kornia.geometry.warp_affine(image.expand(len(points), -1, -1, -1), matrices, (224, 224), align_corners=False)


PEERS = [
    ("geometric", "Kornia's warp_affine", warp_affine),
    ("geometric", "the bare grid_sample within it", perturb),
    ("illumination", "Kornia's adjust_brightness and adjust_contrast", perturb),
    ("motion-blur", "Kornia's motion_blur", perturb),
]


def peer_seconds(case, peer, image):
    batches = np.random.default_rng(0).random((QUERIES // 16, 16, len(CASES[case][2])))
    start = time.perf_counter()
    with torch.inference_mode():
        for points in batches:
            peer(CASES[case], image, points)
    return (time.perf_counter() - start) / QUERIES


def main():
    image = read_image(QUICKSTART / "images/normal/retina.jpg")
    print("| Perturbation | Peer | Fovea (µs an image) | Peer | Times as fast |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for case, name, peer in PEERS:
            pairs = [(fovea_seconds(case, Path(scratch) / "run"), peer_seconds(case, peer, image)) for _ in range(7)]
            ours, theirs = (1e6 * statistics.median(times) for times in zip(*pairs, strict=True))
            ratio = statistics.median(b / a for a, b in pairs)
            print(f"| {case} | {name} | {ours:.0f} | {theirs:.0f} | {ratio:.1f} |")

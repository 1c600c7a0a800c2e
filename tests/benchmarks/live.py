"""A model that lives in Python: a module beside its own file, and how fast the engine can feed one that is free."""

import json
import statistics
import tempfile
import time
from pathlib import Path

import fovea
import numpy as np
import timm
from peers.program import real
from safetensors.torch import load_file

FAULTS = {"geometric": 0.05, "illumination": 0.1, "motion-blur": 5}


def timed_run(model, data, faults, overrides):
    """The run, and the seconds of the whole call."""
    config = {"task.type": "robustness", "data": data, "model": model}
    config["perturbation"] = [{"type": fault, "strength": FAULTS[fault]} for fault in faults]
    with tempfile.TemporaryDirectory() as out:
        start = time.perf_counter()
        run = fovea.run(config, overrides, out=out, quiet=True)
        return run, time.perf_counter() - start


def free_function():
    def corners(batch):
        return np.stack([np.zeros(len(batch)), 5 + batch[:, 0, 100, 100] + batch[:, 1, 60, 150]], axis=1)

    model = fovea.Model(corners, classes=["normal", "dr"], size=224, output="logits")
    eyes = {"type": "phantom", "count": 16, "diseased": 1}
    print("| A function that costs nothing | Queries | Queries a second (range) |\n|---|--:|--:|")
    for fault in FAULTS:
        runs = [
            timed_run(model, eyes, [fault], {"task.stop": "budget", "optimizer.max_queries": 400}) for _ in range(3)
        ]
        rates = sorted(run.summary["forward_passes"] / seconds for run, seconds in runs)
        queries = runs[0][0].summary["forward_passes"]
        print(f"| `{fault}` | {queries} | {statistics.median(rates):.0f} ({rates[0]:.0f} to {rates[-1]:.0f}) |")


def module_beside_file(folder: Path, weights: Path):
    net = timm.create_model("resnet18", num_classes=2).eval()
    net.load_state_dict(load_file(next(weights.glob("*.safetensors"))))
    clock = []
    net.register_forward_pre_hook(lambda *_: clock.append(-time.perf_counter()))
    net.register_forward_hook(lambda *_: clock.append(time.perf_counter()))
    live = fovea.Model(net, **json.loads((weights / "config.json").read_text()))

    as_file, file_seconds = timed_run({"weights": weights}, {"path": folder}, ["geometric"], {})
    as_module, seconds = timed_run(live, {"path": folder}, ["geometric"], {})
    same = (as_module.images.verdict == as_file.images.verdict).sum()
    gap = (as_module.images.clean_margin - as_file.images.clean_margin).abs().max()
    print(f"\nResNet-18: {same} of {len(as_file.images)} verdicts are its file's; clean margins differ by {gap:.1e}")
    print(f"its file: {as_file.summary['forward_passes']} queries in {file_seconds:.1f} s")
    print(f"live: {as_module.summary['forward_passes']} in {seconds:.1f} s, {sum(clock) / seconds:.1%} in the module")


def main():
    free_function()
    folder, weights = real("data/idrid-224"), real("reference/real/resnet18")
    if folder and weights:
        module_beside_file(folder, weights)
    else:
        print("the rest is skipped: FOVEA_DATA does not hold data/idrid-224 and reference/real/resnet18")

"""What a run costs besides the model: the share of its wall time, its memory, and the time to list the plugins."""

import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import timm
from peers.program import FOVEA, measure, real
from peers.protocol import robustness_config


def listing_milliseconds():
    start = time.perf_counter()
    subprocess.run([FOVEA, "list"], stdout=subprocess.DEVNULL, check=True)
    return 1000 * (time.perf_counter() - start)


def main():
    print(f"`fovea list`: {statistics.median(listing_milliseconds() for _ in range(21)):.1f} ms")
    folder, weights = real("data/fives/test"), real("reference/robustness/model")
    if not folder or not weights:
        print("the rest is skipped: FOVEA_DATA does not hold data/fives/test and reference/robustness/model")
        return
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "run"
        for sample in (19, 190):
            peak = measure(robustness_config(folder, weights, sample), out).megabytes
            print(f"peak memory for {sample} images: {peak:.0f} MB")

        # ImageNet's classes are not the eyes', so the photographs go without labels.
        unlabelled = Path(scratch) / "unlabelled"
        unlabelled.mkdir()
        for file in folder.glob("*/*.png"):
            shutil.copy(file, unlabelled)
        resnet = Path(scratch) / "resnet18"
        timm.models._hub.save_for_hf(
            timm.create_model("resnet18.a1_in1k", pretrained=True), resnet, safe_serialization=True
        )
        for sample, keys in ((2, []), (20, []), (2, ["task.stop=budget", "optimizer.max_queries=300"])):
            run = measure(robustness_config(unlabelled, resnet, sample), out, *keys)
            inside = run.summary["timing"]["model_seconds"]
            print(
                f"ResNet-18, {sample} images {' '.join(keys)}: {run.summary['forward_passes']} forward passes, "
                f"{run.seconds:.1f} s, {100 * inside / run.seconds:.1f}% inside the model, {run.megabytes:.0f} MB"
            )

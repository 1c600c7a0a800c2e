"""What each camera fault costs, with the fit that follows it, beside the ResNet-18 pass of the same query."""

import statistics
import tempfile
from pathlib import Path

from peers.faults import FAULTS
from peers.program import real, run

QUERIES = 32
ROUNDS = 3
PHOTOGRAPH = real("data/idrid/images")
WEIGHTS = real("reference/real/resnet18")


def seconds(fault: str, out: Path) -> tuple[float, float]:
    """Of one query on one thread: outside the model, and inside it."""
    config = f"""
        task = {{ type = "robustness", stop = "budget", pictures = 0 }}
        data = {{ path = "{min(PHOTOGRAPH.iterdir())}" }}
        model = {{ weights = "{WEIGHTS}", fit = "fundus", device = "cpu" }}
        optimizer = {{ type = "random", max_queries = {QUERIES} }}
        perturbation = {{ type = "{fault}", strength = 1, stage = "camera" }}
    """
    summary = run(config, out, "--threads", "1")
    inside = summary["timing"]["model_seconds"] / summary["forward_passes"]
    return summary["timing"]["result_seconds"][0] / summary["results"][0]["queries"] - inside, inside


def main() -> None:
    if PHOTOGRAPH is None or WEIGHTS is None:
        print("skipped: FOVEA_DATA does not hold data/idrid and reference/real")
        return
    print("| Fault | With the fit, ms | ResNet-18, ms | Share of a pass |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for fault in [*FAULTS, "geometric"]:
            pairs = [seconds(fault, Path(scratch) / "run") for _ in range(ROUNDS)]
            ours, model = (1e3 * statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"| {fault} | {ours:.1f} | {model:.1f} | {statistics.median(a / b for a, b in pairs):.0%} |")

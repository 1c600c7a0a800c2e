"""The cost of `gradability` beside a pass of ResNet-18, on the same photographs."""

import tempfile
from pathlib import Path

from peers.program import real, run


def main():
    folder, weights = real("data/fives/test"), real("reference/real/resnet18")
    if not folder or not weights:
        print("skipped: FOVEA_DATA does not hold data/fives/test and reference/real/resnet18")
        return
    config = f'task.type = "predict"\ndata = {{ type = "folder", path = "{folder}" }}\n'
    with tempfile.TemporaryDirectory() as scratch:
        check, network = (
            1000 * summary["timing"]["model_seconds"] / summary["images"]
            for model in ('model.type = "gradability"', f'model.weights = "{weights}"')
            for summary in [run(config + model, Path(scratch) / "run")]
        )
    print(f"gradability: {check:.2f} ms an image, {100 * check / network:.1f}% of ResNet-18's {network:.1f} ms")

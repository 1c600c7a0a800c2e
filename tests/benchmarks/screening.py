"""The recommended detector beside anomalib's PatchCore on IDRiD's official split: AUC for any retinopathy, and time.

Fovea's times are whole processes. anomalib's leave out start-up and loading the weights. Each runs once.
"""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from benchmarks.detectors import python_with_anomalib
from peers.program import ROOT, measure, real, rows
from sklearn.metrics import roc_auc_score

BACKBONE = "wide_resnet50_2"


def main() -> None:
    idrid = real("data/idrid-grading")
    if not idrid:
        print("skipped: it needs data/idrid-grading below FOVEA_DATA")
        return
    train, test = (
        {f"{row['Image name']}.jpg": row["Retinopathy grade"] != "0" for row in rows(idrid / f"{part}.csv")}
        for part in ("train", "test")
    )

    def show(name: str, scores: dict[str, float], fit: float, score: float) -> None:
        auc = roc_auc_score(list(test.values()), [scores[file] for file in test])
        print(f"| {name} | {auc:.2f} | {fit:.0f} | {score / len(test):.2f} |", flush=True)

    print("| Detector | AUC | To fit (s) | To score an eye (s) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "healthy").mkdir()
        for file in (file for file, diseased in train.items() if not diseased):
            shutil.copy(idrid / "train" / file, folder / "healthy")
        peer = [python_with_anomalib(), "-W", "ignore", "-m", "peers.screening", folder / "healthy", idrid / "test"]
        printed = subprocess.check_output([*peer, BACKBONE], env=os.environ | {"TQDM_DISABLE": "1"})
        show(f"anomalib's PatchCore, {BACKBONE}", **json.loads(printed.splitlines()[-1]))

        recommended = (ROOT / "configs/screening/recommended.toml").read_text()
        fit = measure(recommended, folder / "fit", f"data.path={folder / 'healthy'}")
        predict = f'task.type = "predict"\ndata.path = "{idrid / "test"}"\nmodel.weights = "fit/model"'
        scored = measure(predict, folder / "scores")
        scores = {row["image"]: float(row["score"]) for row in rows(folder / "scores/images.csv")}
        show("Fovea's lesion finder", scores, fit.seconds, scored.seconds)

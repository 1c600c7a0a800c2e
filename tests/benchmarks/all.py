"""Each task that reads photographs, through the command line and through Python, on few and many, small and large.

The model is the quick start's toy at 64 pixels, so that what is timed is mostly Fovea. The costs beside the model are
told apart by differences: starting is the run on few small files, decoding is what originals add to it, Python is what
`fovea.run` adds, and the task's own work is the rest. That includes the model for `explain` and `train`, which do not
time it apart. FOVEA_PHOTOGRAPHS is how many are many.
"""

import io
import os
import tempfile
import warnings
from pathlib import Path

import fovea
from benchmarks.pairs import seconds_of
from peers.program import ROOT, measure, real, run
from PIL import Image

FEW, MANY = 10, int(os.environ.get("FOVEA_PHOTOGRAPHS", "1000"))
CLASSES = ("dr", "normal")
MODEL = f'model = {{ weights = "{ROOT}/configs/quickstart/model", size = 64, fit = "fundus" }}\n'
JUDGED = MODEL + 'decision.healthy = ["normal"]\n'
TWO_ANSWERS = 'decision = { groups = { normal = ["normal"], dr = ["amd", "dr", "glaucoma"] }, healthy = ["normal"] }'
TASKS = {
    "predict": JUDGED,
    "evaluate": JUDGED,
    "calibrate": JUDGED + 'calibrator.type = "platt"',
    "robustness": JUDGED + 'perturbation.type = "uneven-light"\noptimizer.max_queries = 8',
    "perturb": MODEL + 'perturbation.type = "haze"',
    "explain": JUDGED + 'explainer.type = "grad-cam"',
    "site": JUDGED + 'task.home = "../home"',
    "adapt": MODEL + 'task.labels = "labels.csv"\n' + TWO_ANSWERS,
    "train": MODEL + "task.epochs = 2\ntask.split = [0.8, 0.2, 0]",
}


def write_photographs(folder, encoded, count):
    """A number after its end makes each file one of a kind."""
    names = [f"{CLASSES[i % 2]}/{i}.jpg" for i in range(count)]
    for i, name in enumerate(names):
        (folder / "photos" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "photos" / name).write_bytes(encoded[i % len(encoded)] + f"{folder.name} {i}".encode())
    (folder / "labels.csv").write_text("image,label\n" + "".join(f"{n},{Path(n).parent}\n" for n in names[:50]))
    return folder


def reduced(file):
    image, encoded = Image.open(file), io.BytesIO()
    image.thumbnail((448, 448))
    image.save(encoded, "JPEG", quality=90)
    return encoded.getvalue()


def config_of(task):
    return f'task.type = "{task}"\ndata.path = "photos"\n{TASKS[task]}\n'


def timings(task, folder):
    """Seconds through the command line, inside the model then, and through Python."""
    measured = measure(config_of(task), folder / task)
    through_python = seconds_of(lambda: fovea.run(folder / f"{task}.toml", out=folder / task, fresh=True, quiet=True))
    return measured.seconds, measured.summary["timing"].get("model_seconds", 0), through_python


def row(task, folders):
    cells = {key: timings(task, folder) for key, folder in folders.items()}
    start, (small, model, _), (large, _, python) = cells["small", FEW][0], cells["small", MANY], cells["original", MANY]
    costs = {"starting": start, "decoding": large - small, "Python": python - large, "the task": small - model - start}
    largest = max(costs, key=costs.get)
    seconds = " | ".join(f"{command:.2f}, {python:.2f}" for command, _, python in cells.values())
    return f"| {task} | {seconds} | {model:.2f} | {largest}, {costs[largest]:.2f} |"


def main():
    originals = sorted(
        file for file in (real("data/hrf") or Path("absent")).rglob("*") if file.suffix.lower() == ".jpg"
    )
    if not originals:
        print("skipped: it needs data/hrf below FOVEA_DATA")
        return
    warnings.simplefilter("ignore", fovea.FoveaWarning)
    encoded = {"small": [reduced(file) for file in originals], "original": [file.read_bytes() for file in originals]}
    with tempfile.TemporaryDirectory() as scratch:
        home = write_photographs(Path(scratch, "at-home"), encoded["small"], 60)
        run(config_of("evaluate"), Path(scratch, "home"), f"data.path={home / 'photos'}")
        folders = {
            (kind, count): write_photographs(Path(scratch, f"{kind}-{count}"), encoded[kind], count)
            for kind in encoded
            for count in (FEW, MANY)
        }
        sizes = " | ".join(f"{count} {kind}" for kind, count in folders)
        print("Seconds through the command line, and through Python\n")
        print(f"| Task | {sizes} | Model | Largest other cost |\n|---|{'--:|' * (len(folders) + 1)}---|")
        for task in TASKS:
            print(row(task, folders), flush=True)

"""A small run of each kind on phantom eyes, made when a test first asks for it."""

import json
import os
import shutil
import subprocess

from peers import clinic, program

TOY = """
data = { type = "phantom", count = 16, size = 128 }
model = { weights = "configs/quickstart/model", size = 96 }
decision = { healthy = ["normal"] }
"""
MANY = """
data = { type = "phantom", count = 50000, size = 8 }
model = { type = "linear", slopes = [0, 10], biases = [2.3, 0], classes = ["dr", "normal"] }
decision = { healthy = ["normal"] }
"""

# Each run's config, as a file of the tutorial or as text, and then the runs that it reads.
CONFIGS = {
    "detector": ["screening/detector.toml"],
    "calibration": ["screening/calibration.toml", "detector"],
    "evaluation": ["screening/evaluation.toml", "calibration"],
    "maps": ["screening/maps.toml", "detector"],
    "worklist": ["screening/worklist.toml", "calibration"],
    "classes": ['task = { type = "evaluate" }' + TOY],
    "predictions": ['task = { type = "predict" }' + TOY],
    "perturbed": ['task = { type = "perturb", at = { rotation = 9 } }\nperturbation = { type = "geometric" }' + TOY],
    "minimum": ['task = { type = "minimize", function = "branin" }\noptimizer = { max_queries = 200 }'],
    "robustness": [
        """task = { type = "robustness", stop = "budget", critical = true, critical_precision = 0.5, pictures = 2 }
        optimizer = { type = "direct-lsr", max_queries = 12 }
        perturbation = [{ type = "illumination", strength = [0.1, 0.3, 0.6] },
                        { type = "motion-blur", strength = [3, 7, 15] }]"""
        + TOY
    ],
    "segmenter": [
        """task = { type = "robustness", pictures = 2 }
        data = { type = "phantom", count = 6, size = 64 }
        model = { type = "marker" }
        decision = { min_dice = 0.8 }
        optimizer = { max_queries = 12 }
        perturbation = [{ type = "illumination" }, { type = "geometric" }]"""
    ],
    "classifier": [
        """task = { type = "train", epochs = 2 }
        data = { type = "phantom", count = 40, size = 32 }
        model = { type = "resnet", depth = 10, width = 4, stem = 4, size = 32 }"""
    ],
    "second-model": [
        """task = { type = "robustness", pictures = 0 }
        optimizer = { type = "direct-lsr", max_queries = 12 }
        perturbation = { type = "illumination", strength = 0.3 }"""
        + TOY.replace("96", "64")
    ],
    "comparison": [
        'task = { type = "compare", runs = ["runs/robustness", "runs/second-model"] }',
        "robustness",
        "second-model",
    ],
    "grid": ['task.type = "evaluate"\ngrid = { "model.fit" = ["stretch", "fundus"], seed = [0, 1] }' + TOY],
    "review": ['task = { type = "review", run = "runs/robustness", cases = 6 }', "robustness"],
    "home": ['task.type = "evaluate"' + clinic.CONFIG],
    "site": ['task = { type = "site", home = "runs/home", labels = "graded.csv" }' + clinic.CONFIG, "home"],
    "adapted": ['task = { type = "adapt", labels = "graded.csv" }' + clinic.CONFIG],
    "eyes": ["release/eyes.toml"],
    "v1": ["release/training.toml", "eyes"],
    "v1-threshold": ["release/threshold.toml", "v1"],
    "v1-test": ["release/evaluation.toml", "v1-threshold"],
    "v1-camera": ["release/camera.toml", "v1-threshold"],
    "strict": [
        """task = { type = "evaluate" }
        data = { type = "table", path = "runs/eyes/images.csv", images = "runs/eyes/images", image_column = "image" }
        model = { weights = "runs/v1/model" }
        decision = { healthy = ["normal"], threshold = 0.999 }""",
        "v1",
    ],
    "gate": [
        'task = { type = "compare", runs = ["runs/v1-test", "runs/strict"], baseline = "v1-test", tolerance = 0.05 }',
        "v1-test",
        "strict",
    ],
    "document": ['task = { type = "document", runs = ["runs/v1*", "runs/gate"] }', "v1-camera", "gate"],
}

LARGE = {
    "many-evaluated": ['task = { type = "evaluate" }' + MANY],
    "many-searched": [
        """task = { type = "robustness" }
        optimizer = { type = "direct-lsr", max_queries = 2 }
        perturbation = { type = "illumination" }"""
        + MANY
    ],
}


class Runs:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(program.ROOT / "configs", folder / "configs")
        (folder / "graded.csv").write_text(clinic.LABELS)

    def fovea(self, *words):
        environment = {**os.environ, "FOVEA_PLUGIN_PATH": str(program.ROOT / "build/tests/lib")}
        done = subprocess.run([program.FOVEA, *words], cwd=self.folder, env=environment, capture_output=True, text=True)
        assert done.returncode == (3 if "runs/gate" in words else 0), done.stderr
        return done.stdout

    def make(self, name, config, *keys):
        file = self.folder / "configs" / config if config.endswith(".toml") else self.folder / f"{name}.toml"
        if not config.endswith(".toml"):
            file.write_text(config)
        self.fovea("run", file, *keys, "--out", f"runs/{name}", "--fresh")
        return self.folder / "runs" / name

    def __getitem__(self, name):
        """The run's folder."""
        if not (self.folder / "runs" / name / "report.html").exists():
            config, *needs = (CONFIGS | LARGE)[name]
            for need in needs:
                self[need]
            self.make(name, config)
        return self.folder / "runs" / name


def summary_of(folder):
    return json.loads((folder / "summary.json").read_text())

"""The schema of summary.json, against a real run of each task."""

import json

import pytest
import tomllib
from peers import clinic, pages, program

EYES = 'data = { type = "phantom", count = 24, size = 64 }\ndecision.healthy = "normal"\n'
CLASSIFIER = EYES + f'model.weights = "{pages.PLACEHOLDERS["WEIGHTS"]}"\n'
DETECTOR = EYES + 'model.weights = "train/model"\n'
LIGHT = 'perturbation = { type = "illumination", strength = [0.1, 0.4] }\noptimizer.max_queries = 8\n'

# In this order, since some read the runs before them.
CONFIGS = {
    "minimize": 'task = { type = "minimize", function = "branin" }\noptimizer.max_queries = 30',
    "perturb": EYES + 'task.type = "perturb"\nperturbation.type = "geometric"',
    "predict": CLASSIFIER + 'task.type = "predict"',
    "evaluate": CLASSIFIER + 'task.type = "evaluate"',
    "robustness": CLASSIFIER + LIGHT + 'task = { type = "robustness", stop = "budget", maps = 0 }',
    "train": EYES + 'task = { type = "train", epochs = 1 }\nmodel = { type = "ganomaly", size = 32, width = 2 }',
    "calibrate": DETECTOR + 'task.type = "calibrate"',
    "explain": DETECTOR + 'task.type = "explain"\nexplainer.type = "model-map"',
    "compare": 'task = { type = "compare", runs = ["predict", "evaluate"] }',
    "review": 'task = { type = "review", run = "robustness" }',
    "document": 'task = { type = "document", runs = ["evaluate", "robustness", "compare"] }',
    "site": clinic.CONFIG + 'task = { type = "site", home = "home", labels = "graded.csv" }',
    "adapt": clinic.CONFIG + 'task = { type = "adapt", labels = "graded.csv" }',
}


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    (folder / "graded.csv").write_text(clinic.LABELS)
    program.run(clinic.CONFIG + 'task.type = "evaluate"', folder / "home")
    for task, config in CONFIGS.items():
        program.run(config, folder / task)
    return folder


def summary_of(runs, task):
    return json.loads((runs / task / "summary.json").read_text())


def test_each_task_is_run_here(tasks):
    assert sorted(tasks) == sorted(CONFIGS)


@pytest.mark.parametrize("task", CONFIGS)
def test_the_summary_and_the_stored_config_are_valid(summary_schema, config_schema, runs, task):
    summary_schema.validate(summary_of(runs, task))
    config_schema.validate(tomllib.loads((runs / task / "config.toml").read_text()))


@pytest.mark.parametrize("task", CONFIGS)
def test_a_gate_may_name_any_number_of_the_summary(tasks, runs, task):
    summary = summary_of(runs, task)
    numbers = {
        name
        for figures in [summary, *summary.get("results", [])]
        for name, value in figures.items()
        if type(value) in (int, float)
    }
    assert numbers - {"format", "strength"} - set(tasks[task].get("figures", numbers)) == set()


def test_a_grids_summary_and_stored_config_are_valid(summary_schema, config_schema, tmp_path):
    grid = '\ngrid = { seed = [0, 1], "model.size" = [32, 64] }'
    summary_schema.validate(program.run(CONFIGS["robustness"] + grid, tmp_path / "out"))
    config_schema.validate(tomllib.loads((tmp_path / "out/config.toml").read_text()))


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"complete": "yes"},
        {"timing": {}},
        {"accuracy": 63},
        {"intervals": {"accuracy": [0.5]}},
        {"results": [{"sources": {"a": {"verified_accuracy": "high"}}}]},
    ],
)
def test_a_damaged_summary_is_not_valid(summary_schema, runs, change):
    assert not summary_schema.is_valid(summary_of(runs, "evaluate") | change)

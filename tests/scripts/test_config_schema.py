"""The schema of configs, against the shipped configs and against what `fovea check --no-data` accepts."""

import subprocess

import pytest
import tomllib
from jsonschema.exceptions import best_match
from peers import pages, program

SOUND = """
task.type = "robustness"
data.path = "photos"
model.weights = "model"
perturbation = [{ type = "geometric" }]
"""

# Each replaces the sound config's table of that name.
ACCEPTED = [
    'perturbation = { type = "geometric", strength = [0.1, 0.2] }',
    'perturbation = { type = "geometric", rotation = [-5, 5], shift_x = 0 }',
    'perturbation = { type = "chain", steps = { type = "motion-blur", strength = 5.0 } }',
    'perturbation = { type = "onnx", path = "a.onnx", strength = [1], box = { name = "a", range = 1 } }',
    'data = { type = "join", sets = [{ path = "a", label_map = { 0 = 1 } }, { type = "phantom" }] }',
    'model = { weights = "model", size = 224, heads = 3, filter = { type = "equalise" } }',
    'model = { type = "patchcore", backbone.weights = "model" }',
    'decision = { healthy = 0, groups = { refer = "dr" } }',
    "optimizer = { max_queries = 5 }",
    'optimizer = [{ type = "direct" }, {}]',
    'require = { figure = "verified_accuracy", min = 0.5 }',
    'explainer = { type = "only another task reads this" }',
    'grid = { seed = [0, 1], "model.weights" = ["a", "b"], data.sample = [5], recipe = [{ name = "a" }] }',
]
REFUSED = [
    "sed = 1",
    "grid = [0, 1]",
    "grid = { seed = 1 }",
    "grid = { data.sample = [] }",
    "seed = -1",
    "task = {}",
    'task = { type = "robustnes" }',
    'task = { type = "robustness", stop = "never" }',
    'task = { type = "robustness", seed = 1 }',
    'task = { type = "minimize" }',
    'task = { type = "explain" }',
    "perturbation = []",
    "perturbation = { strength = 0.1 }",
    'perturbation = { type = "geometric", strength = [] }',
    'perturbation = { type = "geometric", strength = [0.1, -1] }',
    'perturbation = { type = "geometric", rotation = [1, 2, 3] }',
    'perturbation = { type = "geometric", angle = 5 }',
    'perturbation = { type = "motion-blur", strength = 3.5 }',
    'perturbation = { type = "chain", steps = [{ type = "geometric", strength = [0.1] }] }',
    "data = { count = 5 }",
    'data = [{ path = "photos" }]',
    'data = { path = "" }',
    'data = { path = "photos", split.run = "runs/a" }',
    "model = { size = 224 }",
    'model = { weights = "model", heads = 3, output_name = "y" }',
    'decision = { threshold = "0.2" }',
    'optimizer = [{ type = "random", caution = 2 }]',
    "require = { min = 0.5 }",
]


def changed(line):
    kept = [each for each in SOUND.splitlines() if each.split(" ")[0].split(".")[0] != line.split(" ")[0]]
    return "\n".join([*kept, line])


@pytest.mark.parametrize("file", sorted(program.ROOT.glob("configs/**/*.toml")), ids=lambda file: file.name)
def test_each_shipped_config_is_valid(config_schema, file):
    config_schema.validate(tomllib.loads(file.read_text()))


def test_each_starter_is_valid_as_written_and_with_its_defaults(config_schema, tasks, tmp_path):
    for task in tasks:
        pages.shell(f"fovea init {task}", tmp_path)
        config_schema.validate(tomllib.loads((tmp_path / f"{task}.toml").read_text()))
        config_schema.validate(tomllib.loads(pages.shell(f"fovea check {task}.toml --no-data", tmp_path)))


@pytest.mark.parametrize("line", ACCEPTED + REFUSED)
def test_the_schema_and_fovea_agree(config_schema, line, tmp_path):
    (tmp_path / "test.toml").write_text(changed(line))
    checked = subprocess.run([program.FOVEA, "check", tmp_path / "test.toml", "--no-data"], capture_output=True)
    assert checked.returncode == (0 if line in ACCEPTED else 2), checked.stderr
    assert config_schema.is_valid(tomllib.loads(changed(line))) == (line in ACCEPTED)


@pytest.mark.parametrize(
    "line",
    [
        'perturbation = [{ type = "chain", steps = [{ type = "geometric", misspelt = 1 }] }]',
        'model = { weights = "model", misspelt = 1 }',
        'data = { path = "photos", misspelt = 1 }',
        "misspelt = 1",
    ],
)
def test_the_error_names_a_misspelt_key(config_schema, line):
    assert "'misspelt' was unexpected" in best_match(config_schema.iter_errors(tomllib.loads(changed(line)))).message

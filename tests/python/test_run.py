import json
import shutil
import subprocess
import traceback
from pathlib import Path

import fovea
import numpy as np
import pytest
from cases import brightness, config, grey_model
from fovea._engine import program


def test_a_file_is_run_with_overrides_and_opened_again(greys):
    Path("configs").mkdir()
    Path("configs/grey.toml").write_text('task.type = "evaluate"\ndata.path = "../greys"')
    run = fovea.run("configs/grey.toml", {"model": grey_model(), "data.sample": np.int64(3)})
    assert run.directory == Path("runs/grey").absolute()
    opened = fovea.open("runs/grey")
    assert opened.summary == run.summary == json.loads(Path("runs/grey/summary.json").read_text())
    assert opened.summary["accuracy"] == 1
    assert len(opened.images) == 3


def test_a_grid_runs_each_live_model_at_each_seed(greys):
    models = [grey_model(), grey_model(lambda batch: -brightness(batch))]
    run = fovea.run(
        {"grid": {"model": models, "seed": range(2)}, "task.type": "evaluate", "data.path": greys, "seed": 1}
    )
    assert run.grid.seed.tolist() == [0, 1, 0, 1]
    assert run.grid.accuracy.tolist() == [1, 1, 0, 0]
    assert len(fovea.open(run.directory / run.grid.run[0]).images) == 4


def test_names_stay_as_they_are(greys):
    (greys / "dark").rename(greys / "None")
    (greys / "light").rename(greys / '-é "1"')
    model = fovea.Model(brightness, classes=["None", '-é "1"'], size=8, output="logits")
    assert fovea.run(config("predict", greys, model)).images.predicted.tolist() == ['-é "1"'] * 2 + ["None"] * 2


def test_check_says_what_would_run_and_writes_nothing(greys):
    said = fovea.check(config("evaluate", greys, grey_model()))
    assert "4 images" in said
    assert "the function brightness" in said
    assert not Path("runs").exists()


def test_a_bad_config_says_where_and_what_was_meant(greys):
    misspelt = config("robustness", greys, grey_model(), perturbation={"type": "geometric", "strenght": 0.1})
    with pytest.raises(fovea.InputError, match=r'^config\["perturbation"\]: .*"strenght"\ndid you mean "strength"'):
        fovea.run(misspelt)
    with pytest.raises(fovea.InputError, match=r"^the config needs a \[task\]"):
        fovea.run({})
    with pytest.raises(fovea.InputError, match="holds no run"):
        fovea.open(greys)


def test_a_warning_is_a_python_warning_at_the_callers_line(greys):
    shutil.copy(greys / "dark/051.png", greys / "dark/copy.png")
    with pytest.warns(fovea.FoveaWarning, match="duplicate") as caught:
        fovea.run(config("predict", greys, grey_model()), quiet=True)
    assert caught[0].filename == __file__


def test_an_exception_keeps_its_traceback_and_the_same_call_resumes(greys):
    failing = True

    def flaky(batch):
        if failing and np.allclose(batch, 153 / 255):
            raise MemoryError("the card is full")
        return brightness(batch)

    arguments = (config("predict", greys, grey_model(flaky)), {"task.batch_size": 1, "data.on_error": "skip"})
    with pytest.raises(MemoryError, match="the card is full") as caught:
        fovea.run(*arguments)
    assert traceback.extract_tb(caught.tb)[-1].name == "flaky"
    assert not fovea.open("runs/predict").passed
    assert len(fovea.open("runs/predict").images) == 2
    failing = False
    assert fovea.run(*arguments).passed
    assert Path("runs/predict/records.jsonl").read_text().count('"key":"image/') == 4


def test_a_missed_gate_fails_a_test(greys):
    inverted = grey_model(lambda batch: -brightness(batch))
    gate = [{"figure": "accuracy", "min": 0.9}]
    fovea.run(config("evaluate", greys, grey_model(), require=gate), out="good").assert_passed()
    with pytest.warns(fovea.FoveaWarning, match="requirement missed"):
        assert not fovea.run(config("evaluate", greys, inverted, require=gate), out="bad").passed
    with pytest.raises(AssertionError, match=r"accuracy is 0, below the required 0\.9"):
        fovea.open("bad").assert_passed()


def test_a_run_of_release_0_1_opens_but_is_not_taken_to_meet_a_gate():
    shutil.copytree(Path(__file__).parents[1] / "released/0.1/runs/evaluate", "old")
    assert len(fovea.open("old").images) == 12
    assert fovea.open("old").passed
    with open("old/config.toml", "a") as file:
        file.write('\n[[require]]\nfigure = "accuracy"\nmin = 2\n')
    assert not fovea.open("old").passed


def test_a_config_alone_runs_no_code(greys):
    stored = fovea.run(config("predict", greys, grey_model())).directory / "config.toml"
    with pytest.raises(fovea.InputError, match="a config alone runs no code"):
        fovea.run(stored)
    refused = subprocess.run([program(), "run", stored], capture_output=True, text=True)
    assert refused.returncode == 2
    assert "call fovea.run from Python" in refused.stderr


def test_two_live_models_are_compared(greys):
    always_dark = grey_model(lambda batch: brightness(batch) - [0, 9])
    runs = [
        fovea.run(config("evaluate", greys, model), out=out) for out, model in [("a", grey_model()), ("b", always_dark)]
    ]
    results = fovea.run({"task": {"type": "compare", "runs": runs}}).summary["results"]
    assert {result["model"]: result["accuracy"] for result in results} == {"a": 1, "b": 0.5}


def test_a_live_detector_is_calibrated():
    redness = fovea.Model(lambda batch: batch[:, 0].std(axis=(1, 2)), size=32, output="score")
    eyes = {"type": "phantom", "count": 60, "size": 32}
    common = {"data": eyes, "model": redness, "decision.healthy": "normal"}
    fitted = fovea.run({"task.type": "calibrate", "calibrator.type": "platt"} | common)
    scores = fitted.images.score.to_numpy()
    diseased = (fitted.images.label == "dr").to_numpy()
    assert fitted.summary["auc"] == pytest.approx((scores[diseased, None] > scores[~diseased]).mean(), abs=1e-3)


def test_shards_merge_without_python(greys):
    shards = [fovea.run(config("evaluate", greys, grey_model()), shard=(i, 2)) for i in range(2)]
    subprocess.run([program(), "merge", *shards, "--out", "whole"], check=True)
    assert [len(run.images) for run in (*shards, fovea.open("whole"))] == [2, 2, 4]


def test_the_command_line_takes_overrides_from_a_file():
    Path("more.txt").write_text("task.type=minimize\n\ntask.colour=red\n")
    refused = subprocess.run([program(), "check", "/dev/null", "@more.txt"], capture_output=True, text=True)
    assert "more.txt:3: " in refused.stderr
    assert '"colour"' in refused.stderr


def test_a_config_may_be_longer_than_a_command_line(greys):
    names = ["dark/051.png"] + [f"the_clinic_in_the_north_{i:06}" for i in range(9000)]
    run = fovea.run(config("predict", greys, grey_model()), {"data.exclude": names})
    assert run.images.image.tolist() == ["dark/102.png", "light/153.png", "light/204.png"]
    with pytest.raises(fovea.InputError, match="at most 1 MB"):
        fovea.check(config("predict", greys, grey_model()), {"data.exclude": 5 * names})

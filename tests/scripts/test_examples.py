"""docs/running.md, word for word."""

import json
import shutil

import pytest
from peers import pages, program

PAGE = "running.md"
CONFIG, GATES, DIRECTIVE = pages.blocks(PAGE, "toml")
FIRST_RUN, GATE, GRID, SCHEMA, TAPLO = pages.blocks(PAGE, "sh")
(PANDAS,) = pages.blocks(PAGE, "python")


def copy_model(folder, classes=None):
    shutil.copytree(pages.PLACEHOLDERS["WEIGHTS"], folder)
    if classes:
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | {"classes": classes}))
    return folder


@pytest.fixture
def mistaken(tmp_path):
    """The quick start's model with two classes swapped, so that it is wrong about the healthy eye."""
    return copy_model(tmp_path / "models/swapped classes", ["amd", "normal", "glaucoma", "dr"])


def test_the_first_run_lands_in_a_folder_named_after_its_config(tmp_path):
    pages.save(CONFIG, tmp_path)
    pages.shell(FIRST_RUN, tmp_path)
    assert [row["strength"] for row in program.rows(tmp_path / "runs/camera/images.csv")] == ["0.02", "0.05"]


def test_the_grid_runs_each_model_and_pandas_reads_the_results(tmp_path, mistaken, monkeypatch):
    copy_model(tmp_path / "models/old")
    mistaken.rename(tmp_path / "models/new")
    pages.save(CONFIG, tmp_path)
    pages.shell(GRID, tmp_path)
    monkeypatch.chdir(tmp_path)
    names = {}
    exec(PANDAS, names)
    assert names["results"].groupby("run")["clean_accuracy"].max().to_dict() == {"weights-old": 1, "weights-new": 0}
    assert list(names["images"]["image"]) == ["normal/retina.jpg"] * 4


def test_the_gate_passes_a_robust_model(tmp_path):
    pages.save(CONFIG + GATES, tmp_path)
    assert "not robust" not in pages.shell(GATE, tmp_path)
    assert {row["verdict"] for row in program.rows(tmp_path / "gate/images.csv")} == {"robust"}


def test_the_gate_fails_a_mistaken_model_and_keeps_the_report(tmp_path, mistaken):
    pages.save(pages.blocks(PAGE, "toml", WEIGHTS=mistaken)[0] + GATES, tmp_path)
    assert "not robust enough" in pages.shell(GATE, tmp_path, status=3)
    assert (tmp_path / "gate/report.html").exists()


def test_a_misspelt_figure_stops_the_gate_before_any_work(tmp_path):
    pages.save(CONFIG + GATES.replace("verified_", "verifed_"), tmp_path)
    assert 'did you mean "verified_accuracy"' in pages.shell(GATE, tmp_path, status=2)
    assert not (tmp_path / "gate").exists()


def test_taplo_finds_the_schema_and_marks_a_misspelt_key(tmp_path):
    pages.shell(SCHEMA, tmp_path)
    (tmp_path / "camera.toml").write_text(DIRECTIVE + CONFIG + GATES)
    pages.shell(TAPLO, tmp_path)
    (tmp_path / "camera.toml").write_text(DIRECTIVE + CONFIG.replace("strength", "strenght"))
    assert "'strenght' was unexpected" in pages.shell(TAPLO, tmp_path, status=1)

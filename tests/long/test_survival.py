"""Long runs survive kills and a full disk, and end with the results of a run that was left alone."""

import json
import random
import resource
import subprocess
import time

from peers.program import ROOT, command, run

ROBUSTNESS = f"""
task.type = "robustness"
data = {{ type = "phantom", count = 400, size = 64 }}
model = {{ weights = "{ROOT}/configs/quickstart/model", size = 64 }}
decision = {{ groups = {{ refer = ["amd", "dr", "glaucoma"], clear = ["normal"] }}, healthy = "normal" }}
perturbation = [{{ type = "geometric", strength = [0.02, 0.05] }}, {{ type = "illumination" }}]
"""

TRAIN = """
task = { type = "train", epochs = 30, batch_size = 8, checkpoint_seconds = 0.05 }
data = { type = "phantom", count = 120, size = 32 }
model = { type = "ganomaly", size = 32, width = 8, latent = 16 }
decision.healthy = "normal"
augmentation = { type = "geometric", probability = 0.5 }
"""


def resuming(config, out):
    return [word for word in command(config, out) if word != "--fresh"]


def records(out):
    file = out / "records.jsonl"
    return file.read_bytes().split(b"\n")[:-1] if file.exists() else []


def kill_repeatedly(config, out, kills, lines):
    """Each attempt dies a random moment after it has recorded up to `lines` more; 0 may be during its start."""
    chance = random.Random(0)
    for _ in range(kills):
        before = records(out)
        goal = len(before) + chance.randint(0, lines)
        with subprocess.Popen(resuming(config, out), stdout=subprocess.DEVNULL) as attempt:
            while len(records(out)) < goal and attempt.poll() is None:
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.03))
            attempt.kill()
        assert attempt.returncode == -9, "the run ended before all the kills"
        assert records(out)[: len(before)] == before
    subprocess.run(resuming(config, out), stdout=subprocess.DEVNULL, check=True)
    keys = [json.loads(line)["key"] for line in records(out)[1:]]
    assert len(keys) == len(set(keys))


def test_fifty_kills_of_a_robustness_run_lose_and_repeat_nothing(tmp_path):
    kill_repeatedly(ROBUSTNESS, tmp_path / "killed", 50, 4)
    alone = run(ROBUSTNESS, tmp_path / "alone")
    assert (tmp_path / "killed/images.csv").read_text() == (tmp_path / "alone/images.csv").read_text()
    assert json.loads((tmp_path / "killed/summary.json").read_text())["results"] == alone["results"]


def test_ten_kills_of_a_training_run_leave_the_same_weights(tmp_path):
    kill_repeatedly(TRAIN, tmp_path / "killed", 10, 2)
    run(TRAIN, tmp_path / "alone")
    killed, alone = ((tmp_path / name / "model/model.safetensors").read_bytes() for name in ("killed", "alone"))
    assert killed == alone


def test_a_run_resumes_after_a_write_has_failed(tmp_path):
    config = ROBUSTNESS.replace("400", "40")
    for limit in (5_000, 20_000, 100_000):

        def no_room(limit=limit):
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        full = subprocess.run(resuming(config, tmp_path / "full"), preexec_fn=no_room, capture_output=True, text=True)
        assert full.returncode == 1
        assert "make room and run the same command again" in full.stderr
        assert not list(tmp_path.glob("full/**/*.part"))
    subprocess.run(resuming(config, tmp_path / "full"), stdout=subprocess.DEVNULL, check=True)
    run(config, tmp_path / "alone")
    assert (tmp_path / "full/images.csv").read_text() == (tmp_path / "alone/images.csv").read_text()

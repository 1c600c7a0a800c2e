"""What is left when either process is interrupted or killed."""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import fovea
import pytest
from cases import brightness, config, grey_model

# It says when it has reached the third image, and then hangs there unless it is resuming.
SCRIPT = """
import sys, time, numpy, fovea

def slow(batch):
    if sys.argv[1] == "hang" and numpy.allclose(batch, 153 / 255):
        print("third", flush=True)
        time.sleep(600)
    return numpy.tile([0, 2], (len(batch), 1))

model = fovea.Model(slow, size=8)
fovea.run({"task": {"type": "predict", "batch_size": 1}, "data": {"path": "greys"}, "model": model}, quiet=True)
"""


def children(process):
    return [int(word) for word in Path(f"/proc/{process}/task/{process}/children").read_text().split()]


def alive(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.fixture
def hanging(greys):
    """The Python process, and its engine's id."""
    with subprocess.Popen(
        [sys.executable, "-c", SCRIPT, "hang"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        # A shell ignores it in what it starts in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert parent.stdout.readline() == "third\n"
        (engine,) = children(parent.pid)
        yield parent, engine
        parent.kill()


def check_that_it_resumes():
    records = Path("runs/predict/records.jsonl")
    before = records.read_text()
    subprocess.run([sys.executable, "-c", SCRIPT, "resume"], check=True)
    assert records.read_text().startswith(before)
    assert [text.count('"key":"image/') for text in (before, records.read_text())] == [2, 4]


@pytest.mark.parametrize("both", [False, True], ids=["a notebook", "a terminal"])
def test_ctrl_c_stops_both_and_the_same_call_resumes(hanging, both):
    parent, engine = hanging
    for process in [engine, parent.pid] if both else [parent.pid]:
        os.kill(process, signal.SIGINT)
    assert parent.communicate(timeout=60)[1].endswith("KeyboardInterrupt\n")
    assert not alive(engine)
    assert len(fovea.open("runs/predict").images) == 2
    check_that_it_resumes()


def test_a_killed_parent_leaves_no_child_and_no_shared_memory(hanging):
    parent, engine = hanging
    mapped = [line for line in Path(f"/proc/{engine}/maps").read_text().splitlines() if " rw-s " in line]
    assert mapped
    assert all(line.endswith("/memfd:fovea (deleted)") for line in mapped)
    parent.kill()
    deadline = time.monotonic() + 60
    while alive(engine) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not alive(engine)
    check_that_it_resumes()


def test_a_killed_child_gives_an_error_and_leaves_nothing_open(greys):
    before = set(children(os.getpid()))

    def killer(batch):
        for engine in set(children(os.getpid())) - before:
            os.kill(engine, signal.SIGKILL)
        return brightness(batch)

    descriptors = len(os.listdir("/proc/self/fd"))
    with pytest.raises(fovea.Error, match="ended by SIGKILL"):
        fovea.run(config("predict", greys, grey_model(killer)))
    assert set(children(os.getpid())) == before
    fovea.run(config("predict", greys, grey_model()))
    assert len(os.listdir("/proc/self/fd")) == descriptors

"""Runs the built `fovea` for the benchmark and the long tests, and finds the real data."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

ROOT = Path(__file__).resolve().parents[2]
FOVEA = Path(os.environ.get("FOVEA", ROOT / "build/bin/fovea"))

# A child's peak memory starts at its parent's size, so the parent must be a small process of its own.
STOPWATCH = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:]).returncode
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def real(name):
    """A path below FOVEA_DATA, such as data/fives/test or reference/robustness; None if it is not there."""
    folder = os.environ.get("FOVEA_DATA")
    if not folder:
        return None
    # FOVEA_DATA may also name the data folder itself, with the reference values beside it.
    candidates = [Path(folder).resolve() / name, Path(folder).resolve().parent / name]
    return next((path for path in candidates if path.exists()), None)


def command(config, out, *arguments):
    file = Path(f"{out}.toml")
    file.write_text(config)
    return [FOVEA, "run", file, "--out", out, "--fresh", "--quiet", "--json", *arguments]


def run(config, out, *arguments):
    """Runs the text of a config afresh into `out`, and returns the summary."""
    return json.loads(subprocess.run(command(config, out, *arguments), stdout=subprocess.PIPE, check=True).stdout)


def stopwatch(words, status=0):
    """The output, wall time and peak memory of a whole process, which must end with this status."""
    output = subprocess.run([sys.executable, "-S", "-c", STOPWATCH, *words], stdout=subprocess.PIPE, check=True).stdout
    printed, _, figures = output.rstrip().rpartition(b"\n")
    ended, seconds, kilobytes = map(float, figures.split())
    assert ended == status, f"{words} ended with status {ended:.0f}"
    return SimpleNamespace(printed=printed, seconds=seconds, megabytes=kilobytes / 1024)


def measure(config, out, *arguments):
    """As `run`, with the figures of `stopwatch`."""
    measured = stopwatch(command(config, out, *arguments))
    return SimpleNamespace(summary=json.loads(measured.printed), **vars(measured))


def rows(file):
    with open(file, newline="") as lines:
        return list(csv.DictReader(lines))

"""Runs the built `fovea` for the benchmark and the long tests, and finds the real data."""

import csv
import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FOVEA = Path(os.environ.get("FOVEA", ROOT / "build/bin/fovea"))


def real(name):
    """A path below FOVEA_DATA, such as data/fives/test or reference/robustness; None if it is not there."""
    folder = os.environ.get("FOVEA_DATA")
    if not folder:
        return None
    # FOVEA_DATA may also name the data folder itself, with the reference values beside it.
    candidates = [Path(folder).resolve() / name, Path(folder).resolve().parent / name]
    return next((path for path in candidates if path.exists()), None)


def run(config, out, *arguments):
    """Runs the text of a config afresh into `out`, and returns the summary."""
    file = Path(f"{out}.toml")
    file.write_text(config)
    command = [FOVEA, "run", file, "--out", out, "--fresh", "--quiet", "--json", *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def rows(file):
    with open(file, newline="") as lines:
        return list(csv.DictReader(lines))

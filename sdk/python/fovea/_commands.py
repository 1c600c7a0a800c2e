"""`fovea.run`, `fovea.check` and `fovea.open`."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from fovea._config import Arguments, Config, Folder, parse_toml, stored_objects
from fovea._engine import Engine, Outcome
from fovea._errors import FoveaWarning, warn
from fovea._model import Model
from fovea._perturbation import Perturbation
from fovea._results import Run
from fovea._stages import camera_stages


def run(
    config: Config,
    overrides: Mapping[str, Any] | None = None,
    *,
    out: Folder | None = None,
    fresh: bool = False,
    quiet: bool = False,
    threads: int | None = None,
    shard: tuple[int, int] | None = None,
    using: Iterable[Model | Perturbation] = (),
    plugin_dirs: Iterable[Folder] = (),
) -> Run:
    """Runs an experiment, or resumes it, as `fovea run` does.

    Args:
        config: a dict with a config's keys, or the path of a TOML file. A `Model` or a `Perturbation` may stand
            wherever a table of its kind does.
        overrides: dotted keys and their values, such as `{"model": model, "data.sample": 20}`.
        out: the run directory. By default it is runs/NAME, after the file or else the task.
        fresh: first remove what Fovea wrote there.
        quiet: show no progress, notes or table. Warnings remain.
        threads: for the engine; by default all that are allowed.
        shard: (i, n) does only part i of n, counted from 0.
        using: the objects that a stored config names, as when a run is reviewed.
        plugin_dirs: where to look for plugins first.

    Raises:
        InputError: for a fault in the config, the data or the model.
        Error: if the run fails. An exception in your own function is raised as it is.
    """
    folder = Path(out if out is not None else _usual_directory(config, shard)).expanduser().absolute()
    flags = ["--out", str(folder), *(["--fresh"] if fresh else [])]
    if shard is not None:
        flags += ["--shard", f"{shard[0]}/{shard[1]}"]
    arguments = Arguments(config, overrides or {}, using, [] if fresh else stored_objects(folder))
    outcome = _call(["run", *flags], arguments, quiet, threads, plugin_dirs)
    if not quiet:
        print(outcome.printed, end="")
    for missed in outcome.errors:
        warn(missed)
    return Run(folder, arguments.objects.values())


class Findings(str):
    """Text that a notebook shows line by line."""

    def __repr__(self) -> str:
        return str(self)


def check(
    config: Config,
    overrides: Mapping[str, Any] | None = None,
    *,
    quiet: bool = False,
    threads: int | None = None,
    using: Iterable[Model | Perturbation] = (),
    plugin_dirs: Iterable[Folder] = (),
) -> str:
    """Tries the model, reads every image, and returns what would run and for how long. It writes nothing.

    It takes what `run` takes, and raises what `run` would.
    """
    return Findings(_call(["check"], Arguments(config, overrides or {}, using), quiet, threads, plugin_dirs).printed)


def open(directory: Folder) -> Run:
    """Reads a run directory, whether Python or the command line wrote it."""
    return Run(directory)


def _usual_directory(config: Config, shard: tuple[int, int] | None) -> Path:
    if isinstance(config, Mapping):
        task = config.get("task")
        name = task.get("type") if isinstance(task, Mapping) else config.get("task.type")
    else:
        name = Path(config).stem
    return Path("runs", str(name), "" if shard is None else f"shards/{shard[0]}")


def _call(
    command: list[str], arguments: Arguments, quiet: bool, threads: int | None, plugin_dirs: Iterable[Folder]
) -> Outcome:
    flags = [f"--plugin-dir={os.fspath(folder)}" for folder in plugin_dirs]
    flags += ["--quiet"] if quiet else []
    flags += [f"--threads={threads}"] if threads is not None else []

    def call(*words: str) -> Outcome:
        return Engine(arguments.objects, arguments.reword).run([*words, *flags, *arguments.words], arguments.lines)

    if any(isinstance(live, Model) and live._adaptive for live in arguments.objects.values()):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FoveaWarning)  # the command itself gives them
            resolved = parse_toml(call("check", "--no-data").printed)
        arguments.add(camera_stages(resolved))
    return call(*command)

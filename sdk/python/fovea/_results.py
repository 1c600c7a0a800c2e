import html
import json
import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fovea._config import Folder
from fovea._csv import read_csv
from fovea._errors import InputError
from fovea._failures import Failure, failures
from fovea._live import Live

if TYPE_CHECKING:
    import pandas as pd

SUMMARY_FORMAT = 1


class Run:
    """The results in a run directory, as they were when it was opened. A notebook shows its report.

    Attributes:
        directory: an ordinary run directory, which the command line takes too.
        summary: summary.json.
        images: images.csv; empty for a task that writes none.
        grid: grid.csv, whose column `run` names each sub-folder; empty without a `grid` in the config.
        missed: a line for each `require` of the config that the results miss.
    """

    __module__ = "fovea"

    def __init__(self, directory: str | os.PathLike[str], objects: Iterable[Live] = ()) -> None:
        self.directory: Path = Path(directory).expanduser().absolute()
        self.summary: dict[str, Any] = _read_summary(self.directory / "summary.json")
        self.images: pd.DataFrame = _read_table(self.directory / "images.csv", self.summary)
        self.grid: pd.DataFrame = _read_table(self.directory / "grid.csv", self.summary)
        self.missed: list[str] = _missed(self.directory, self.summary)
        # Only what `failures` needs, since a network may hold much of a GPU's memory.
        self._objects = [live for live in objects if live._makes_pixels and self.summary["task"] == "robustness"]

    @property
    def report(self) -> Path:
        return self.directory / "report.html"

    @property
    def passed(self) -> bool:
        """Whether the run is whole, and meets every gate."""
        return not self.missed

    def assert_passed(self) -> None:
        """Fails a test with each missed gate and the report's path."""
        __tracebackhide__ = True
        if self.missed:
            raise AssertionError("\n".join([*self.missed, f"the report is in {self.report}"]))

    def failures(
        self, *, data: Mapping[str, Any] | None = None, using: Iterable[Live] = (), plugin_dirs: Iterable[Folder] = ()
    ) -> Iterator[Failure]:
        """Each break of a robustness run: one for each row of `images` whose verdict is "broken", in that order.

        Args:
            data: a `[data]` table that says where the photographs are, if they have moved.
            using: after `fovea.open`, the run's `Perturbation`s, and its `Model` if that has a `preprocess`.
            plugin_dirs: where to look for plugins first.

        Raises:
            InputError: for another kind of run, or if a photograph is missing or has changed.
        """
        if "grid" in self.summary:
            raise InputError(f"{self.directory} is a grid of runs\nopen one of the runs in it with fovea.open")
        if self.summary["task"] != "robustness":
            raise InputError(
                f'{self.directory} is a run of "{self.summary["task"]}"\nonly a run of "robustness" has failures'
            )
        return failures(self.directory, data, list(using) or self._objects, plugin_dirs)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_objects": []}  # a function may not be picklable

    def __fspath__(self) -> str:
        return str(self.directory)

    def __repr__(self) -> str:
        return f"<fovea.Run of {self.summary['task']} in {self.directory}>"

    def _repr_html_(self) -> str | None:
        if not self.report.exists():
            return None
        # A frame keeps the report's styles and the notebook's apart.
        page = html.escape(self.report.read_text(encoding="utf-8"))
        style = "width: 100%; height: 720px; border: 0"
        return f'<iframe title="Fovea\'s report" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def _read_summary(file: Path) -> dict[str, Any]:
    try:
        summary: dict[str, Any] = json.loads(file.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{file.parent} holds no run\ngive a folder that has a summary.json") from None
    except ValueError as error:
        raise InputError(f"{file} is not valid JSON: {error}\nrun its config again to write it anew") from None
    if summary.get("format", 0) > SUMMARY_FORMAT:
        raise InputError(f"{file} has format {summary['format']}, which a newer Fovea wrote\nupgrade Fovea to open it")
    return summary


def _missed(directory: Path, summary: dict[str, Any]) -> list[str]:
    if not summary["complete"] or "shard" in summary:
        return [f"{directory} holds only a part of a run\nresume it, or merge its shards"]
    if "gates" not in summary and b"[[require]]" in (directory / "config.toml").read_bytes():
        return [f"release 0.1 did not store the outcome of a gate\nrun the config again into {directory}"]
    return [miss for gate in summary.get("gates", []) for miss in gate["misses"]]


def _read_table(file: Path, summary: dict[str, Any]) -> "pd.DataFrame":
    import pandas as pd  # here, so that the command `fovea` starts without it

    release = summary.get("versions", {}).get("fovea", "")
    return read_csv(file, quotes_mark_text=not release.startswith("0.1.")) if file.exists() else pd.DataFrame()

"""Reads a CSV file that the engine wrote. plugins/support/io/csv_writer.hpp says how it marks text."""

import io
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

QUOTED = re.compile(rb'"[^"]*(?:""[^"]*)*"')
# The apostrophe before what a spreadsheet would take for a formula. A signed number such as -1 gets none.
GUARD = re.compile(r"^'(?='* *(?:[=@]|[-+\t\r][0-9.]*[^0-9.]))")
# For files whose cells do not show it: those of release 0.1, which did not quote numbers that are text, and blank ones.
TEXT_NAMES = re.compile(
    "image|label|group|source|data|part|file|case|reason|predicted|expected|explained|verdict|worst_prediction"
    "|perturbation|optimizer|explainer|(predicted|verdict|worst_prediction|stratum)_.*",
    re.DOTALL,
)


def read_csv(file: Path, quotes_mark_text: bool) -> "pd.DataFrame":
    """Each text comes back as it was: 007 stays text, and a class called "None" is not missing."""
    content = file.read_bytes()
    names = list(_parse(content, nrows=0).columns)
    # pandas takes "007" for a number even in quotes, so the types come from a copy in which each such cell is a word.
    shown = _parse(QUOTED.sub(b"text", content), header=0, names=names)
    texts = [
        name
        for name, cells in shown.items()
        if _holds_words(cells) or (TEXT_NAMES.fullmatch(name) and (not quotes_mark_text or cells.isna().all()))
    ]
    table = _parse(content, dtype=dict.fromkeys(texts, str))
    for name in texts:
        table[name] = table[name].str.replace(GUARD, "", regex=True)
    return table.rename(columns=lambda name: GUARD.sub("", name))


def _parse(content: bytes, **options: Any) -> "pd.DataFrame":
    import pandas as pd  # here, so that the command `fovea` starts without it

    return pd.read_csv(io.BytesIO(content), keep_default_na=False, na_values=[""], low_memory=False, **options)


def _holds_words(cells: "pd.Series[Any]") -> bool:
    return cells.dtype.kind == "O" and any(isinstance(cell, str) for cell in cells)

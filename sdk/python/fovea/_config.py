"""Turns a config that holds Python's values into the overrides that the engine reads."""

import json
import numbers
import os
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from fovea._errors import InputError
from fovea._live import Live, Table

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Config: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]
Folder: TypeAlias = str | os.PathLike[str]
OVERRIDES = "/dev/stdin"  # since a command line has no room for a long list, and shows it to every user


def parse_toml(text: str) -> Table:
    table: Table = tomllib.loads(text)
    return table


def stored_objects(folder: Path) -> list[Table]:
    """The tables that stand for live objects in the config of a run, if there is one."""

    def within(value: Any) -> Iterator[Table]:
        if isinstance(value, dict) and value.get("type") == "python" and "object" in value:
            yield value
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                yield from within(item)

    try:
        return list(within(parse_toml((folder / "config.toml").read_text(encoding="utf-8"))))
    except (OSError, ValueError):  # the engine says what is wrong with the folder
        return []


class Arguments:
    """A dict becomes overrides of an empty file, so its paths start from the working directory."""

    def __init__(
        self, config: Config, overrides: Mapping[str, Any], using: Iterable[Live], stored: Sequence[Table] = ()
    ) -> None:
        self.objects: dict[str, Live] = {}
        self.words = [os.devnull if isinstance(config, Mapping) else os.path.abspath(config), f"@{OVERRIDES}"]
        self._stored = stored
        self._assignments: list[tuple[str, str]] = []
        for live in using:
            self._register(live)
        # The grid goes last, since the engine refuses a later override of one of its keys.
        settings = config.items() if isinstance(config, Mapping) else ()
        self.add(sorted(settings, key=lambda setting: setting[0].split(".")[0] == "grid"))
        self.add(overrides.items())

    def add(self, overrides: Iterable[tuple[str, Any]]) -> None:
        self._assignments += [(key, self._toml(value, key)) for key, value in overrides if value is not None]

    @property
    def lines(self) -> bytes:
        """For the engine's standard input."""
        return os.fsencode("".join(f"{key}={value}\n" for key, value in self._assignments))

    def reword(self, message: str) -> str:
        """The engine's message, with Python's names for what it knows from its command line."""
        keys = {str(line): key for line, (key, _) in enumerate(self._assignments, 1)}
        message = re.sub(rf"{OVERRIDES}:(\d+)", lambda place: f'config["{keys.get(place[1])}"]', message)
        flags = {f"{os.devnull}: ": "", "--fresh": "fresh=True", "--plugin-dir": "plugin_dirs="}
        for flag, words in (flags | {"with --out": "with out=", "another --out": "another out="}).items():
            message = message.replace(flag, words)
        return message

    def _register(self, live: Live) -> Table:
        table = live._table(self._stored)
        name, copy = table["object"], 1
        while self.objects.setdefault(table["object"], live) is not live:
            copy += 1
            table["object"] = f"{name}#{copy}"
        return table

    def _toml(self, value: Any, place: str) -> str:
        if isinstance(value, Live):
            value = {"type": value}
        if isinstance(value, Mapping):
            if isinstance(value.get("type"), Live):
                value = {**self._register(value["type"]), **value, "type": "python"}
            entries = [(str(key), item) for key, item in value.items() if item is not None]
            pairs = [f"{self._toml(key, place)} = {self._toml(item, f'{place}.{key}')}" for key, item in entries]
            return f"{{{', '.join(pairs)}}}"
        if isinstance(value, str | os.PathLike):
            return json.dumps(os.fspath(value), ensure_ascii=False)
        if hasattr(value, "tolist"):
            return self._toml(value.tolist(), place)
        if isinstance(value, bool):
            return json.dumps(value)
        if isinstance(value, numbers.Real):
            return repr(value if isinstance(value, int) else float(value))
        if isinstance(value, list | tuple | range):
            return f"[{', '.join(self._toml(item, f'{place}.{i}') for i, item in enumerate(value))}]"
        advice = (
            "wrap it in fovea.Model or fovea.Perturbation"
            if callable(value)
            else "give text, a number, a list or a dict"
        )
        raise InputError(f"{place} is of type {type(value).__name__}, which a config cannot hold\n{advice}")

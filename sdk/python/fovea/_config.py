"""Turns a config that holds Python's values into the engine's arguments."""

import json
import numbers
import os
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from fovea._errors import InputError
from fovea._live import Live, Table

Config: TypeAlias = Mapping[str, Any] | str | os.PathLike[str]


class Arguments:
    """A dict becomes overrides of an empty file, so its paths start from the working directory."""

    def __init__(self, config: Config, overrides: Mapping[str, Any], using: Iterable[Live]) -> None:
        self.objects: dict[str, Live] = {}
        self._keys: dict[str, str] = {}  # of each assignment
        for live in using:
            self._register(live)
        given = [*(config.items() if isinstance(config, Mapping) else ()), *overrides.items()]
        for key, value in given:
            if value is not None:
                self._keys[f"{key}={self._toml(value, key)}"] = key
        self.words = [os.devnull if isinstance(config, Mapping) else os.path.abspath(config), *self._keys]

    def reword(self, message: str) -> str:
        """The engine's message, with Python's names for what it knows from its command line."""
        for assignment, key in self._keys.items():
            message = message.replace(f"{assignment}: ", f'config["{key}"]: ')
        flags = {f"{os.devnull}: ": "", "--fresh": "fresh=True", "--plugin-dir": "plugin_dirs="}
        for flag, words in (flags | {"with --out": "with out=", "another --out": "another out="}).items():
            message = message.replace(flag, words)
        return message

    def _register(self, live: Live) -> Table:
        table = live._table()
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

"""Puts perturbations before a `preprocess` that adapts to each photograph.

A deployed system meets a dim flash before its min-max scaling or CLAHE, which may undo it or make it worse.
"""

import re
from collections.abc import Iterator
from typing import Any

from fovea._live import Table


def camera_stages(config: Table) -> Iterator[tuple[str, Any]]:
    """The overrides that move each perturbation to the camera, unless the config says where it or a step acts."""
    if "grid" in config:
        yield "grid", {}  # until the rest is set, since the engine refuses to override a grid's keys
    tables = config.get("perturbation", [])
    listed = tables if isinstance(tables, list) else [tables]
    for index, table in enumerate(listed):
        if _may_move(table):
            yield f"perturbation.{index}.stage" if len(listed) > 1 else "perturbation.stage", "camera"
    if "grid" in config:
        yield "grid", _moved(config["grid"])


def _moved(setting: Any, key: str = "") -> Any:
    """A grid, with the stage in each whole perturbation that its lists or variants hold."""
    if isinstance(setting, list):
        return [_moved(item, key) for item in setting]
    if not isinstance(setting, dict):
        return setting
    if re.fullmatch(r"perturbation(\.\d+)?", key):
        return setting | {"stage": "camera"} if "type" in setting and _may_move(setting) else setting
    return {name: _moved(item, name) for name, item in setting.items()}


def _may_move(table: Table) -> bool:
    return "stage" not in table and not _has_step_at_model(table)


def _has_step_at_model(table: Table) -> bool:
    steps = table.get("steps", [])
    listed = steps if isinstance(steps, list) else [steps]
    return any(step.get("stage") == "model" or _has_step_at_model(step) for step in listed)

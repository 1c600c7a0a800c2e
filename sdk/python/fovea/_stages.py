"""Puts perturbations before a `preprocess` that adapts to each photograph.

A deployed system meets a dim flash before its min-max scaling or CLAHE, which may undo it or make it worse.
"""

from collections.abc import Iterator

from fovea._live import Table


def camera_stages(tables: Table | list[Table]) -> Iterator[tuple[str, str]]:
    """The overrides that move each perturbation to the camera, unless the config says where it or a step acts."""
    listed = tables if isinstance(tables, list) else [tables]
    for index, table in enumerate(listed):
        if "stage" not in table and not _has_step_at_model(table):
            yield f"perturbation.{index}.stage" if len(listed) > 1 else "perturbation.stage", "camera"


def _has_step_at_model(table: Table) -> bool:
    steps = table["steps"] if table["type"] == "chain" else []
    return any(step.get("stage") == "model" or _has_step_at_model(step) for step in steps)

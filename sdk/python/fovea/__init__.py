"""Fovea tells whether a model that reads fundus photographs can be trusted.

    model = fovea.Model(net, classes=["clear", "refer"], size=224, mean=MEAN, std=STD, fit="fundus")
    run = fovea.run({"task": {"type": "robustness"}, "data": {"path": "photos"}, "model": model,
                     "perturbation": [{"type": "geometric", "strength": 0.05}]}, out="runs/v2")

The engine runs as a child process, so it shares no library with this one. docs/python.md is the guide.
"""

from fovea._augment import Augment
from fovea._commands import check, open, run
from fovea._errors import Error, FoveaWarning, InputError
from fovea._failures import Failure
from fovea._model import Model
from fovea._perturbation import Perturbation
from fovea._results import Run

__version__ = "0.2.0"
__all__ = [
    "Augment",
    "Error",
    "Failure",
    "FoveaWarning",
    "InputError",
    "Model",
    "Perturbation",
    "Run",
    "check",
    "open",
    "run",
]

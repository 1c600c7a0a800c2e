"""A `Model` under the keys of one run. plugins/model/python calls the public methods, which fill their last arrays."""

import hashlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fovea._errors import InputError
from fovea._live import Array, Table, Warn, fingerprint, trial_images
from fovea._network import FunctionNetwork, InputFormat
from fovea._preprocessing import Preprocessing

if TYPE_CHECKING:
    from fovea._module_network import ModuleNetwork


class OpenModel:
    def __init__(
        self,
        net: Callable[..., Any],
        preprocessing: Preprocessing | None,
        version: str | None,
        table: Table,
        warn: Warn,
    ) -> None:
        self._preprocessing = preprocessing
        self._version = version
        self._warn = warn
        # Transformers says so in its config.
        self._multi_label = getattr(getattr(net, "config", None), "problem_type", "") == "multi_label_classification"
        self._size = tuple(table["size"])
        self._format = InputFormat(_per_channel(table, "mean", 0), _per_channel(table, "std", 1))
        normalised = bool(table["mean"] or table["std"])
        torch = sys.modules.get("torch")
        is_module = torch is not None and isinstance(net, torch.nn.Module)
        _check_preprocessing(preprocessing, table)
        if preprocessing is not None:
            self._size = preprocessing.size
            self._format = preprocessing.input_format(self._format if normalised else None, warn)
        elif not normalised and hasattr(net, "pretrained_cfg"):
            warn(
                "the model gets images in 0..1, though timm's expect them normalised\n"
                "give mean= and std=, or preprocess="
            )
        self._format.nhwc = table["layout"] == "nhwc" if table["layout"] or is_module else self._format.nhwc

        self._module: ModuleNetwork | None = None
        if is_module:
            from fovea import _module_network

            self._module = _module_network.ModuleNetwork(net, self._format, warn)
        self._network = self._module or FunctionNetwork(net, self._format)

    def describe(self) -> Table:
        images = trial_images(*self._size)
        trial = self._network.forward(images)
        if not np.isfinite(trial).all():
            raise InputError("the model gives NaN or infinity for a trial image\ncheck its weights, mean and std")
        if not np.allclose(self._network.forward(images), trial, rtol=1e-3, atol=1e-3):
            self._warn("the model gives other outputs for the same image each time\nswitch off what is random in it")
        weights = self._module.weights_hash() if self._module else fingerprint(trial)
        if self._version is not None:
            weights = hashlib.sha256(f"{weights if self._module else ''} {self._version}".encode()).hexdigest()
        rgb = slice(None, None, -1 if self._format.bgr else 1)
        info = {
            "outputs": trial.shape[1],
            "size": self._size,
            # Rounded, because a resumed run must find the same.
            "mean": [float(f"{value:.5g}") for value in self._format.mean.ravel()[rgb]],
            "std": [float(f"{value:.5g}") for value in self._format.std.ravel()[rgb]],
            "problem": "multi-label" if self._multi_label else "",
            "hash": weights,
            "about": self._network.about + (", which gets BGR" if self._format.bgr else ""),
        }
        return {
            "info": info,
            "trial": trial.ravel().tolist(),
            "gradient": self._module is not None and self._module.has_gradient(images),
            "layers": self._module is not None and self._module.has_layers,
        }

    def preprocess(self, photograph: Array, out: Array) -> None:
        assert self._preprocessing is not None
        out[...] = self._preprocessing.image_of(photograph.copy(), self._warn)

    def forward(self, images: Array, out: Array) -> None:
        outputs = self._network.forward(images)
        if outputs.shape != out.shape:
            raise InputError(f"the model gave {out.shape[1]} outputs an image at first, and now {outputs.shape[1]}")
        out[...] = outputs

    def layers(self) -> list[Table]:
        assert self._module is not None
        return self._module.layers(trial_images(*self._size))

    def features(self, images: Array, *outs: Array, layers: list[str]) -> None:
        assert self._module is not None
        for out, values in zip(outs, self._module.features(images, layers), strict=True):
            out[...] = values.ravel()

    def gradient(self, images: Array, d_outputs: Array, *outs: Array, layer: str) -> None:
        assert self._module is not None
        for out, values in zip(outs, self._module.gradient(images, d_outputs, layer), strict=True):
            out[...] = values.ravel()


def _per_channel(table: Table, key: str, otherwise: float) -> Array:
    values = table[key] or [otherwise]
    if len(values) not in (1, 3):
        raise InputError(f"the model's {key} has {len(values)} numbers\ngive one, or one each for R, G and B")
    return np.resize(np.array(values, np.float32), (3, 1, 1))


def _check_preprocessing(preprocessing: Preprocessing | None, table: Table) -> None:
    if table["preprocess"] != (preprocessing.fingerprint if preprocessing else ""):
        raise InputError("the model's preprocess is not the one that the config was written for\ngive that one")
    if preprocessing is None:
        return
    if table["fit"] or table["interpolation"] or table["resizer"] or table["crop"] != 1:
        raise InputError("preprocess takes the place of fit, interpolation, resizer and crop\nleave those out")
    if any(table["size"]) and tuple(table["size"]) != preprocessing.size:
        raise InputError(
            f"the model's size is {tuple(table['size'])}, but its preprocess gives {preprocessing.size}\nleave size out"
        )

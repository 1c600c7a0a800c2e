"""A `Model` under the keys of one run. plugins/model/python calls the public methods, which fill their last arrays."""

import hashlib
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from fovea._errors import InputError
from fovea._live import Array, Table, Warn
from fovea._network import FunctionNetwork, InputFormat
from fovea._outputs import Key, OutputChoice
from fovea._preprocessing import Preprocessing
from fovea._probes import as_planes, trial_eyes, trial_images
from fovea._signature import fingerprint, signature

if TYPE_CHECKING:
    from fovea._module_network import ModuleNetwork


class OpenModel:
    def __init__(
        self,
        net: Callable[..., Any],
        preprocessing: Preprocessing | None,
        output_key: Key | None,
        version: str | None,
        table: Table,
        warn: Warn,
    ) -> None:
        torch = sys.modules.get("torch")
        is_module = torch is not None and isinstance(net, torch.nn.Module)
        _check_preprocessing(preprocessing, table, is_module)
        self._preprocessing = preprocessing
        self._version = version
        self._has_filter = bool(table["filter"])
        self._size = tuple(table["size"])
        self._format = InputFormat(_per_channel(table, "mean", 0), _per_channel(table, "std", 1))
        if preprocessing is not None:
            self._size = preprocessing.size
            self._format = preprocessing.input_format(self._format if _is_normalised(table) else None)
        self._format.nhwc = table["layout"] == "nhwc" if table["layout"] or is_module else self._format.nhwc

        self._gives_masks = table["output"] == "mask"
        choice = OutputChoice(output_key, _suitable_widths(table), self._size if self._gives_masks else None)
        self._module: ModuleNetwork | None = None
        if is_module:
            from fovea import _module_network, _torch

            self._module = _module_network.ModuleNetwork(net, self._format, choice, warn)
            if preprocessing is None and not _is_normalised(table) and hasattr(_torch.unwrapped(net), "pretrained_cfg"):
                warn(
                    "the model gets images in 0..1, though timm's expect them normalised\n"
                    "give mean= and std=, or preprocess="
                )
        self._network = self._module or FunctionNetwork(net, self._format, choice)

    def describe(self) -> Table:
        eyes = self._preprocessing.trial_eyes() if self._preprocessing else as_planes(trial_eyes(*self._size))
        of_eyes = self._network.first_pass(eyes)
        images = trial_images(*self._size)
        trial = self._network.forward(images)
        if not np.isfinite(trial).all():
            raise InputError("the model gives NaN or infinity for a trial image\ncheck its weights, mean and std")
        rgb = slice(None, None, -1 if self._format.bgr else 1)
        # Rounded, because a resumed run must find the same.
        mean, std = ([float(f"{v:.5g}") for v in each.ravel()[rgb]] for each in (self._format.mean, self._format.std))
        info = {
            "outputs": trial.shape[1],
            "size": self._size,
            "mean": mean,
            "std": std,
            "problem": "multi-label" if self._is_multi_label(trial.shape[1]) else "",
            "hash": self._hash(trial, of_eyes, f"{self._size} {mean} {std}"),
            "about": self._network.about + (", which gets BGR" if self._format.bgr else ""),
        }
        return {
            "info": info,
            "trial": [] if self._gives_masks else trial.ravel().tolist(),
            "gradient": self._module is not None and self._module.has_gradient(images),
            "layers": self._module is not None and self._module.has_layers,
        }

    def preprocess(self, photograph: Array, out: Array) -> None:
        assert self._preprocessing is not None
        out[...] = self._preprocessing.image_of(photograph)
        if self._has_filter and self._preprocessing.adaptive and np.mean(np.abs(out - 0.5) > 0.55) > 0.01:
            raise InputError(
                "preprocess scales each photograph in a way of its own, and the model's filter would clip the result\n"
                "leave out filter=, and let preprocess do that step"
            )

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

    def _hash(self, trial: Array, of_eyes: Array, input_format: str) -> str:
        """plugins/support/io/weights_hash.hpp describes its fields, and compares two."""
        digest, weights = self._module.digests() if self._module else (fingerprint(trial), "")
        if self._version is not None:
            return _sha256(f"{digest if self._module else ''} {self._version}")
        answers = signature(np.concatenate([trial, of_eyes]), self._network.bits)
        return "/".join([digest, weights[:16], _sha256(input_format)[:8], answers])

    def _is_multi_label(self, outputs: int) -> bool:
        """Transformers says so in a model's config, however that model is wrapped."""
        configs = [getattr(part, "config", None) for part in self._network.parts]
        return any(
            getattr(config, "problem_type", "") == "multi_label_classification"
            and getattr(config, "num_labels", outputs) == outputs
            for config in configs
        )


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _is_normalised(table: Table) -> bool:
    return bool(table["mean"] or table["std"])


def _suitable_widths(table: Table) -> list[int]:
    """How many outputs the model's keys allow, the likeliest first."""
    count = len(table["classes"])
    if table["output"] in ("score", "mask"):
        return [1] if table["output"] == "score" else []
    if table["problem"] == "ordinal" and count:
        return [count - 1, count]
    return {0: [], 2: [2, 1]}.get(count, [count])


def _per_channel(table: Table, key: str, otherwise: float) -> Array:
    values = table[key] or [otherwise]
    if len(values) not in (1, 3):
        raise InputError(f"the model's {key} has {len(values)} numbers\ngive one, or one each for R, G and B")
    return np.resize(np.array(values, np.float32), (3, 1, 1))


def _check_preprocessing(preprocessing: Preprocessing | None, table: Table, is_module: bool) -> None:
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
    if is_module and preprocessing.caller.gives_pil and not _is_normalised(table):
        raise InputError(
            "preprocess gives a PIL image, so it is open whether the module takes 0..1 or 0..255\n"
            "let it give a tensor, or give mean= and std=, which apply to 0..1"
        )

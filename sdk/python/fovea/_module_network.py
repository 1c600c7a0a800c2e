"""A `torch.nn.Module` as a network. Only a process that has imported PyTorch imports this."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
import torch

from fovea._errors import InputError, add_note
from fovea._grids import Grid
from fovea._layers import Layers
from fovea._live import Array, Table, Warn, to_array
from fovea._network import InputFormat
from fovea._outputs import OutputChoice
from fovea._signature import COARSE, FINE
from fovea._torch import BufferGuard, keeping, unwrapped


class ModuleNetwork:
    """Leaves the module as it found it: its device, mode, buffers, hooks and `grad`s."""

    def __init__(self, module: Any, input_format: InputFormat, choice: OutputChoice, warn: Warn) -> None:
        self._named = getattr(module, "_orig_mod", module)  # by which layers and tensors are named
        self._bare = unwrapped(module)
        # DistributedDataParallel would wait for the other processes of its group.
        self._module = self._bare if isinstance(self._named, torch.nn.parallel.DistributedDataParallel) else module
        self._format = input_format
        self._choice = choice
        tensors = itertools.chain(module.parameters(), module.buffers())
        first = next((tensor for tensor in tensors if tensor.is_floating_point()), torch.zeros(()))
        self._device, self._dtype = first.device, first.dtype
        self._grids: dict[str, Grid] = {}
        self._buffers = BufferGuard(module)
        self.parts = list(module.modules())
        self._in_training = [part for part in self.parts if getattr(part, "training", False)]
        self.bits = FINE if self._device.type == "cpu" and first.element_size() > 2 else COARSE
        self.about = f"{type(self._bare).__name__} on {self._device}"
        self.has_layers = not isinstance(self._bare, getattr(torch.jit, "ScriptModule", ()))  # gone from later PyTorch
        exported = hasattr(self._bare, "range_constraints")  # by torch.export, after which the mode means nothing
        if not exported and any(getattr(part, "training", False) for part in self._bare.modules()):
            warn(
                "the module is in training mode, where dropout and batch normalisation change its answers\n"
                "it is run in evaluation mode, and then put back; call .eval() on it first"
            )

    def digests(self) -> tuple[str, str]:
        """Of its state dict; and of that without wrappers, which rename the tensors."""
        digest = _digest_of(self._named)
        return digest, digest if self._bare is self._named else _digest_of(self._bare)

    def first_pass(self, images: Array) -> Array:
        """As `forward`. Bytes go in as floats, which have gradients, unless the module tells the two apart."""
        try:
            outputs = self.forward(images)
        except (AssertionError, RuntimeError) as error:
            add_note(error, f"The module got {len(images)} trial images at once. It must take a batch of any size.")
            raise
        if self._format.in_bytes:
            floats, self._dtype = self._dtype, torch.uint8
            with suppress(RuntimeError, TypeError):
                if not np.allclose(of_bytes := self.forward(images), outputs, rtol=1e-2, atol=1e-3):
                    return of_bytes
            self._dtype = floats
        return outputs

    def forward(self, images: Array) -> Array:
        with self._mode(gradients=False):
            return to_array(self._outputs(self._module, self._tensor(images)))

    def has_gradient(self, images: Array) -> bool:
        try:
            with self._mode(gradients=True):
                return bool(self._outputs(self._bare, self._tensor(images).requires_grad_()).requires_grad)
        except RuntimeError:  # as from a module that goes through NumPy, or has integer weights
            return False

    def layers(self, pair: Array) -> list[Table]:
        with self._mode(gradients=True):
            layers = Layers(self._named, partial(self._outputs, self._bare), self._tensor(pair))
            self._grids = layers.grids
            return layers.describe()

    def features(self, images: Array, layers: Sequence[str]) -> list[Array]:
        with self._mode(gradients=False), keeping(self._named, layers) as kept:
            self._outputs(self._bare, self._tensor(images))
        return [to_array(self._grids[name].view(kept[name])) for name in layers]

    def gradient(self, images: Array, d_outputs: Array, layer: str) -> list[Array]:
        """A layer's activation, and the gradient of sum(outputs * d_outputs) there."""
        with self._mode(gradients=True), keeping(self._named, [] if layer == "input" else [layer]) as kept:
            batch = self._tensor(images).requires_grad_()
            outputs = self._outputs(self._bare, batch)
            activation = kept.get(layer, batch)
            gradient = None
            if activation.requires_grad:
                weights = self._tensor(d_outputs).to(outputs)
                (gradient,) = torch.autograd.grad(outputs, activation, weights, allow_unused=True)
        if gradient is None:
            raise InputError(f"no gradient reaches {layer} of the model\nlook for a detach() or a no_grad() in it")
        return [
            to_array(each if layer == "input" else self._grids[layer].view(each)) for each in (activation, gradient)
        ]

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def _outputs(self, module: Any, images: torch.Tensor) -> Any:
        batch = self._format.apply(images, self._tensor)
        if self._dtype == torch.uint8:
            batch = batch.round().clamp(0, 255)
        outputs = self._choice(module(batch.to(self._dtype).contiguous()), len(images))
        if not isinstance(outputs, torch.Tensor):
            raise InputError(f"the module gives a {type(outputs).__name__}\nit must give a tensor of outputs")
        return self._choice.as_rows(outputs, len(images))

    @contextmanager
    def _mode(self, gradients: bool) -> Iterator[None]:
        try:
            for part in self._in_training:
                part.training = False
            with torch.inference_mode(False), torch.set_grad_enabled(gradients):
                yield
        finally:
            self._buffers.restore()
            for part in self._in_training:
                part.training = True


def _digest_of(module: Any) -> str:
    digest = hashlib.sha256()
    for name, value in module.state_dict().items():
        for tensor in value if isinstance(value, tuple) else [value]:
            if isinstance(tensor, torch.Tensor):
                plain = (tensor.dequantize() if tensor.is_quantized else tensor.to_dense()).detach().cpu()
                digest.update(f"{name} {plain.dtype} {tuple(plain.shape)}".encode())
                digest.update(plain.reshape(-1).contiguous().view(torch.uint8).numpy())
    return digest.hexdigest()

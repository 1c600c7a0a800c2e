"""A `torch.nn.Module` as a network. Only a process that has imported PyTorch imports this."""

import hashlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import torch

from fovea._errors import InputError
from fovea._grids import Grid
from fovea._live import Array, Table, Warn, to_array
from fovea._network import InputFormat, as_rows, outputs_in

# What these give may be attention, a square that would pass for a picture.
NOT_LAYERS = (torch.nn.Dropout, torch.nn.Softmax)


class ModuleNetwork:
    """Leaves the module as it found it: on its device, in its mode, without hooks, and with its `grad`s untouched."""

    def __init__(self, module: torch.nn.Module, input_format: InputFormat, warn: Warn) -> None:
        self._module = module
        # torch.compile would ignore new hooks, so layers are taken from the module that it wraps.
        self._eager = getattr(module, "_orig_mod", module)
        self._format = input_format
        tensors = itertools.chain(module.parameters(), module.buffers())
        first = next((tensor for tensor in tensors if tensor.is_floating_point()), torch.zeros(()))
        self._device, self._dtype = first.device, first.dtype
        self._grids: dict[str, Grid] = {}
        self._in_training = [part for part in module.modules() if getattr(part, "training", False)]
        self.about = f"{type(self._eager).__name__} on {self._device}"
        self.has_layers = not isinstance(module, getattr(torch.jit, "ScriptModule", ()))  # gone from later PyTorch
        if self._in_training:
            warn(
                "the module is in training mode, where dropout and batch normalisation change its answers\n"
                "it is run in evaluation mode, and then put back; call .eval() on it first"
            )

    def weights_hash(self) -> str:
        digest = hashlib.sha256()
        for name, value in self._eager.state_dict().items():
            for tensor in value if isinstance(value, tuple) else [value]:
                if isinstance(tensor, torch.Tensor):
                    plain = (tensor.dequantize() if tensor.is_quantized else tensor.to_dense()).detach().cpu()
                    digest.update(f"{name} {plain.dtype} {tuple(plain.shape)}".encode())
                    digest.update(plain.reshape(-1).contiguous().view(torch.uint8).numpy())
        return digest.hexdigest()

    def forward(self, images: Array) -> Array:
        with self._mode(gradients=False):
            return to_array(self._outputs(self._module, self._tensor(images)))

    def has_gradient(self, images: Array) -> bool:
        try:
            with self._mode(gradients=True):
                return bool(self._outputs(self._eager, self._tensor(images).requires_grad_()).requires_grad)
        except RuntimeError:  # as from a module that goes through NumPy, or has integer weights
            return False

    def layers(self, images: Array) -> list[Table]:
        """Each part that runs once and gives a grid, in the order in which they finish."""
        parts = {name: part for name, part in self._eager.named_modules() if name and not isinstance(part, NOT_LAYERS)}
        with self._mode(gradients=True):
            outputs, seen = self._trace(self._tensor(images).requires_grad_(), list(parts))
            grids = {name: Grid.of(values[0].shape, images.shape) for name, values in seen.items() if len(values) == 1}
            self._grids = {name: grid for name, grid in grids.items() if grid is not None}
            names = [name for name, grid in self._grids.items() if grid.height > 1 and seen[name][0].requires_grad]
            gradients: Sequence[Any] = []
            if names and outputs.requires_grad:
                gradients = torch.autograd.grad(outputs[:, 0].sum(), [seen[n][0] for n in names], allow_unused=True)
        # After a transformer's last attention, only its class token may reach the outputs.
        heeded = [n for n, g in zip(names, gradients, strict=False) if g is not None and self._grids[n].view(g).any()]
        if heeded and self._grids[heeded[-1]].layout == "tokens":
            heeded = [name for name in heeded if isinstance(parts[name], torch.nn.LayerNorm)] or heeded
        # For features, as in PatchCore: the last parts at an eighth and a sixteenth of the input's size.
        last_at_stride = {round(images.shape[2] / grid.height): name for name, grid in self._grids.items()}
        for_features = (last_at_stride.get(8), last_at_stride.get(16))
        return [
            {"name": name, "shape": grid.shape, "for_features": name in for_features, "for_maps": [name] == heeded[-1:]}
            for name, grid in self._grids.items()
        ]

    def features(self, images: Array, layers: Sequence[str]) -> list[Array]:
        with self._mode(gradients=False):
            _, seen = self._trace(self._tensor(images), layers)
            return [to_array(self._grids[name].view(seen[name][0])) for name in layers]

    def gradient(self, images: Array, d_outputs: Array, layer: str) -> tuple[Array, Array]:
        """A layer's activation, and the gradient of sum(outputs * d_outputs) there."""
        with self._mode(gradients=True):
            batch = self._tensor(images).requires_grad_()
            outputs, seen = self._trace(batch, [] if layer == "input" else [layer])
            activation = batch if layer == "input" else seen[layer][0]
            gradient = None
            if activation.requires_grad:
                weights = self._tensor(d_outputs).to(outputs)
                (gradient,) = torch.autograd.grad(outputs, activation, weights, allow_unused=True)
        if gradient is None:
            raise InputError(f"no gradient reaches {layer} of the model\nlook for a detach() or a no_grad() in it")
        view: Callable[[Any], Any] = (lambda values: values) if layer == "input" else self._grids[layer].view
        return to_array(view(activation)), to_array(view(gradient))

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(array).to(self._device)

    def _outputs(self, module: torch.nn.Module, images: torch.Tensor) -> Any:
        batch = self._format.apply(images, self._tensor).to(self._dtype).contiguous()
        result = module(batch)
        outputs = outputs_in(tuple(result) if isinstance(result, list) else result)
        if not isinstance(outputs, torch.Tensor):
            raise InputError(f"the module gives a {type(outputs).__name__}\nit must give a tensor of outputs")
        return as_rows(outputs, len(images))

    def _trace(self, images: torch.Tensor, layers: Sequence[str]) -> tuple[Any, Mapping[str, list[torch.Tensor]]]:
        """The outputs, and all that each layer gave."""
        seen: dict[str, list[torch.Tensor]] = {}

        def keep(name: str, _part: object, _inputs: object, result: object) -> torch.Tensor | None:
            if not isinstance(result, torch.Tensor) or not result.is_floating_point():
                return None
            seen.setdefault(name, []).append(result)
            return result.clone()  # what follows may work in place

        with ExitStack() as hooks:
            for name in dict.fromkeys(layers):
                hooks.enter_context(self._eager.get_submodule(name).register_forward_hook(partial(keep, name)))
            return self._outputs(self._eager, images), seen

    @contextmanager
    def _mode(self, gradients: bool) -> Iterator[None]:
        try:
            for part in self._in_training:
                part.training = False
            with torch.inference_mode(False), torch.set_grad_enabled(gradients):
                yield
        finally:
            for part in self._in_training:
                part.training = True

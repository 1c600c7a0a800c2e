"""A network of timm's, as plugins/model/timm opens it. Only a process that has PyTorch and timm imports this."""

import re
from collections.abc import Mapping

import timm
import torch

from fovea._errors import InputError
from fovea._grids import PLANE_AXES, TOKEN_AXES, Grid
from fovea._live import Array, Table, Warn
from fovea._open_model import OpenModel
from fovea._timm_networks import FAMILIES


class TimmModel(OpenModel):
    def __init__(self, arrays: Mapping[str, Array], table: Table, warn: Warn) -> None:
        torch.set_num_threads(table["threads"])
        self._device = _open_device(table["device"])
        plan, info = table["plan"], table["info"]
        family = plan.pop("family")
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        net = FAMILIES[family](tensors, tuple(info["size"]), **plan)
        self._outputs: int = net.num_classes
        net.eval().requires_grad_(False).to(self._device)
        super().__init__(net, None, None, None, info | {"layout": "nchw", "preprocess": ""}, warn)
        assert self._module is not None
        for layer in table["layers"]:
            # A ViT's class token stands before its patches.
            axes, before = (TOKEN_AXES[0], 1) if family == "vit" else (PLANE_AXES[0], 0)
            channels, height, width = layer["shape"]
            self._module._grids[layer["name"]] = Grid(axes, channels, height, width, before, before)

    def describe(self) -> Table:
        runtime = f"timm {timm.__version__} and PyTorch {torch.__version__}, on {self._device}"
        return {"info": {"outputs": self._outputs}, "runtime": runtime}


def _open_device(name: str) -> torch.device:
    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise InputError(f'model.device "{name}" is no device\nit is auto, cpu, cuda or cuda:N')
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    index, gpus = int(name.partition(":")[2] or 0), torch.cuda.device_count()
    if index >= gpus:
        found = f"only {gpus}, counted from cuda:0" if gpus else "no GPU"
        raise InputError(f'model.device is "{name}", but PyTorch finds {found}\nset it to "auto"')
    # TensorFloat-32 keeps ten bits of a number, which moves a margin by more than the searches allow for.
    torch.backends.cudnn.allow_tf32 = torch.backends.cuda.matmul.allow_tf32 = False
    return torch.device("cuda", index)

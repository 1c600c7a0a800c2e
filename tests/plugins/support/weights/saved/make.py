"""Writes the files in this folder with PyTorch 2.10: `./dev python make.py`."""

import argparse
import collections
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import save_file

os.chdir(Path(__file__).parent)


class Effect:
    """Python would make a folder on loading it."""

    def __reduce__(self):
        return os.mkdir, ("made-by-a-pickle",)


def tensors(prefix="", dtype=torch.float32):
    weight = (torch.arange(6.0).reshape(2, 3) - 2.5).to(dtype)
    bias = torch.tensor([0.25, -96.0]).to(dtype)
    return collections.OrderedDict({f"{prefix}fc.weight": weight, f"{prefix}fc.bias": bias})


save_file(tensors(dtype=torch.float16), "float16.safetensors")
save_file(tensors(dtype=torch.bfloat16), "bfloat16.safetensors", metadata={"format": "pt"})
torch.save(tensors(), "plain.pth")
torch.save(tensors("_orig_mod.", torch.bfloat16), "compiled.pt", pickle_protocol=5)
torch.save({"state_dict": tensors("model.", torch.float64), "callbacks": {"best": torch.tensor(0.9)}}, "lightning.ckpt")
torch.save({"student": {"fc.bias": torch.zeros(2)}, "teacher": tensors("module.backbone.")}, "teacher.pth")
torch.save({"best": torch.tensor(0.9), "mine": {k: torch.nn.Parameter(v) for k, v in tensors().items()}}, "mine.pth")

arguments = argparse.Namespace(lr=1e-3, out=Path("runs"), tags={"a"}, big=2**70, negative=-(2**40), effect=Effect())
arguments.cycle = [arguments]
training = {
    "model": tensors("module.", torch.float16),
    "optimizer": {"state": {0: {"exp_avg": torch.ones(2)}}, "param_groups": [{"betas": (0.9, 0.99), "fused": None}]},
    "auc": np.float64(0.9),
    "confusion": np.eye(2),
    "args": arguments,
}
torch.save(training, "training.pth")
torch.save(training, "legacy.pth", _use_new_zipfile_serialization=False)

whole = torch.arange(24.0).reshape(2, 3, 4)
views = {"permuted": whole.permute(2, 0, 1)[1:3], "strided": whole[1, :, ::2], "count": torch.tensor(7)}
torch.save(views | {"repeated": whole[0, 0, 1:2].expand(3), "empty": torch.zeros(0, 3)}, "views.pth")

averaged = {"state_dict_ema": {name: 2 * tensor for name, tensor in tensors().items()}, "state_dict": tensors()}
torch.save(averaged | {"args": argparse.Namespace(model="RETFound_mae", input_size=256, nb_classes=2)}, "averaged.pth")
torch.save({"generator": tensors(), "critic": tensors()}, "two.pth")
torch.save(torch.nn.Linear(3, 2), "whole.pth")
torch.save({"fc.weight": torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.qint8)}, "quantised.pth")
torch.jit.script(torch.nn.Identity()).save("scripted.pt")
torch.export.save(torch.export.export(torch.nn.Identity(), (torch.ones(1),)), "exported.pt2")

# Every size and offset in a zip64 field, as in a file of over 4 GB.
zipfile.ZIP64_LIMIT = 0
with zipfile.ZipFile("plain.pth") as source, zipfile.ZipFile("zip64.pth", "w") as target:
    for name in source.namelist():
        target.writestr(name, source.read(name))

shards = {name: f"shard-{index}.safetensors" for index, name in enumerate(tensors())}
for name, shard in shards.items():
    save_file({name: tensors()[name]}, shard)
Path("model.safetensors.index.json").write_text(json.dumps({"weight_map": shards}) + "\n")

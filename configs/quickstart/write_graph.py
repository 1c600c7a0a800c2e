"""Writes FOLDER/model.onnx for the classifier that train.py saved there, so that the wheel runs it without PyTorch.

The graph holds no weights. It names their places in model.safetensors, so write it again whenever that file changes.
"""

import io
import sys
from pathlib import Path

import onnx
import torch
from safetensors.torch import load_file
from train import SIZE, new_network

WEIGHTS = "model.safetensors"


def traced(folder: Path) -> onnx.ModelProto:
    network = new_network(pretrained=False)
    network.load_state_dict(load_file(folder / WEIGHTS))
    file = io.BytesIO()
    torch.onnx.export(
        torch.nn.Sequential(*network.children()).eval(),
        (torch.zeros(1, 3, SIZE, SIZE),),
        file,
        input_names=["images"],
        output_names=["logits"],
        dynamic_axes={"images": {0: "batch", 2: "height", 3: "width"}, "logits": {0: "batch"}},
        do_constant_folding=False,
        dynamo=False,
    )
    return onnx.load_from_string(file.getvalue())


def main() -> None:
    folder = Path(sys.argv[1])
    stored = (folder / WEIGHTS).read_bytes()
    model = traced(folder)
    casts = []
    for tensor in model.graph.initializer:
        halves = onnx.numpy_helper.to_array(tensor).astype("<f2").tobytes()
        casts.append(onnx.helper.make_node("Cast", [f"{tensor.name}.half"], [tensor.name], to=tensor.data_type))
        tensor.name, tensor.data_type = f"{tensor.name}.half", onnx.TensorProto.FLOAT16
        onnx.external_data_helper.set_external_data(tensor, WEIGHTS, stored.index(halves), len(halves))
        tensor.ClearField("raw_data")
    nodes = [*casts, *model.graph.node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    (folder / "model.onnx").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()

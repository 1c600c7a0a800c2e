"""Exports a timm or torchvision classifier for Fovea, as FOLDER/model.onnx (or model.pt) and FOLDER/config.json.

    python export.py swin_tiny_patch4_window7_224 my-model --weights best.pth --classes amd dr glaucoma normal

It needs torch, and timm or torchvision; for ONNX also onnx and onnxscript. Check the preprocessing that it prints
against the way you validated the model: the library's defaults describe only the library's own training.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

import torch


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("architecture", help="its name in the library, such as densenet121")
    parser.add_argument("folder", type=Path, help="where to write")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--weights", type=Path, help="your state dict: .safetensors, or a file of torch.save")
    source.add_argument("--pretrained", action="store_true", help="the library's own weights")
    parser.add_argument("--library", choices=["timm", "torchvision"], default="timm")
    parser.add_argument("--format", choices=["onnx", "torchscript"], default="onnx")
    parser.add_argument("--classes", nargs="+", help="the names of the outputs, in order")
    parser.add_argument("--options", type=json.loads, default={}, help="for the constructor: '{\"img_size\": 384}'")
    parser.add_argument("--size", type=int)
    parser.add_argument("--mean", type=float, nargs=3)
    parser.add_argument("--std", type=float, nargs=3)
    parser.add_argument("--fit", choices=["stretch", "center-crop", "fundus"])
    parser.add_argument("--interpolation", choices=["bilinear", "bicubic"])
    parser.add_argument("--crop", type=float)
    return parser.parse_args()


def from_timm(name: str, pretrained: bool, options: dict[str, Any]) -> tuple[torch.nn.Module, dict[str, Any]]:
    import timm

    timm.layers.set_fused_attn(False)  # PyTorch 2.10 cannot export BEiT's
    model = timm.create_model(name, pretrained=pretrained, **options)
    data = timm.data.resolve_model_data_config(model)
    fit = {"center": "center-crop", "squash": "stretch"}.get(data["crop_mode"], data["crop_mode"])
    size = options.get("img_size", data["input_size"][1:])
    shared = {key: data[key] for key in ("mean", "std", "interpolation")}
    return model, {"size": size, "fit": fit, "crop": data["crop_pct"], **shared}


def from_torchvision(name: str, pretrained: bool, options: dict[str, Any]) -> tuple[torch.nn.Module, dict[str, Any]]:
    import torchvision

    weights = torchvision.models.get_model_weights(name)["DEFAULT"]
    model = torchvision.models.get_model(name, weights=weights if pretrained else None, **options)
    data = weights.transforms()
    size = data.crop_size[0]
    # Fovea resizes to floor(size / crop), so rounding must not leave the quotient short.
    crop = size / (data.resize_size[0] + 1e-6) if data.resize_size[0] > size else 1.0
    shared = {"mean": data.mean, "std": data.std, "interpolation": data.interpolation.value}
    return model, {"size": size, "fit": "center-crop", "crop": crop, **shared}


def read_state_dict(file: Path) -> dict[str, torch.Tensor]:
    if file.suffix == ".safetensors":
        from safetensors.torch import load_file

        saved: Any = load_file(file)
    else:
        with torch.serialization.safe_globals([argparse.Namespace]):
            saved = torch.load(file, map_location="cpu", weights_only=True)
    for wrapper in ("model", "state_dict", "model_state_dict", "teacher"):
        saved = saved.get(wrapper, saved)
    return {re.sub(r"^(module\.|_orig_mod\.|model\.)+", "", name): tensor for name, tensor in saved.items()}


def main() -> None:
    arguments = parse_arguments()
    options = ({"num_classes": len(arguments.classes)} if arguments.classes else {}) | arguments.options
    if arguments.pretrained and "num_classes" in options:
        raise SystemExit("error: other classes would give --pretrained a random head\nname your own --weights")
    create = from_timm if arguments.library == "timm" else from_torchvision
    model, config = create(arguments.architecture, arguments.pretrained, options)
    if arguments.weights:
        model.load_state_dict(read_state_dict(arguments.weights))
    model.eval()
    config |= {key: value for key in [*config, "classes"] if (value := getattr(arguments, key)) is not None}
    config |= {"architecture": arguments.architecture, "exported": arguments.format}

    arguments.folder.mkdir(parents=True, exist_ok=True)
    if arguments.format == "torchscript":
        # Tracing would build the example's batch size and branches into the file.
        torch.jit.script(model).save(str(arguments.folder / "model.pt"))
    else:
        size = [config["size"]] * 2 if isinstance(config["size"], int) else config["size"]
        torch.onnx.export(
            model,
            (torch.zeros(2, 3, *size),),
            arguments.folder / "model.onnx",
            input_names=["images"],
            output_names=["logits"],
            dynamic_shapes=({0: "batch"},),
            external_data=False,
            # onnxscript 0.5.6 gives two convolutions of one input the same folded bias. ONNX Runtime folds by itself.
            optimize=False,
            verbose=False,
        )
    (arguments.folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
    print(json.dumps(config))


if __name__ == "__main__":
    main()

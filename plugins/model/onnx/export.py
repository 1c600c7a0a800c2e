"""Exports a timm, torchvision or Transformers classifier for Fovea, as FOLDER/model.onnx (or model.pt) and config.json.

    python export.py swin_tiny_patch4_window7_224 my-model --weights best.pth --classes amd dr glaucoma normal
    python export.py --library transformers checkpoint-500 my-model --pretrained

It needs torch and that library; for ONNX also onnx and onnxscript. Check the preprocessing that it prints against the
way you validated the model: the library's defaults describe only the library's own training.
"""

import argparse
import json
import pickle
import sys
import types
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import torch

Config = dict[str, Any]
Tensors = dict[str, torch.Tensor]
PREPROCESSING = ("size", "mean", "std", "fit", "interpolation", "resizer", "crop")
# As Fovea prefers them.
USUAL_KEYS = [
    "model",
    "state_dict",
    "model_state_dict",
    "model_state",
    "teacher",
    "module",
    "net",
    "_orig_mod",
    "backbone",
]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("architecture", help="its name in the library; for Transformers, a folder or repository")
    parser.add_argument("folder", type=Path, help="where to write")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--weights", type=Path, help="your state dict: .safetensors, or a file of torch.save")
    source.add_argument("--pretrained", action="store_true", help="the weights that come with that name")
    parser.add_argument("--state-dict", help="which of several models in the file, such as state_dict_ema")
    parser.add_argument("--library", choices=["timm", "torchvision", "transformers"], default="timm")
    parser.add_argument("--format", choices=["onnx", "torchscript"], default="onnx")
    parser.add_argument("--classes", nargs="+", help="the names of the outputs, in order")
    parser.add_argument("--problem", choices=["multi-class", "multi-label", "ordinal"])
    parser.add_argument("--options", type=json.loads, default={}, help="for the constructor: '{\"img_size\": 384}'")
    parser.add_argument("--size", type=int)
    parser.add_argument("--mean", type=float, nargs=3)
    parser.add_argument("--std", type=float, nargs=3)
    parser.add_argument("--fit", choices=["stretch", "center-crop", "fundus"])
    parser.add_argument("--interpolation", choices=["bilinear", "bicubic", "nearest", "area", "lanczos"])
    parser.add_argument("--resizer", choices=["pillow", "opencv", "torch", "transformers", "transformers-4"])
    parser.add_argument("--crop", type=float)
    return parser.parse_args()


def from_timm(name: str, pretrained: bool, options: Config) -> tuple[torch.nn.Module, Config]:
    import timm

    timm.layers.set_fused_attn(False)  # PyTorch 2.10 cannot export BEiT's
    model = timm.create_model(name, pretrained=pretrained, **options)
    data = timm.data.resolve_model_data_config(model)
    fit = {"center": "center-crop", "squash": "stretch"}.get(data["crop_mode"], data["crop_mode"])
    size = options.get("img_size", data["input_size"][1:])
    shared = {key: data[key] for key in ("mean", "std", "interpolation")}
    return model, {"size": size, "fit": fit, "crop": data["crop_pct"], **shared}


def from_torchvision(name: str, pretrained: bool, options: Config) -> tuple[torch.nn.Module, Config]:
    import torchvision

    weights = torchvision.models.get_model_weights(name)["DEFAULT"]
    if name in ("inception_v3", "googlenet") and not pretrained:
        if "transform_input" not in options:
            print(
                "note: assuming transform_input=True, as after fine-tuning; --options sets otherwise", file=sys.stderr
            )
        options = {"transform_input": True, "aux_logits": False, "init_weights": False} | options
    model = torchvision.models.get_model(name, weights=weights if pretrained else None, **options)
    data = weights.transforms()
    size = data.crop_size[0]
    # Fovea resizes to floor(size / crop), so rounding must not leave the quotient short.
    crop = size / (data.resize_size[0] + 1e-6) if data.resize_size[0] > size else 1.0
    shared = {"mean": data.mean, "std": data.std, "interpolation": data.interpolation.value}
    return model, {"size": size, "fit": "center-crop", "crop": crop, **shared}


def from_transformers(name: str, pretrained: bool, options: Config, folder: Path) -> tuple[torch.nn.Module, Config]:
    """Fovea reads the resize and crop from the image processor, which is saved into `folder`."""
    import transformers

    options = {"num_labels" if key == "num_classes" else key: value for key, value in options.items()}
    settings = transformers.AutoConfig.from_pretrained(name, **options)
    kind = transformers.AutoModelForImageClassification
    model, loading = (
        kind.from_pretrained(name, config=settings, output_loading_info=True)
        if pretrained
        else (kind.from_config(settings), {"missing_keys": []})
    )
    if loading["missing_keys"]:
        raise SystemExit(f"error: {name} lacks {', '.join(loading['missing_keys'])}\nname a fine-tuned classifier")
    processor = transformers.AutoImageProcessor.from_pretrained(name)
    processor.save_pretrained(folder)
    # Some processors normalise in several steps, so what becomes of black and white is measured.
    cards = [torch.full((3, 64, 64), level, dtype=torch.uint8) for level in (0, 255)]
    black, white = processor(cards, return_tensors="pt").pixel_values.double()
    std = 1 / (white - black).mean((1, 2))
    config = {"size": list(black.shape[1:]), "mean": (-black.mean((1, 2)) * std).tolist(), "std": std.tolist()}
    config |= {key: getattr(settings, key) for key in ("model_type", "id2label", "problem_type")}
    return model.float(), config | {"transformers_version": transformers.__version__}


class Logits(torch.nn.Module):  # type: ignore[misc]
    """Takes them out of what a Transformers model returns."""

    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, images: torch.Tensor) -> Any:
        return self.model(images).logits


class Inert(dict[Any, Any]):
    """Stands for any object in a checkpoint but a tensor, so that loading runs none of the file's code."""

    def __init__(self, *_arguments: Any, **_keywords: Any) -> None:
        super().__init__()

    def __hash__(self) -> int:  # type: ignore[override]
        return id(self)

    def ignore(self, *_arguments: Any) -> None:
        pass

    __setstate__ = __call__ = append = extend = add = ignore


class TensorUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        tensor = module == "torch._utils" and name in ("_rebuild_tensor", "_rebuild_tensor_v2", "_rebuild_parameter")
        return super().find_class(module, name) if tensor or (module, name) == ("collections", "OrderedDict") else Inert


def tensors_in(saved: Any, prefix: str = "") -> Iterator[tuple[str, torch.Tensor]]:
    """Each with the keys that lead to it, joined by dots."""
    if isinstance(saved, torch.Tensor):
        yield prefix[:-1], saved
    elif isinstance(saved, Mapping) and prefix.count(".") < 8:
        for key, value in saved.items():
            yield from tensors_in(value, f"{prefix}{key}.")


def read_tensors(file: Path) -> Tensors:
    if file.suffix == ".safetensors":
        from safetensors.torch import load_file

        return dict(load_file(file))
    restricted = types.SimpleNamespace(
        __name__="restricted",
        Unpickler=TensorUnpickler,
        load=lambda stream, **keywords: TensorUnpickler(stream, **keywords).load(),
    )
    return dict(tensors_in(torch.load(file, map_location="cpu", pickle_module=restricted, weights_only=False)))


def preference(prefix: str) -> list[int]:
    usual = len(USUAL_KEYS)
    return [USUAL_KEYS.index(key) if key in USUAL_KEYS else usual + 1 for key in prefix.split(".")[:-1]] + [usual]


def load_weights(model: torch.nn.Module, file: Path, key: str | None) -> None:
    """Finds the model's tensors under whatever keys and prefix a training script gave them."""
    tensors, wanted = read_tensors(file), model.state_dict()
    mark = max(wanted, key=len)
    found = sorted((name.removesuffix(mark) for name in tensors if f".{name}".endswith(f".{mark}")), key=preference)
    keys = ", ".join(prefix[:-1] for prefix in found)
    chosen = [prefix for prefix in found if key is None or prefix.startswith(f"{key}.")]
    if not chosen:
        advice = f"--state-dict can be: {keys}" if keys else "check the architecture and --library"
        raise SystemExit(f"error: {file} has no {mark}{f' under {key}' if key else ''}\n{advice}")
    if len(chosen) > 1 and preference(chosen[0]) == preference(chosen[1]):
        raise SystemExit(f"error: {file} holds several models: {keys}\nname one with --state-dict")
    prefix = chosen[0]
    if len(chosen) > 1:
        print(f"warning: of {keys}, {prefix[:-1]} is used; --state-dict names another", file=sys.stderr)

    # A head may lie beside its backbone. Loss functions, auxiliary heads and the other models are passed over.
    own = {name.removeprefix(prefix): tensor for name, tensor in tensors.items() if name.startswith(prefix)}
    outer = "".join(f"{part}." for part in prefix.split(".")[:-2])
    own = {name: tensors[outer + name] for name in wanted if outer + name in tensors} | own
    layers = {name.split(".")[0] for name in wanted}
    beside = {name.removeprefix(prefix).split(".")[0] for name in found if name.startswith(prefix)} - layers
    spare = ("loss", "criteri", "AuxLogits.", "aux1.", "aux2.", *(f"{name}." for name in beside))
    own = {name: tensor for name, tensor in own.items() if name in wanted or not name.startswith(spare)}
    try:
        model.load_state_dict(own)
    except RuntimeError as error:
        raise SystemExit(f"error: {file} does not fit the model\n{error}") from error


def save(model: torch.nn.Module, size: int | list[int], form: str, folder: Path) -> None:
    if form == "torchscript":
        # Tracing would build the example's batch size and branches into the file.
        torch.jit.script(model).save(str(folder / "model.pt"))
        return
    torch.onnx.export(
        model,
        (torch.zeros(2, 3, *([size] * 2 if isinstance(size, int) else size)),),
        folder / "model.onnx",
        input_names=["images"],
        output_names=["logits"],
        dynamic_shapes=({0: "batch"},),
        external_data=False,
        # onnxscript 0.5.6 gives two convolutions of one input the same folded bias. ONNX Runtime folds by itself.
        optimize=False,
        verbose=False,
    )


def main() -> None:
    arguments = parse_arguments()
    options = ({"num_classes": len(arguments.classes)} if arguments.classes else {}) | arguments.options
    if arguments.pretrained and "num_classes" in options and arguments.library != "transformers":
        raise SystemExit("error: other classes would give --pretrained a random head\nname your own --weights")
    if arguments.pretrained and arguments.state_dict:
        raise SystemExit("error: --state-dict chooses within --weights\nleave it out")
    if arguments.library == "transformers":
        if arguments.format != "onnx":
            raise SystemExit("error: a Transformers model cannot be scripted\nleave out --format")
        model, config = from_transformers(arguments.architecture, arguments.pretrained, options, arguments.folder)
    else:
        create = from_timm if arguments.library == "timm" else from_torchvision
        model, config = create(arguments.architecture, arguments.pretrained, options)
    if arguments.weights:
        load_weights(model, arguments.weights, arguments.state_dict)
    if arguments.fit == "fundus":
        config["crop"] = 1.0  # the library's would cut off the edge of the retina
    config |= {
        key: value for key in (*PREPROCESSING, "classes", "problem") if (value := getattr(arguments, key)) is not None
    }
    config |= {"architecture": config.get("model_type", arguments.architecture), "exported": arguments.format}

    arguments.folder.mkdir(parents=True, exist_ok=True)
    wrapped = Logits(model) if arguments.library == "transformers" else model
    save(wrapped.eval(), config["size"], arguments.format, arguments.folder)
    (arguments.folder / "config.json").write_text(json.dumps(config, indent=2) + "\n")
    print(json.dumps({key: value for key, value in config.items() if key != "id2label"}))


if __name__ == "__main__":
    main()

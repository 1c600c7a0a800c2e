"""Builds timm's modules around tensors that the engine has read. Only a process that has timm imports this."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import timm
import torch
from timm.models.resnet import BasicBlock, Bottleneck, ResNet, downsample_conv
from timm.models.vision_transformer import VisionTransformer

from fovea._errors import InputError
from fovea._live import Table

Tensors = dict[str, torch.Tensor]
Size = tuple[int, ...]
STAGES = 4  # of timm's ResNet


def resnet(tensors: Tensors, _size: Size, blocks: Sequence[int]) -> Any:
    if len(blocks) > STAGES:
        raise InputError(
            f"the ResNet has {len(blocks)} stages, and timm computes at most {STAGES}\nexport the model to ONNX"
        )
    kind = Bottleneck if "layer1.0.conv3.weight" in tensors else BasicBlock
    net = ResNet(kind, [*blocks, 1, 1, 1][:STAGES], num_classes=len(tensors.get("fc.bias", ())))
    for stage in range(len(blocks), STAGES):
        setattr(net, f"layer{stage + 1}", torch.nn.Identity())
    for name, block in [(name, part) for name, part in net.named_modules() if isinstance(part, kind)]:
        has_shortcut = f"{name}.downsample.0.weight" in tensors
        block.downsample = downsample_conv(1, 1, 1, block.stride) if has_shortcut else None
        block.conv2.groups = len(tensors[f"{name}.conv1.weight"]) // tensors[f"{name}.conv2.weight"].shape[1]
    return _adopt(net, tensors).to(memory_format=torch.channels_last)


class _Vit(VisionTransformer):  # type: ignore[misc]
    """With the heads of DINOv2 and RETFound, which timm lacks."""

    def __init__(self, reads_token: bool, reads_mean: bool, fc_norm_twice: bool, **arguments: Any) -> None:
        super().__init__(**arguments)
        self._reads_token, self._reads_mean, self._fc_norm_twice = reads_token, reads_mean, fc_norm_twice

    def forward_head(self, tokens: torch.Tensor) -> Any:
        read = [tokens[:, 0]] * self._reads_token + [tokens[:, 1:].mean(1)] * self._reads_mean
        pooled = self.fc_norm(torch.cat(read, 1))
        return self.head(self.fc_norm(pooled) if self._fc_norm_twice else pooled)


def vit(
    tensors: Tensors, size: Size, depth: int, heads: int, epsilon: float, resampling: str, trained: Size, **head: bool
) -> Any:
    for name in [name for name in tensors if ".attn.q." in name]:
        parts = [tensors.pop(name.replace(".q.", f".{letter}.")) for letter in "qkv"]
        tensors[name.replace(".q.", ".qkv.")] = torch.cat(parts)
    width, _, patch, _ = tensors["patch_embed.proj.weight"].shape
    grid = [length // patch for length in size]
    of_class = tensors["pos_embed"].shape[1] - trained[0] * trained[1]
    if grid != list(trained):
        first, patches = tensors["pos_embed"].tensor_split([of_class], 1)
        planes = _resampled(patches.unflatten(1, trained).permute(0, 3, 1, 2), grid, resampling)
        tensors["pos_embed"] = torch.cat([first, planes.flatten(2).transpose(1, 2)], 1)
    net = _Vit(
        **head,
        img_size=size,
        patch_size=patch,
        embed_dim=width,
        depth=depth,
        num_heads=heads,
        num_classes=len(tensors.get("head.bias", ())),
        qkv_bias="blocks.0.attn.qkv.bias" in tensors,
        init_values=1.0 if "blocks.0.ls1.gamma" in tensors else None,
        no_embed_class=of_class == 0,
        fc_norm="fc_norm.weight" in tensors,
        norm_layer=partial(torch.nn.LayerNorm, eps=epsilon),
        weight_init="skip",
    )
    return _adopt(net, tensors)


def _resampled(planes: torch.Tensor, grid: Sequence[int], library: str) -> Any:
    """Each library has its own bicubic; see plugins/model/vit/folded_network.cpp."""
    resize = partial(torch.nn.functional.interpolate, planes, mode="bicubic")
    if library == "dinov2":
        return resize(scale_factor=[(new + 0.1) / old for new, old in zip(grid, planes.shape[2:], strict=True)])
    return resize(size=grid, antialias=library == "timm", align_corners=library == "torchvision")


def _adopt(net: Any, tensors: Tensors) -> Any:
    """The tensors keep their shapes, which the engine has checked. timm's arguments cannot state every width."""
    places = {name: place for name, place in net.state_dict(keep_vars=True).items() if place.is_floating_point()}
    if differing := sorted(places.keys() ^ tensors.keys()):
        raise InputError(
            f"timm {timm.__version__} builds this network otherwise, as in {differing[0]}\n"
            "upgrade timm, or export the model to ONNX"
        )
    for name, place in places.items():
        place.data = tensors[name]
    return net


def named(tensors: Tensors, size: Size, name: str, config: Table | None = None) -> Any:
    """`config` is the config.json that timm wrote, if there is one."""
    if not timm.is_model(name):
        raise InputError(
            f'timm {timm.__version__} has no architecture "{name}"\n'
            "give one of timm.list_models() as model.architecture, or upgrade timm"
        )
    try:
        # Not by `create_model`, whose arguments could name a file to unpickle.
        create = timm.models.model_entrypoint(name)
        net = create(pretrained=False, **_arguments(tensors, size, name, config or {}))
        net.load_state_dict(tensors)
        with torch.no_grad():
            net.eval()(torch.zeros(1, 3, *size))
    except Exception as error:
        raise InputError(
            f"timm's {name} does not fit these weights at {size[0]} x {size[1]} pixels: {error!s:.600}\n"
            "check model.architecture and model.size; or load the network in Python, and give it as fovea.Model"
        ) from error
    return net


def _arguments(tensors: Tensors, size: Size, name: str, config: Table) -> Table:
    usual = timm.models.get_pretrained_cfg(name)
    head = usual.classifier if isinstance(usual.classifier, str) else usual.classifier[0]
    arguments: Table = {"num_classes": len(tensors.get(f"{head}.weight", ()))}
    if usual.fixed_input_size:
        arguments["img_size"] = size
    stated = {key: config[key] for key in ("num_classes", "global_pool") if key in config}
    return {**arguments, **stated, **config.get("model_args", {})}


FAMILIES: dict[str, Callable[..., Any]] = {"resnet": resnet, "vit": vit, "named": named}

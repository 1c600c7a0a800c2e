"""Prints the values that resnet.cpp and vit.cpp expect, and writes the files that torchscript.cpp reads.

Run it with `./dev python tests/plugins/model/expected.py`. The formulas are those of made_weights.hpp.
"""

import io
import tempfile
import zipfile
from pathlib import Path

import safetensors.torch
import timm
import torch
import torchvision
import transformers
from timm.models.resnet import BasicBlock, Bottleneck, ResNet
from timm.models.vision_transformer import VisionTransformer, checkpoint_filter_fn


def wave(name, shape):
    phase = sum((i + 1) * byte for i, byte in enumerate(name.encode()))
    index = torch.arange(torch.Size(shape).numel(), dtype=torch.float64)
    return torch.sin(phase + 0.37 * index * index).reshape(shape)


def made(name, shape):
    if len(shape) in (2, 4):
        return (wave(name, shape) * (3 / torch.Size(shape[1:]).numel()) ** 0.5).float()
    return (0.5 * wave(name, shape) + name.endswith(("weight", "var", "gamma", "lambda1"))).float()


def filled(model):
    model.load_state_dict({name: made(name, tensor.shape) for name, tensor in model.state_dict().items()})
    return model.eval()


def filled_on_disk(model):
    """Hugging Face's names are those of its files, which need not be those of its modules."""
    with tempfile.TemporaryDirectory() as folder:
        model.save_pretrained(folder)
        file = Path(folder, "model.safetensors")
        tensors = {name: made(name, tensor.shape) for name, tensor in safetensors.torch.load(file.read_bytes()).items()}
        safetensors.torch.save_file(tensors, file, metadata={"format": "pt"})
        return type(model).from_pretrained(folder).eval()


def fingerprint(tensor):
    if tensor.dim() == 3:
        tensor = tensor[:, 1:].transpose(1, 2)
    return (tensor * wave("fingerprint", tensor.shape)).sum().item()


def made_images(size):
    return (0.5 + 0.5 * wave("images", (3, 3, *size))).float().requires_grad_()


def normalised(images):
    return (images - torch.tensor([0.5, 0.4, 0.3]).view(3, 1, 1)) / torch.tensor([0.2, 0.25, 0.3]).view(3, 1, 1)


def show_lesson(title, model, size, frozen=()):
    """Two steps of SGD, as check_lesson takes them. `frozen` are the starts of names."""
    model.train()
    for name, module in model.named_modules():
        if frozen and name.startswith(frozen):
            module.eval()
    solver = torch.optim.SGD([p for name, p in model.named_parameters() if not name.startswith(frozen)], 0.02, 0.5)
    images, losses = made_images(size), []
    for _ in range(2):
        images.grad = None
        solver.zero_grad()
        logits = model(normalised(images))
        losses.append(torch.nn.functional.cross_entropy(logits, torch.tensor([1, 0, 1]), torch.tensor([1.0, 3.0])))
        losses[-1].backward()
        solver.step()
    logits = ", ".join(f"{value:.5f}" for value in model.eval()(normalised(images)).flatten())
    print(title, f"{{{{{losses[0]:.5f}, {losses[1]:.5f}}}, {fingerprint(images.grad):.6f}, {{{logits}}}}}")


def show(title, model, size, layer=None, **arguments):
    images = made_images(size)
    seen = []
    if layer:
        model.get_submodule(layer).register_forward_hook(lambda _module, _input, output: seen.append(output))
    logits = model(normalised(images), **arguments)
    logits = getattr(logits, "logits", logits)
    print(title, "{" + ", ".join(f"{value:.5f}" for value in logits.flatten()) + "}")
    if layer:
        d_layer, d_images = torch.autograd.grad(logits, [seen[0], images], wave("d_outputs", logits.shape).float())
        print(f"  {layer} {fingerprint(seen[0]):.5f}, its gradient {fingerprint(d_layer):.6f}", end="")
        print(f", the input's {fingerprint(d_images):.6f}")


def resnets():
    size, shared = (38, 50), {"layers": (2, 1, 1, 1), "channels": (4, 8, 12, 16), "num_classes": 2}
    show("basic", filled(ResNet(BasicBlock, **shared)), size, "layer2")
    show_lesson("lesson", filled(ResNet(BasicBlock, **shared)), size)
    frozen = ("conv1", "bn1", "layer1", "layer2")
    show_lesson("frozen lesson", filled(ResNet(Bottleneck, cardinality=4, base_width=32, **shared)), size, frozen)
    show("wide", filled(ResNet(Bottleneck, base_width=128, **shared)), size)
    show("grouped", filled(ResNet(Bottleneck, cardinality=4, base_width=32, **shared)), size, "layer4")
    broad = shared | {"channels": (16, 32, 48, 64)}
    show("broad", filled(ResNet(BasicBlock, **broad)), (180, 204))
    deep = shared | {"channels": (64, 128, 192, 256)}
    show("many channels", filled(ResNet(Bottleneck, base_width=128, **deep)), (76, 100))
    config = transformers.ResNetConfig(depths=[2, 1, 1, 1], hidden_sizes=[16, 32, 48, 64], num_labels=2)
    show("hugging face", filled_on_disk(transformers.ResNetForImageClassification(config)), size)


def timm_vit(size=(32, 32), **arguments):
    return VisionTransformer(size, 8, num_classes=2, embed_dim=32, depth=2, num_heads=2, **arguments)


class TwiceNormed(VisionTransformer):
    """As RETFound since February 2025: its features are pooled and normed, and timm's head takes them as one token."""

    def forward_features(self, x, **_masks):
        return self.fc_norm(self.blocks(self._pos_embed(self.patch_embed(x)))[:, 1:].mean(1, keepdim=True))


def with_metas_positions(state, grid):
    """As DINOv2's own code: without antialiasing, by a scale for a tenth of a patch more."""
    token, patches = state["pos_embed"].split([1, 16], 1)
    planes = patches.transpose(1, 2).unflatten(2, (4, 4))
    planes = torch.nn.functional.interpolate(planes, scale_factor=[(side + 0.1) / 4 for side in grid], mode="bicubic")
    return state | {"pos_embed": torch.cat([token, planes.flatten(2).transpose(1, 2)], 1)}


def torchvision_vit(size):
    return torchvision.models.VisionTransformer(size, 8, 2, 2, 32, 128, num_classes=2).eval()


def vits():
    show("timm", filled(timm_vit()), (32, 32), "blocks.1.norm1")
    show_lesson("lesson", filled(timm_vit(init_values=1.0)), (32, 32))
    show_lesson("frozen lesson", filled(timm_vit()), (32, 32), ("cls_token", "pos_embed", "patch_embed", "blocks.0"))
    show("fc_norm", filled(timm_vit(global_pool="avg")), (32, 32), "blocks.0")
    show("mean after norm", filled(timm_vit(global_pool="avg", fc_norm=False)), (32, 32))
    show("deit3", filled(timm_vit(init_values=1.0, no_embed_class=True, qkv_bias=False)), (32, 32))
    show("oblong", filled(timm_vit((24, 40))), (24, 40))
    resized = timm_vit((24, 48)).eval()
    resized.load_state_dict(checkpoint_filter_fn(filled(timm_vit()).state_dict(), resized))
    show("timm resized", resized, (24, 48))

    retfound = filled(TwiceNormed(32, 8, num_classes=2, embed_dim=32, depth=2, num_heads=2, global_pool="avg"))
    retfound.global_pool = "token"
    show("fc_norm twice", retfound, (32, 32))
    resized = timm_vit((24, 48), init_values=1.0).eval()
    resized.load_state_dict(with_metas_positions(filled(timm_vit(init_values=1.0)).state_dict(), (3, 6)))
    show("meta resized", resized, (24, 48))

    show("torchvision", filled(torchvision_vit(32)), (32, 32))
    resized = torchvision_vit(48)
    state = filled(torchvision_vit(32)).state_dict()
    resized.load_state_dict(torchvision.models.vision_transformer.interpolate_embeddings(48, 8, state))
    show("torchvision resized", resized, (48, 48))

    shared = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 4, "layer_norm_eps": 0.01}
    shared |= {"image_size": 32, "patch_size": 8, "num_labels": 2}
    vit = transformers.ViTForImageClassification(transformers.ViTConfig(intermediate_size=128, **shared))
    show("hugging face", filled_on_disk(vit), (32, 32))
    config = transformers.ViTConfig(intermediate_size=128, **shared | {"layer_norm_eps": 1e-12})
    show("transformers 5", filled(transformers.ViTForImageClassification(config)), (32, 32))
    dinov2 = transformers.Dinov2ForImageClassification(transformers.Dinov2Config(**shared))
    show("dinov2 resized", filled_on_disk(dinov2), (24, 48))


class Plain(torch.nn.Module):
    """Logit 0 is the mean of R less that of B, and logit 1 is twice the mean of G."""

    def __init__(self):
        super().__init__()
        self.register_buffer("weight", torch.tensor([[1.0, 0, -1], [0, 2, 0]]).view(2, 3, 1, 1))

    def logits(self, x: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.conv2d(x, self.weight).mean((2, 3))

    def forward(self, x):
        return self.logits(x)


class Fixed(Plain):
    def forward(self, x):
        return self.logits(x).view(4, 2)


class Nhwc(Plain):
    def forward(self, x):
        return self.logits(x.permute(0, 3, 1, 2))


class Viewed(Plain):
    def forward(self, x):
        return self.logits(x.view(x.size(0), -1).view(x.size()))


class Cast(Plain):
    def forward(self, x):
        return self.logits(x.half())


class Pair(Plain):
    def forward(self, x):
        return x, self.logits(x)


class Listed(Plain):
    def forward(self, x):
        return [-self.logits(x), self.logits(x)]


class Named(Plain):
    def forward(self, x):
        return {"negated": -self.logits(x), "logits": self.logits(x)}


class Single(Plain):
    def forward(self, x):
        return self.logits(x)[:, 1]


class Softmax(Plain):
    def forward(self, x):
        return self.logits(x).softmax(1)


class Dropout(Plain):
    def forward(self, x):
        return self.logits(torch.nn.functional.dropout(x, 0.5, self.training))


class Training(Plain):
    def forward(self, x):
        return self.logits(torch.nn.functional.batch_norm(x, None, None, training=True))


def learner():
    layers = [torch.nn.Conv2d(3, 4, 3), torch.nn.BatchNorm2d(4), torch.nn.ReLU(), torch.nn.AdaptiveAvgPool2d(1)]
    return filled(torch.nn.Sequential(*layers, torch.nn.Flatten(), torch.nn.Linear(4, 2)))


def scripts():
    show_lesson("scripted lesson", learner(), (4, 6))
    kinds = (Plain, Fixed, Nhwc, Viewed, Pair, Listed, Named, Single, Softmax, Dropout, Training)
    modules = {kind.__name__.lower(): kind() for kind in kinds} | {"half": Plain().half(), "cast": Cast().half()}
    modules |= {"learner": learner(), "traced": torch.jit.trace(learner(), torch.zeros(1, 3, 4, 6))}
    for name, module in modules.items():
        whole = io.BytesIO()
        torch.jit.save(torch.jit.script(module), whole)
        file = Path(__file__).parent / "scripts" / f"{name}.pt"
        with zipfile.ZipFile(whole) as source, zipfile.ZipFile(file, "w") as target:
            for entry in source.namelist():
                if not entry.endswith(".debug_pkl"):  # it holds this file's path
                    target.writestr(zipfile.ZipInfo(entry), source.read(entry))


if __name__ == "__main__":
    print("timm", timm.__version__, "torchvision", torchvision.__version__, "transformers", transformers.__version__)
    resnets()
    vits()
    scripts()

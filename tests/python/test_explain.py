"""Maps of a live module, against the same formulas in PyTorch at a layer that is chosen by hand."""

import fovea
import numpy as np
import pytest
import timm
import torch
import torch.nn.functional as F
from cases import CLASSES, MEAN, STD, config, grey_model, responsive, small_network
from PIL import Image
from torchvision import transforms

PREPARE = transforms.Compose([transforms.Resize((64, 64)), transforms.ToTensor(), transforms.Normalize(MEAN, STD)])

# The architecture's arguments, its usual layer, and how that becomes NCHW.
ARCHITECTURES = {
    "resnet10t": ({}, "layer4", lambda values: values),
    "efficientnet_b0": ({}, "bn2", lambda values: values),
    "vit_tiny_patch16_224": (
        {"img_size": 64, "depth": 2},
        "blocks.1.norm1",
        lambda values: values[:, 1:].transpose(1, 2).reshape(1, -1, 4, 4),
    ),
    "swin_tiny_patch4_window7_224": (
        {"img_size": 64, "window_size": 2, "depths": (1, 1, 1, 1)},
        "norm",
        lambda values: values.permute(0, 3, 1, 2),
    ),
}


def explained(photos, net, explainer):
    """The map of one photograph, that photograph, and the index of the class explained."""
    model = fovea.Model(net, classes=CLASSES, preprocess=PREPARE)
    run = fovea.run(config("explain", photos, model, explainer=explainer), {"data.sample": 1, "task.deletion.steps": 0})
    row = run.images.iloc[0]
    return np.load(run.directory / row["map"]), Image.open(photos / row.image), CLASSES.index(row.explained)


def check_grad_cam(photos, net, layer, as_planes):
    found, photograph, target = explained(photos, net, {"type": "grad-cam", "relu": False})
    assert not any(part._forward_hooks for part in net.modules())

    kept = []
    net.get_submodule(layer).register_forward_hook(lambda _, __, output: kept.append(output))
    outputs = net(PREPARE(photograph)[None].requires_grad_())
    (gradient,) = torch.autograd.grad((outputs[0] if isinstance(outputs, tuple) else outputs)[0, target], kept)
    grid = (as_planes(gradient).mean((2, 3), keepdim=True) * as_planes(kept[0])).sum(1, keepdim=True)
    expected = F.interpolate(grid, 64, mode="bilinear")[0, 0].detach().numpy()
    assert found == pytest.approx(expected, abs=1e-3 * float(np.abs(expected).max()))


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_grad_cam_finds_the_usual_layer(photos, name):
    arguments, layer, as_planes = ARCHITECTURES[name]
    net = responsive(timm.create_model(name, num_classes=2, **arguments), 64).requires_grad_(False)
    check_grad_cam(photos, net, layer, as_planes)


def test_integrated_gradients_add_up_to_the_change_from_black(photos):
    net = small_network().eval()
    with torch.inference_mode():
        found, photograph, target = explained(photos, net, {"type": "integrated-gradients"})
    outputs = net(torch.stack([PREPARE(photograph), PREPARE(Image.new("RGB", (8, 8)))]))[:, target]
    assert found.sum() == pytest.approx((outputs[0] - outputs[1]).item(), rel=0.02)
    assert all(parameter.grad is None for parameter in net.parameters())


def test_a_function_has_occlusion_but_no_gradient(greys):
    with pytest.raises(fovea.InputError, match="gives none"):
        fovea.check(config("explain", greys, grey_model(), explainer={"type": "integrated-gradients"}))
    assert (
        len(
            fovea.run(
                config("explain", greys, grey_model(), explainer={"type": "occlusion", "patch": 4, "stride": 4})
            ).images
        )
        == 4
    )


def test_lesion_masks_follow_preprocess():
    """Mirroring the photographs, with a model that works pixel by pixel, leaves the score against the masks alone."""
    net = torch.nn.Sequential(torch.nn.Conv2d(3, 2, 1), torch.nn.AdaptiveAvgPool2d(1)).eval()
    explain = {"task.type": "explain", "data": {"type": "phantom", "count": 4, "size": 96, "diseased": 1}}
    explain |= {"explainer.type": "integrated-gradients", "task.deletion.steps": 0, "task.class": "0"}
    plain = fovea.run(explain, {"model": fovea.Model(net, size=96)}, out="plain").images.pixel_auc
    model = fovea.Model(net, size=96, preprocess=lambda image: image[:, ::-1] / 255)
    mirrored = fovea.run(explain, {"model": model}, out="mirrored").images.pixel_auc
    assert (plain - 0.5).abs().max() > 0.1
    assert mirrored.tolist() == pytest.approx(plain.tolist(), abs=0.02)


class Designed(torch.nn.Module):
    """Features of 8 by 8 cells and 8 channels, so that no shape tells the axes. `finish` makes outputs of them."""

    def __init__(self, finish, arrange=lambda planes: planes):
        super().__init__()
        self.stem = torch.nn.Conv2d(3, 8, 8, 8)
        self.features = torch.nn.ReLU(inplace=True)
        self.side = torch.nn.Conv2d(8, 8, 3, padding=1)
        self.head = torch.nn.Linear(8, 2)
        self.finish, self.arrange = finish, arrange

    def forward(self, images):
        return self.finish(self, self.features(self.arrange(self.stem(images))))


def with_registers(planes):
    """One token before the patches, and three after them."""
    patches = planes.flatten(2).transpose(1, 2)
    return torch.cat([torch.ones_like(patches[:, :1]), patches, torch.ones_like(patches[:, :3])], 1)


def pooled(net, planes):
    return net.head(planes.mean((2, 3)))


# The arguments of each network, and how its features become NCHW.
DESIGNS = {
    "a gate": ([lambda net, x: pooled(net, x * net.side(x)[:, :1].sigmoid())], lambda x: x),
    "a side branch": ([lambda net, x: pooled(net, x + 0.3 * net.side(x))], lambda x: x),
    "an auxiliary head": ([lambda net, x: (pooled(net, x), net.side(x))], lambda x: x),
    "channels last": (
        [lambda net, x: net.head(x.mean((1, 2))), lambda x: x.permute(0, 2, 3, 1)],
        lambda x: x.permute(0, 3, 1, 2),
    ),
    "registers": (
        [lambda net, x: net.head(x.mean(1)), with_registers],
        lambda x: x[:, 1:65].transpose(1, 2).unflatten(2, (8, 8)),
    ),
    "tokens before the batch": (
        [lambda net, x: net.head(x.mean(0)), lambda x: x.flatten(2).permute(2, 0, 1)],
        lambda x: x.permute(1, 2, 0).unflatten(2, (8, 8)),
    ),
}


@pytest.mark.parametrize("name", DESIGNS)
def test_grad_cam_takes_the_features_along_their_own_axes(photos, name):
    arguments, as_planes = DESIGNS[name]
    check_grad_cam(photos, Designed(*arguments).eval(), "features", as_planes)


def test_grad_cam_asks_for_a_layer_where_none_decides_alone(photos):
    class TwoStreams(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.second = Designed(pooled), Designed(pooled)

        def forward(self, images):
            return self.first(images) + self.second(images)

    with pytest.raises(fovea.InputError, match="name one as the explainer's `layer`"):
        explained(photos, TwoStreams().eval(), {"type": "grad-cam"})

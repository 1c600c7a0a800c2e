from pathlib import Path

import cv2
import fovea
import numpy as np
import pytest
import timm
import torch
from cases import CLASSES, MEAN, STD, config, logits, responsive, small_network
from PIL import Image
from torchvision import transforms
from torchvision.transforms import v2


def opencv(image):
    """Crops to the lit disc, evens out the contrast, and gives normalised BGR."""
    x, y, width, height = cv2.boundingRect((image.max(axis=2) > 10).astype(np.uint8))
    small = cv2.resize(cv2.cvtColor(image[y : y + height, x : x + width], cv2.COLOR_RGB2BGR), (64, 64))
    even = np.stack([cv2.createCLAHE(2.0, (2, 2)).apply(plane) for plane in cv2.split(small)], axis=2)
    return ((even / 255 - MEAN) / STD).transpose(2, 0, 1).astype(np.float32)


def by_keyword(*, image):
    """As albumentations is called. That library itself would replace opencv-python by its headless twin."""
    return {"image": ((cv2.resize(image, (64, 64)) / 255 - MEAN) / STD).astype(np.float32)}


RESIZE = [transforms.Resize(72, transforms.InterpolationMode.BICUBIC), transforms.CenterCrop(64)]
TORCHVISION = transforms.Compose([*RESIZE, transforms.ToTensor(), transforms.Normalize(MEAN, STD)])
V2 = v2.Compose([v2.Resize((64, 64)), v2.ToImage(), v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD)])
TENSORS = transforms.Compose([transforms.ConvertImageDtype(torch.float32), *RESIZE, transforms.Normalize(0.5, 0.5)])

# Each function, and how its user calls it on a PIL image.
PREPROCESSORS = {
    "torchvision": (TORCHVISION, TORCHVISION),
    "v2": (V2, V2),
    "tensors": (TENSORS, lambda image: TENSORS(transforms.PILToTensor()(image))),
    "opencv": (opencv, lambda image: opencv(np.asarray(image))),
    "keyword": (by_keyword, lambda image: by_keyword(image=np.asarray(image))["image"].transpose(2, 0, 1)),
}


@pytest.mark.parametrize("name", PREPROCESSORS)
def test_an_efficientnet_gives_the_logits_of_a_direct_call(photos, name):
    preprocess, called = PREPROCESSORS[name]
    net = responsive(timm.create_model("efficientnet_b0", num_classes=2), 64)
    net.classifier.weight.data /= 20  # for logits as large as a trained network's
    run = fovea.run(config("predict", photos, fovea.Model(net, classes=CLASSES, preprocess=preprocess)))
    with torch.no_grad():
        expected = net(torch.stack([torch.as_tensor(called(Image.open(photos / n))) for n in run.images.image])).numpy()
    assert expected.std(axis=0).min() > 0.01
    assert logits(run) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "preprocess",
    [
        lambda image: cv2.resize(image, (8, 8)),
        lambda image: cv2.resize(image, (8, 8))[..., ::-1] - np.array([104.0, 117.0, 123.0]),
        transforms.Compose([transforms.Resize((16, 16)), transforms.ToTensor(), transforms.Normalize(MEAN, STD)]),
    ],
)
def test_a_perturbation_gets_rgb_in_0_to_1_and_the_model_what_preprocess_would_give(tmp_path, preprocess):
    Image.new("RGB", (30, 20), (200, 100, 50)).save("orange.png")
    seen = {}

    def halve(image):
        seen["image"] = image.copy()
        return image / 2

    def model(batch):
        seen["batch"] = batch
        return np.tile([0, 2], (len(batch), 1))

    fovea.run(
        config("predict", "orange.png", fovea.Model(model, preprocess=preprocess, filter=fovea.Perturbation(halve)))
    )
    assert seen["image"][0, 0] == pytest.approx(np.array([200, 100, 50]) / 255, abs=1e-5)
    halved = Image.new("RGB", (30, 20), (100, 50, 25))
    expected = np.asarray(preprocess(halved if isinstance(preprocess, transforms.Compose) else np.asarray(halved)))
    assert seen["batch"][0] == pytest.approx(expected, abs=1e-3)
    assert (seen["batch"].dtype == np.uint8) == (expected.dtype == np.uint8)


@pytest.mark.parametrize("preprocess", [TORCHVISION, transforms.Compose(RESIZE)])
def test_mean_and_std_are_applied_once(photos, preprocess):
    net = small_network().eval()
    run = fovea.run(config("predict", photos, fovea.Model(net, preprocess=preprocess, mean=MEAN, std=STD)))
    expected = net(torch.stack([TORCHVISION(Image.open(photos / name)) for name in run.images.image]))
    assert logits(run) == pytest.approx(expected.detach().numpy(), abs=1e-5)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_scaling_by_each_photographs_statistics_gives_the_right_logits(photos):
    net = small_network().eval()
    run = fovea.run(config("predict", photos, fovea.Model(net, preprocess=standardised)))
    batch = np.stack([standardised(np.asarray(Image.open(photos / name))) for name in run.images.image])
    assert logits(run) == pytest.approx(net(torch.from_numpy(batch)).detach().numpy(), abs=1e-5)


def test_photographs_of_the_models_size_need_no_resize(greys, photos):
    model = fovea.Model(small_network().eval(), size=8, preprocess=transforms.ToTensor())
    assert len(fovea.run(config("predict", greys, model)).images) == 4
    with pytest.raises(fovea.InputError, match="must resize every photograph"):
        fovea.run(config("predict", photos, model), fresh=True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"preprocess": transforms.ToTensor()}, "depends on the photograph"),
        ({"preprocess": transforms.Compose([transforms.Resize((8, 8)), transforms.ColorJitter(0.9)])}, "each time"),
        ({"preprocess": lambda image: cv2.resize(image, (8, 8))[..., 0]}, "three channels"),
        ({"preprocess": TORCHVISION, "fit": "fundus"}, "takes the place of fit"),
        ({"preprocess": transforms.Compose([*RESIZE, transforms.RandomHorizontalFlip()])}, "each time"),
        ({"preprocess": transforms.Compose(RESIZE)}, "0..1 or 0..255"),
        ({"preprocess": TORCHVISION, "mean": 0.5, "std": 0.5}, "open whether they apply too"),
        ({"preprocess": TORCHVISION, "size": 224}, r"gives \(64, 64\)"),
    ],
)
def test_what_cannot_work_is_refused(photos, keys, message):
    with pytest.raises(fovea.InputError, match=message):
        fovea.check(config("predict", photos, fovea.Model(small_network().eval(), **keys)))


def test_a_mistake_in_it_is_raised_and_not_that_of_another_way_to_call_it(photos):
    def mistaken(image):
        small = cv2.resize(image, (8, 8))
        return small / {}["scale"]

    with pytest.raises(KeyError, match="scale"):
        fovea.check(config("predict", photos, fovea.Model(small_network().eval(), preprocess=mistaken)))


def test_a_run_does_not_resume_under_another_one(photos):
    net = small_network().eval()
    fovea.run(config("predict", photos, fovea.Model(net, preprocess=TORCHVISION)))
    with pytest.raises(fovea.InputError, match=r"model\.preprocess was"):
        fovea.run(config("predict", photos, fovea.Model(net, preprocess=V2)))


def test_a_review_makes_its_pictures_with_it(photos):
    model = fovea.Model(small_network().eval(), classes=CLASSES, preprocess=opencv)
    tint = fovea.Perturbation(lambda image, gain: image * gain, {"gain": (0.5, 1)})
    searched = fovea.run(
        config("robustness", photos, model, perturbation=tint), {"task.stop": "budget", "optimizer.max_queries": 5}
    )
    review = {"task": {"type": "review", "run": searched}}
    with pytest.raises(fovea.InputError, match="using="):
        fovea.run(review)
    right = (searched.images.verdict != "wrong").sum()
    assert right > 0
    assert fovea.run(review, using=[model, tint]).summary["cases"] == right


@pytest.mark.parametrize(("stage", "margin"), [("camera", 3), ("model", 1)])
def test_a_shift_at_the_camera_comes_before_it(stage, margin):
    """The photograph is 0.8 throughout. After the crop, a shift by a quarter leaves a mean of 0.6."""
    Image.new("RGB", (1500, 500), (204,) * 3).save("wide.png")
    crop = transforms.Compose([transforms.Resize(8), transforms.CenterCrop(8), transforms.ToTensor()])
    model = fovea.Model(lambda batch: (10 * batch.mean((1, 2, 3)) - 5)[:, None], output="logits", preprocess=crop)
    shift = fovea.Perturbation(
        lambda image: np.pad(image, ((0, 0), (image.shape[1] // 4, 0), (0, 0)))[:, : image.shape[1]], stage=stage
    )
    run = fovea.run(config("robustness", "wide.png", model, perturbation=shift))
    assert run.images.worst_margin[0] == pytest.approx(margin, abs=0.01)


SMALL, TO_FLOATS, NORMALISE = v2.Resize((32, 32)), v2.ToDtype(torch.float32, scale=True), v2.Normalize(MEAN, STD)


@pytest.mark.parametrize(
    ("steps", "convert"),
    [
        ([SMALL, TO_FLOATS], transforms.PILToTensor()),
        ([SMALL, NORMALISE], transforms.ToTensor()),
        ([SMALL, v2.Normalize([124] * 3, [58] * 3)], lambda image: transforms.PILToTensor()(image).float()),
    ],
    ids=["bytes", "floats in 0..1", "floats in 0..255"],
)
def test_a_pipeline_that_was_written_for_tensors_gets_one(photos, steps, convert):
    net, pipeline = small_network().eval(), v2.Compose(steps)
    run = fovea.run(config("predict", photos, fovea.Model(net, preprocess=pipeline, size=32)))
    expected = net(torch.stack([pipeline(convert(Image.open(photos / name))) for name in run.images.image]))
    assert logits(run) == pytest.approx(expected.detach().numpy(), abs=1e-5)


def test_a_module_that_scales_bytes_itself_gets_bytes(photos):
    net, pipeline = torch.nn.Sequential(TO_FLOATS, small_network()).eval(), v2.Compose([SMALL, v2.ToImage()])
    run = fovea.run(config("predict", photos, fovea.Model(net, preprocess=pipeline)))
    expected = net(torch.stack([pipeline(Image.open(photos / name)) for name in run.images.image]))
    assert logits(run) == pytest.approx(expected.detach().numpy(), abs=1e-5)


def by_maximum(image):
    small = cv2.resize(image, (32, 32)).astype(np.float32)
    return (small / small.max()).transpose(2, 0, 1)


def standardised(image):
    small = cv2.resize(image, (32, 32)).astype(np.float32)
    return ((small - small.mean(axis=(0, 1))) / small.std(axis=(0, 1))).transpose(2, 0, 1)


def equalised(image):
    return np.stack([cv2.createCLAHE(2.0, (2, 2)).apply(each) for each in cv2.split(cv2.resize(image, (32, 32)))]) / 255


@pytest.mark.parametrize("preprocess", [by_maximum, standardised, equalised])
def test_a_fault_of_light_comes_before_a_function_that_adapts_to_the_light(preprocess):
    """Even levels, so that halving them needs no rounding."""
    photograph = 2 * np.random.default_rng(0).integers(20, 120, (32, 32, 3), dtype=np.uint8)
    Image.fromarray(photograph).save("eye.png")
    batches = []

    def net(batch):
        batches.append(batch)
        return np.tile([0, 2], (len(batch), 1))

    Path("dim.toml").write_text(
        'task = { type = "robustness", pictures = 0, maps = 0 }\ndata.path = "eye.png"\n'
        'perturbation = { type = "illumination", brightness = 0.5, contrast = 1 }'
    )
    fovea.run("dim.toml", {"model": fovea.Model(net, preprocess=preprocess)})
    assert batches[-1][0] == pytest.approx(preprocess(photograph // 2), abs=1e-4)


@pytest.mark.parametrize("name", ["torchvision", "v2", "tensors", "keyword"])
def test_a_function_that_scales_by_constants_stays_before_the_perturbation(photos, name):
    model = fovea.Model(small_network().eval(), classes=CLASSES, preprocess=PREPROCESSORS[name][0])
    assert "camera" not in fovea.check(config("robustness", photos, model, perturbation={"type": "geometric"}))


def test_a_grids_perturbations_also_come_before_a_preprocess_that_adapts(photos):
    def stretched(image):
        pixels = transforms.ToTensor()(image.resize((8, 8)))
        return (pixels - pixels.min()) / (pixels.max() - pixels.min())

    model = fovea.Model(lambda batch: batch.mean((1, 2, 3))[:, None], output="logits", preprocess=stretched)
    light = {"type": "illumination"}
    lists = {"perturbation": [light, {"type": "geometric"}]}, {"case": [{"name": "a", "perturbation": light}]}
    for grid in lists:
        settings = config("robustness", next(photos.glob("*/*")), model, optimizer={"max_queries": 2}, grid=grid)
        run = fovea.run(settings, fresh=True)
        assert all('stage = "camera"' in (run.directory / name / "config.toml").read_text() for name in run.grid.run)

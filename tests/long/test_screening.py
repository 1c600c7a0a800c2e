"""The detectors on real photographs, beside baselines that know nothing of disease. With -s it prints their figures.
DINOv2 and its size were chosen on the first 20 photographs of IDRiD; nothing else was tuned."""

import functools

import numpy as np
import pytest
import torch
from peers.ganomaly import Ganomaly
from peers.program import real, rows, run
from PIL import Image
from safetensors.torch import load_file
from scipy import ndimage, stats
from sklearn.metrics import roc_auc_score
from torchvision.transforms.functional import to_tensor

GANOMALY = 'type = "ganomaly", size = 64, width = 32'
# Each detector's [model] and its epochs.
DETECTORS = {
    "PatchCore, DINOv2": ('type = "patchcore", size = 224, backbone.weights = "hf://facebook/dinov2-small"', 1),
    "PatchCore, ResNet-18": ('type = "patchcore", backbone.weights = "hf://timm/resnet18.a1_in1k"', 1),
    "GANomaly": (GANOMALY, 30),
    "GANomaly, KL": (f"{GANOMALY}, kl_weight = 0.3", 30),
}
# Too slow for all of FIVES, so it learns from a sample, and is measured on IDRiD alone.
FINE = {
    "PatchCore, DINOv2 at 448": ('type = "patchcore", size = 448, backbone.weights = "hf://facebook/dinov2-small"', 1)
}
FOLDS = 5
# The AUC within folds, and the pixel AUC on IDRiD, as measured. Neither may fall by more than SLACK.
FOLD_AUC = {"PatchCore, DINOv2": 0.79, "PatchCore, ResNet-18": 0.66, "GANomaly": 0.88, "GANomaly, KL": 0.87}
PIXEL_AUC = {
    "PatchCore, DINOv2 at 448": 0.81,
    "PatchCore, DINOv2": 0.77,
    "PatchCore, ResNet-18": 0.68,
    "GANomaly": 0.53,
    "GANomaly, KL": 0.59,
}
SLACK = 0.03


def data(name):
    return real(f"data/{name}") or pytest.skip(f"needs data/{name} below FOVEA_DATA")


def train(detector, photographs, out, *keys):
    model, epochs = (DETECTORS | FINE)[detector]
    config = f"""
        task = {{ type = "train", epochs = {epochs}, split = [0.85, 0.15, 0] }}
        data.path = "{photographs}"
        model = {{ {model}, fit = "fundus" }}
        decision.healthy = "normal"
    """
    run(config, out, *keys, *(["data.sample=200"] if detector in FINE else []))
    return out


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """Gives a detector's run on the healthy eyes of fives/train."""
    return functools.cache(lambda name: train(name, data("fives/train"), tmp_path_factory.mktemp("trained") / "run"))


def colours(file):
    """The mean and deviation of each channel, and the sharpness."""
    pixels = np.asarray(Image.open(file).convert("RGB")) / 255
    return [*pixels.mean((0, 1)), *pixels.std((0, 1)), np.log(ndimage.laplace(pixels.mean(2)).var())]


def colour_distances(folder, training, files):
    """The Mahalanobis distance from the images that a run learned from."""
    learned = [row["image"] for row in rows(training / "images.csv") if row["trained_on"] == "1"]
    healthy = np.array([colours(folder / name) for name in learned])
    offsets = np.array([colours(file) for file in files]) - healthy.mean(0)
    return np.sqrt((offsets @ np.linalg.inv(np.cov(healthy.T)) * offsets).sum(1))


def compare(title, count, measure):
    """Prints a row: both AUCs and their difference, with 95% intervals over the same resamples of the images.
    `measure` gives the detector's and the baseline's for a list of images. Returns the difference's lower end."""
    samples = np.array([measure(chosen) for chosen in np.random.default_rng(0).integers(count, size=(2000, count))])
    figures = measure(np.arange(count))
    columns = [*zip(figures, samples.T, strict=True), (figures[0] - figures[1], samples[:, 0] - samples[:, 1])]
    cells = ["{:.2f} ({:.2f} to {:.2f})".format(value, *np.percentile(each, [2.5, 97.5])) for value, each in columns]
    print(f"\n| {title} | {' | '.join(cells)} |")
    return np.percentile(columns[2][1], 2.5)


def auc(diseased, scores):
    return (stats.rankdata(scores)[diseased].mean() - (diseased.sum() + 1) / 2) / (~diseased).sum()


@pytest.mark.parametrize("detector", DETECTORS)
def test_auc_across_the_two_copies_is_scikit_learns(detector, trained, tmp_path):
    config = f"""
        task.type = "evaluate"
        data.path = "{data("fives/test")}"
        model.weights = "{trained(detector) / "model"}"
        decision = {{ healthy = "normal", cuts = 1 }}
    """
    summary = run(config, tmp_path / "run")
    images = rows(tmp_path / "run/images.csv")
    diseased = np.array([row["label"] != "normal" for row in images])
    ours = np.array([float(row["score"]) for row in images])
    files = [data("fives/test") / row["image"] for row in images]
    theirs = colour_distances(data("fives/train"), trained(detector), files)
    compare(
        f"train to test | {detector}", len(images), lambda i: [auc(diseased[i], each[i]) for each in (ours, theirs)]
    )
    assert summary["auc"] == pytest.approx(roc_auc_score(diseased, ours), abs=1e-3)


@pytest.mark.parametrize("detector", DETECTORS)
def test_cross_validation_scores_each_photograph_once_and_keeps_its_auc(detector, tmp_path):
    folder = data("fives/test")
    train(detector, folder, tmp_path / "run", f"task.folds={FOLDS}")
    images, theirs = [], []
    for fold in range(FOLDS):
        training = tmp_path / f"run/fold-{fold}"
        tested = [row | {"fold": fold} for row in rows(training / "images.csv") if row["part"] == "test"]
        theirs.extend(colour_distances(folder, training, [folder / row["image"] for row in tested]))
        images.extend(tested)
    assert sorted(folder / row["image"] for row in images) == sorted(folder.glob("*/*.png"))

    diseased = np.array([row["label"] != "normal" for row in images])
    folds = np.array([row["fold"] for row in images])
    scores = np.array([[float(row["score"]) for row in images], theirs])

    def within_folds(chosen):
        """Each fold's model has a scale of its own, so a diseased eye is compared only with its fold's healthy ones."""
        sick, well = chosen[diseased[chosen]], chosen[~diseased[chosen]]
        return (scores[:, sick, None] > scores[:, None, well])[:, folds[sick, None] == folds[well]].mean(1)

    compare(f"{FOLDS} folds of test | {detector}", len(images), within_folds)
    assert within_folds(np.arange(len(images)))[0] >= FOLD_AUC[detector] - SLACK


def fitted(photograph, mask, size):
    """The green channel, the lit disc and the lesions, cropped and padded to a square without Fovea."""
    pixels = np.asarray(Image.open(photograph).convert("RGB"), np.float32) / 255
    lit = pixels.max(2) > 0.08
    ys, xs = (np.flatnonzero(lit.mean(axis) > 0.05) for axis in (1, 0))
    side = max(np.ptp(ys), np.ptp(xs)) + 1
    left, top = (ends[0] - (side - np.ptp(ends) - 1) // 2 for ends in (xs, ys))
    planes = (pixels[..., 1], lit, np.asarray(Image.open(mask).convert("RGB")).any(2))
    squares = (Image.fromarray(plane.astype(np.float32)).crop((left, top, left + side, top + side)) for plane in planes)
    green, lit, lesions = (np.asarray(square.resize((size, size), Image.BILINEAR)) for square in squares)
    return green, lit > 0.2, lesions >= 0.5


def local_contrast(green, lit, surround, smoothing):
    def blurred(plane, sigma):
        return ndimage.gaussian_filter(plane * lit, sigma) / (ndimage.gaussian_filter(lit * 1.0, sigma) + 1e-9)

    return blurred(np.abs(green - blurred(green, surround * len(green))), smoothing * len(green))


def wins(maps, eyes):
    """For each two images, how often a lesion's pixel of the first outranks another lit pixel of the second."""
    marked = [values[lit & lesions] for values, (_, lit, lesions) in zip(maps, eyes, strict=True)]
    others = [np.sort(values[lit & ~lesions]) for values, (_, lit, lesions) in zip(maps, eyes, strict=True)]
    return np.array([[np.searchsorted(other, own).sum() for other in others] for own in marked])


@pytest.mark.parametrize("detector", DETECTORS | FINE)
def test_maps_of_idrid_beside_local_contrast(detector, trained, tmp_path):
    folder = data("idrid")
    config = f"""
        task.type = "explain"
        data = {{ path = "{folder / "images"}", masks = "{folder / "lesions"}" }}
        model.weights = "{trained(detector) / "model"}"
        explainer.type = "model-map"
    """
    summary = run(config, tmp_path / "run")
    images = rows(tmp_path / "run/images.csv")
    maps = [np.load(tmp_path / "run" / row["map"]) for row in images]
    files = [folder / "images" / row["image"] for row in images]
    eyes = [fitted(file, folder / f"lesions/{file.stem}.png", len(maps[0])) for file in files]
    pairs = np.outer(*zip(*(((lit & marks).sum(), (lit & ~marks).sum()) for _, lit, marks in eyes), strict=True))
    ours = wins(maps, eyes)
    assert summary["results"][0]["pixel_auc"] == pytest.approx(ours.sum() / pairs.sum(), abs=0.01)
    assert ours.sum() / pairs.sum() >= PIXEL_AUC[detector] - SLACK

    settings = [(surround, smoothing) for surround in (0.01, 0.03, 0.1) for smoothing in (0, 0.005, 0.02, 0.05)]
    contrasts = [wins([local_contrast(*eye[:2], *each) for eye in eyes], eyes) for each in settings]

    def gain(title, first):
        """Over the images from `first` on. The baseline gets its best setting on those very images."""
        theirs = max(contrasts, key=lambda each: each[first:, first:].sum())

        def measure(chosen):
            among = np.ix_(first + chosen, first + chosen)
            return [each[among].sum() / pairs[among].sum() for each in (ours, theirs)]

        return compare(f"{title} | {detector}", len(eyes) - first, measure)

    gain("IDRiD, all", 0)
    if "DINOv2" in detector and gain("IDRiD, last 20", 20) <= 0:
        pytest.xfail("its maps are not shown to beat local contrast")


def test_ganomaly_scores_and_learns_as_in_pytorch(tmp_path):
    torch.manual_seed(0)
    (tmp_path / "eyes").mkdir()
    for index, noise in enumerate(torch.rand(6, 56, 56, 3)):
        Image.fromarray((255 * noise).byte().numpy()).save(tmp_path / f"eyes/{index}.png")
    images = torch.stack([to_tensor(Image.open(file)) for file in sorted((tmp_path / "eyes").iterdir())])
    config = 'task = { type = "train", epochs = 3, split = [1, 0, 0] }\ndata.path = "eyes"\n'
    run(config + 'model = { type = "ganomaly", size = 56, width = 8, latent = 10 }', tmp_path / "start")
    peer = Ganomaly(56, 8, 10)
    peer.load_state_dict(load_file(tmp_path / "start/model/model.safetensors"))

    for epoch in run(config + 'model.weights = "start/model"', tmp_path / "further")["epochs"]:
        for name, loss in peer.step(images).items():
            assert epoch["losses"][name] == pytest.approx(loss, rel=1e-3)
    run('task.type = "predict"\ndata.path = "eyes"\nmodel.weights = "further/model"', tmp_path / "scores")
    _, _, code, again = peer.eval()(images)
    scores = [float(row["score"]) for row in rows(tmp_path / "scores/images.csv")]
    assert scores == pytest.approx((again - code).square().mean((1, 2, 3)).tolist(), rel=1e-3)

"""A small U-Net for vessels, trained on HRF and tested on FIVES, against a dense search in PyTorch."""

import itertools

import fovea
import numpy as np
import pytest
import torch
from peers import faults, pages, protocol, vessels
from peers.program import measure, real, rows, run
from PIL import Image
from sklearn.metrics import f1_score, mean_absolute_error

HRF, FIVES = real("data/hrf-vessels"), real("data/fives-vessels")
pytestmark = pytest.mark.skipif(not (HRF and FIVES), reason="FOVEA_DATA has no hrf-vessels and fives-vessels")

SIDE = 256
FAULTS = '[{type = "geometric", strength = 0.05}, {type = "uneven-light"}, {type = "defocus"}]'
CHANGES = ("worst_change", "largest_fall", "largest_rise", "broken")
POINTS_A_SIDE = {"geometric": 3, "uneven-light": 5, "defocus": 13}


@pytest.fixture(scope="module")
def network():
    return vessels.train(HRF)


@pytest.fixture(scope="module")
def weights(network, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weights")
    torch.jit.script(network).save(folder / "unet.pt")
    example = (torch.zeros(1, 3, SIDE, SIDE),)
    axes = {"x": {0: "n", 2: "height", 3: "width"}}
    torch.onnx.export(network, example, folder / "unet.onnx", input_names=["x"], dynamic_axes=axes, dynamo=False)
    return folder


@pytest.fixture(scope="module")
def reduced(tmp_path_factory):
    """FIVES at the model's size, so that both searches see the same pixels."""
    folder = tmp_path_factory.mktemp("fives")
    for part, mode, kernel in (("images", "RGB", Image.BILINEAR), ("masks", "L", Image.NEAREST)):
        (folder / part).mkdir()
        for file in (FIVES / part).iterdir():
            Image.open(file).convert(mode).resize((SIDE, SIDE), kernel).save(folder / part / f"{file.stem}.png")
    return folder


def config(task, data, file, side=SIDE):
    return f"""
        task.type = "{task}"
        data = {{path = "{data}/images", masks = "{data}/masks"}}
        model = {{weights = "{file}", output = "mask", size = {side}, mean = 0, std = 1}}
    """


def disc_of(image):
    lit = image.max(axis=2) > 0.04
    (top, bottom), (left, right) = (np.flatnonzero(lit.mean(axis=axis) > 0.01)[[0, -1]] for axis in (1, 0))
    return faults.Disc.at(image.shape, (top + bottom + 1) / 2, (left + right + 1) / 2, (right + 1 - left) / 2)


@torch.inference_mode()
def dice_at(network, pair, fault, theta):
    """`pair` is a photograph with its mask as a fourth channel."""
    shown = torch.ones_like(pair[3], dtype=torch.bool)
    if fault == "geometric":
        planes = torch.cat([pair, shown[None].float()])[None]
        pair = protocol.geometric(planes, torch.tensor([theta], dtype=torch.float32))[0]
        shown = pair[4] > 0.999
    else:
        image = pair[:3].permute(1, 2, 0).numpy()
        changed = faults.FAULTS[fault](image, disc_of(image), 0, *theta)
        pair = torch.cat([torch.from_numpy(changed).float().permute(2, 0, 1), pair[3:]])
    marked = network(pair[None, :3].contiguous(memory_format=torch.channels_last))[0, 0] > 0
    return vessels.dice(marked & shown, (pair[3] > 0.5) & shown)


def least_dice(network, pair, fault, box):
    """Over a grid with every corner, and a quarter as many uniform samples."""
    low, high = (np.array([side[end] for side in box]) for end in ("low", "high"))
    grid = list(itertools.product(np.linspace(0, 1, POINTS_A_SIDE[fault]), repeat=len(box)))
    shares = np.concatenate([grid, np.random.default_rng(0).uniform(size=(len(grid) // 4, len(box)))])
    return min(dice_at(network, pair, fault, theta) for theta in (low + shares * (high - low)).tolist())


@pytest.mark.parametrize("file", ["unet.pt", "unet.onnx"])
def test_dice_is_scikit_learns_f1_of_the_saved_mask_and_pytorchs(file, network, weights, tmp_path):
    summary = run(config("evaluate", FIVES, weights / file, 512), tmp_path / "run")
    expected = []
    for row, pair in zip(rows(tmp_path / "run/images.csv"), vessels.pairs(FIVES), strict=True):
        saved = np.array(Image.open(tmp_path / "run" / row["mask"])) > 0
        expected.append(f1_score(pair[3].numpy().ravel() > 0.5, saved.ravel()))
        assert float(row["dice"]) == pytest.approx(expected[-1], abs=1e-6)
        with torch.inference_mode():
            assert vessels.dice(network(pair[None, :3])[0, 0] > 0, torch.from_numpy(saved)) > 0.999
    assert summary["dice"] == pytest.approx(np.mean(expected))


def test_the_mean_error_of_a_measurement_is_scikit_learns(network, reduced, tmp_path):
    @torch.inference_mode()
    def density(images):
        return 100 * (network(torch.as_tensor(images)) > 0).float().mean((1, 2, 3))

    pairs = vessels.pairs(reduced)
    truth = [100 * float(pair[3].mean()) for pair in pairs]
    lines = [f"{file.name},{label}" for file, label in zip(sorted((reduced / "images").iterdir()), truth, strict=True)]
    (tmp_path / "labels.csv").write_text("\n".join(["image,label", *lines]))
    keys = {"data": {"type": "table", "path": tmp_path / "labels.csv", "images": reduced / "images"}}
    keys["task"] = {"type": "evaluate"}
    made = fovea.run(keys, {"model": fovea.Model(density, size=SIDE, output="score")}, out=tmp_path / "run", quiet=True)
    expected = mean_absolute_error(truth, [float(density(pair[None, :3])) for pair in pairs])
    assert made.summary["mae"] == pytest.approx(expected, abs=1e-3)


def test_no_dense_break_is_robust_and_nine_in_ten_are_found(network, weights, reduced, tmp_path):
    search = config("robustness", reduced, weights / "unet.onnx") + f"perturbation = {FAULTS}\ntask.maps = 0"
    boxes = run(search, tmp_path / "boxes", "decision.min_dice=0.99")["results"]
    names = sorted(file.name for file in (reduced / "images").iterdir())
    pairs = dict(zip(names, vessels.pairs(reduced), strict=True))
    dense = {
        (name, case["perturbation"]): least_dice(network, pair, case["perturbation"], case["box"])
        for (name, pair), case in itertools.product(pairs.items(), boxes)
    }
    clean = {row["image"]: float(row["dice"]) for row in rows(tmp_path / "boxes/images.csv")}

    def smaller_side(limit):
        holds = [least > limit for (name, _), least in dense.items() if clean[name] > limit]
        return min(holds.count(True), holds.count(False))

    min_dice = max((hundredths / 100 for hundredths in range(100)), key=smaller_side)

    run(search, tmp_path / "run", f"decision.min_dice={min_dice}")
    searched = [row for row in rows(tmp_path / "run/images.csv") if row["verdict"] != "wrong"]
    breaks = [row["verdict"] for row in searched if dense[row["image"], row["perturbation"]] <= min_dice]
    verdicts = [row["verdict"] for row in searched]
    print(f"min_dice {min_dice}: of {len(breaks)} dense breaks, {breaks.count('broken')} found;", end=" ")
    print({verdict: verdicts.count(verdict) for verdict in sorted(set(verdicts))})
    assert len(breaks) >= 10
    assert verdicts.count("robust") >= 10
    assert "robust" not in breaks
    assert breaks.count("broken") >= 0.9 * len(breaks)
    for row in searched:
        box = next(case["box"] for case in boxes if case["perturbation"] == row["perturbation"])
        again = dice_at(network, pairs[row["image"]], row["perturbation"], [float(row[side["name"]]) for side in box])
        assert float(row["worst_dice"]) == pytest.approx(again, abs=0.02)


def test_the_model_takes_four_fifths_of_the_time_and_memory_does_not_grow(weights, tmp_path):
    search = (
        config("robustness", FIVES, weights / "unet.pt", 512) + f"perturbation = {FAULTS}\ndecision.min_dice = 0.01"
    )
    keys = ("task.stop=budget", "task.maps=0", "task.pictures=0", "task.batch_size=4", "--threads", "1")
    short = measure(search, tmp_path / "short", "data.sample=5", "optimizer.max_queries=3", *keys)
    long = measure(search, tmp_path / "long", "optimizer.max_queries=24", *keys)
    outside = 1 - long.summary["timing"]["model_seconds"] / long.seconds
    print(f"{outside:.0%} of {long.seconds:.0f} s outside the model; {short.megabytes:.0f} and {long.megabytes:.0f} MB")
    assert outside < 0.2
    assert long.megabytes < 1.25 * short.megabytes


def test_the_ranking_of_the_faults_in_the_results(network, weights, tmp_path):
    cases = [{"type": fault, "strength": 0.5} for fault in faults.FAULTS] + [{"type": "geometric", "strength": 0.05}]
    search = {"task": {"type": "robustness", "stop": "budget", "maps": 0, "pictures": 0}, "optimizer.max_queries": 8}
    search |= {"data.path": FIVES / "images", "perturbation": cases}
    segmenter = {"weights": weights / "unet.onnx", "output": "mask", "size": SIDE, "mean": 0, "std": 1}
    keys = {"model": segmenter, "data.masks": FIVES / "masks", "decision.min_dice": 0.01}
    of_dice = fovea.run(search, keys, out=tmp_path / "dice", quiet=True).summary["ranking"]

    manual = {"fovea": fovea, "torch": torch, "unet": network}
    exec(pages.blocks("masks.md", "python")[0].partition("config = ")[0], manual)
    keys = {"model": manual["model"], "decision.max_change": 1}
    density = fovea.run(search, keys, out=tmp_path / "density", quiet=True)
    of_density = {each["perturbation"]: each for each in density.summary["ranking"]}
    print(f"As taken: Dice {of_dice[0]['dice']:.3f}, density {density.images.score.mean():.2f}%")
    for each in of_dice:
        change = of_density[each["perturbation"]]
        print(each["perturbation"], f"{each['worst_dice']:.3f}", *(f"{change[key]:.2f}" for key in CHANGES))
    assert of_dice[0]["worst_dice"] < of_dice[0]["dice"] - 0.1
    assert of_density["defocus"]["largest_fall"] > 1 > of_density["defocus"]["largest_rise"]

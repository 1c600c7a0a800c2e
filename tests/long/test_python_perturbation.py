"""The last section of docs/python.md, word for word, and its perturbation against the same formula in NumPy."""

import numpy as np
from peers import pages, program
from PIL import Image

PAGE = "python.md"


def test_the_page_runs_and_fovea_applies_what_it_exported(tmp_path):
    for language in ("python", "toml"):
        pages.save(pages.blocks(PAGE, language)[-1], tmp_path)
    pages.shell(pages.blocks(PAGE, "sh")[-1], tmp_path)
    rows = program.rows(tmp_path / "runs/vignette/images.csv")
    assert [(row["perturbation"], row["strength"]) for row in rows] == [("vignette", "0.2"), ("vignette", "0.8")]
    for row in rows:
        assert 0 < float(row["falloff"]) <= float(row["strength"])
        assert float(row["worst_margin"]) < float(row["clean_margin"])

    # Neither square nor of the example's size, so a size built into the graph would show.
    pixels = np.random.default_rng(0).integers(0, 256, (30, 50, 3), dtype=np.uint8)
    Image.fromarray(pixels).save(tmp_path / "noise.png")
    config = """
        task = { type = "perturb", at = { falloff = 0.7, centre = 0.25 } }
        data.path = "noise.png"
        [[perturbation]]
        type = "onnx"
        path = "vignette.onnx"
        box = [{ name = "falloff", range = [0, 1] }, { name = "centre", range = [-0.3, 0.3] }]
        """
    program.run(config, tmp_path / "shown")
    y, x = np.meshgrid(np.linspace(-29 / 30, 29 / 30, 30), np.linspace(-49 / 50, 49 / 50, 50), indexing="ij")
    expected = np.clip(pixels * (1 - 0.7 * ((x - 0.25) ** 2 + y**2))[..., None], 0, 255)
    # Pillow keeps the high byte of a 16-bit PNG.
    assert np.abs(np.asarray(Image.open(tmp_path / "shown/images/noise.png")) - expected).max() <= 1

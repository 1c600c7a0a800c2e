"""Real image files and label tables, against Pillow, pydicom and Python's csv module."""

import csv

import numpy as np
import openpyxl
import pydicom
import pytest
from peers.program import real, rows, run
from PIL import Image, ImageOps

# pydicom needs further packages for these two. Both hold the picture of SC_rgb_rle.dcm: the first without loss, and
# the second with the error of up to 2 steps that its JPEG-LS header allows.
SAME_PICTURE = {"SC_rgb_jpeg_gdcm.dcm": "SC_rgb_rle.dcm", "SC_rgb_jls_lossy_line.dcm": "SC_rgb_rle.dcm"}
REFUSED = {"SC_rgb_rle_2frame.dcm": "2 frames"}


def need(name):
    return real(name) or pytest.skip(f"FOVEA_DATA has no {name}")


def write_unchanged(data, out):
    """Runs `perturb` at the centre of a box, where it changes nothing; gives the summary and the rows."""
    summary = run(f'[task]\ntype = "perturb"\n[[perturbation]]\ntype = "illumination"\n[data]\n{data}', out)
    return summary, rows(out / "images.csv")


def expected_pixels(file):
    if file.suffix == ".dcm":
        data = pydicom.dcmread(file.with_name(SAME_PICTURE.get(file.name, file.name)))
        pixels = data.pixel_array / (2**data.BitsStored - 1)
    else:
        image = ImageOps.exif_transpose(Image.open(file))
        pixels = np.asarray(image) / 65535 if image.mode == "I;16" else np.asarray(image.convert("RGB")) / 255
    return np.atleast_3d(pixels)


def check_decoded(folder, out, refused):
    summary, written = write_unchanged(f'path = "{folder}"\nlabelled = false\non_error = "skip"', out)
    files = {str(file.relative_to(folder)) for file in folder.rglob("*.*") if file.name not in refused}
    assert {row["image"] for row in written} == files
    for row in written:
        # Pillow reads the high byte of a 16-bit colour sample.
        found = np.asarray(Image.open(out / row["file"])) / 255
        expected = expected_pixels(folder / row["image"])
        assert found.shape[:2] == expected.shape[:2], row["image"]
        assert np.abs(found - expected).max() <= 2.001 / 255, row["image"]
    for name, cause in refused.items():
        assert any(name in entry["image"] and cause in entry["reason"] for entry in summary["skipped"])


def test_real_files_decode_as_in_pillow_and_pydicom(tmp_path):
    check_decoded(need("data/formats"), tmp_path / "out", REFUSED)


def test_what_pillow_writes_decodes_as_in_pillow(tmp_path):
    folder = tmp_path / "images"
    folder.mkdir()
    noise = np.random.default_rng(0).integers(1, 256, (7, 9, 4), dtype=np.uint8)
    picture = Image.fromarray(noise).resize((45, 37), Image.Resampling.BICUBIC)
    modes = {
        "jpg": ["L", "RGB", "CMYK"],
        "png": ["1", "L", "LA", "P", "RGB", "RGBA"],
        "tif": ["1", "L", "LA", "P", "RGB", "RGBA", "CMYK"],
        "bmp": ["1", "L", "P", "RGB", "RGBA"],
        "webp": ["RGB", "RGBA"],
        "ppm": ["L", "RGB"],
    }
    turned = Image.Exif()
    turned[0x112] = 7
    for extension, names in modes.items():
        for mode in names:
            (picture if "A" in mode else picture.convert("RGB")).convert(mode).save(folder / f"{mode}.{extension}")
        if extension in {"jpg", "png", "webp"}:
            picture.convert("RGB").save(folder / f"turned.{extension}", exif=turned)
    for compression in ["jpeg", "packbits", "tiff_lzw", "tiff_adobe_deflate"]:
        picture.convert("RGB").save(folder / f"{compression}.tif", compression=compression)
    check_decoded(folder, tmp_path / "out", {})


def test_the_hrf_table_loads_as_it_is(tmp_path):
    table = need("data/hrf/labels.csv")
    model = need("reference/robustness/model")
    config = f'[task]\ntype = "predict"\n[model]\nweights = "{model}"\n[data]\ntype = "table"\npath = "{table}"'
    run(config, tmp_path / "out")
    found = rows(tmp_path / "out/images.csv")
    assert {row["image"].split(".")[0]: row["label"] for row in found} == {
        row["image"]: row["diagnosis"] for row in rows(table)
    }
    reference = {row["image"]: row for row in rows(need("reference/robustness/logits.csv"))}
    for row in found:
        for name in ["logit_amd", "logit_dr", "logit_glaucoma", "logit_normal"]:
            assert float(row[name]) == pytest.approx(float(reference[row["image"]][name]), abs=0.02)


@pytest.mark.parametrize("workbook", [False, True])
@pytest.mark.parametrize(
    ("name", "column"), [("idrid-training.csv", "Retinopathy grade"), ("rfmid-validation.csv", "Disease_Risk")]
)
def test_published_tables_load_with_stand_in_images(tmp_path, name, column, workbook):
    table = need(f"data/labels/{name}")
    with open(table, newline="", encoding="utf-8-sig") as lines:
        header, *body = csv.reader(lines)
    expected = {f"{row[0]}.png": row[header.index(column)] for row in body if row[0]}
    (tmp_path / "images").mkdir()
    for number, image in enumerate(expected):
        Image.new("RGB", (4, 4), number).save(tmp_path / "images" / image)
    if workbook:
        book = openpyxl.Workbook()
        for row in [["A title"], [], header, *body]:
            book.active.append([int(cell) if cell.isdigit() else cell for cell in row])
        table = tmp_path / "labels.xlsx"
        book.save(table)

    data = f'type = "table"\npath = "{table}"\nimages = "{tmp_path}/images"\nlabel_column = "{column}"'
    _, found = write_unchanged(data, tmp_path / "out")
    assert {row["image"]: row["label"] for row in found} == expected

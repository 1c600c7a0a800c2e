"""Text comes back from images.csv as it went in, and numbers as numbers."""

import csv
import json
import shutil
from pathlib import Path

import fovea
import pandas as pd
from cases import brightness, config, grey_model

STRATA = {
    "site": ["01", "02", "1e3", "-1"],
    "test": ["+ve", "-ve", "=1+1", "@home"],
    "truth": ["True", "false", "True", "false"],
    "far": ["inf", "-inf", "Infinity", "1"],
    "signs": ['a,"b"', "c;d", "e f", '"7"'],
}


def test_each_text_column_is_text_whatever_it_holds(greys):
    names = sorted(str(file.relative_to(greys)) for file in greys.glob("*/*"))
    with open("labels.csv", "w", newline="") as file:
        rows = zip(names, "0011", *STRATA.values(), strict=True)
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows([["image", "label", *STRATA], *rows])
    model = fovea.Model(brightness, classes=["0", "1"], size=8, output="logits")
    table = {"type": "table", "path": "labels.csv", "images": greys, "strata": list(STRATA)}
    runs = [fovea.run(config("evaluate", greys, model), {"data": table}, out=out) for out in "ab"]
    assert {column: runs[0].images[f"stratum_{column}"].tolist() for column in STRATA} == STRATA
    assert runs[0].images.logit_1.round().tolist() == [-3, -1, 1, 3]
    assert fovea.run({"task": {"type": "compare", "runs": runs}}).images.predicted_b.tolist() == list("0011")


def test_a_name_keeps_its_own_apostrophes_and_spaces(greys):
    names = ["'=x.png", "''-y.png", " +z.png", "\t.png", "'plain.png", "two\nlines.png"]
    Path("odd").mkdir()
    for name in names:
        shutil.copy(greys / "dark/051.png", Path("odd", name))
    assert set(fovea.run(config("predict", "odd", grey_model())).images.image) == set(names)


def stored(text, release):
    shutil.copytree(Path(__file__).parents[1] / "released/0.1/runs/evaluate", "run")
    summary = json.loads(Path("run/summary.json").read_text())
    summary["versions"]["fovea"] = release
    Path("run/summary.json").write_text(json.dumps(summary))
    Path("run/images.csv").write_text(text)
    return fovea.open("run").images


def test_a_column_needs_no_known_name():
    images = stored('image,label,ward,queries,strength\na.png,,"007",3,\nb.png,,,4,\n', "0.2.0")
    assert images.ward[0] == "007"
    assert pd.isna(images.ward[1])
    assert [images[name].dtype.kind for name in ("label", "queries", "strength")] == ["O", "i", "f"]


def test_release_0_1_did_not_quote_numbers_that_are_text():
    images = stored("image,predicted_v2,stratum_site,stratum_test,score\n1,0,01,'+ve,0.5\n", "0.1.0")
    assert images.iloc[0].tolist() == ["1", "0", "01", "+ve", 0.5]

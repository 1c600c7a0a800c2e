"""Drives a report in headless Chromium, as a reader would."""

import csv
import html
import io
import json
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from peers import program

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not on PATH")

ODD_NAMES = ["<img src=x onerror=alert(1)>.png", "</script><!--", "=SUM(A1)", 'a,"b"\nc', "眼底.png"]
ROWS = 50_000

READER = """<script>
(() => {
  const figure = document.querySelector("figure.table");
  const click = (within, text) => [...within.querySelectorAll("button")].find((b) => b.textContent === text).click();
  const cells = () => [...figure.querySelectorAll("tbody tr")].map((tr) => [...tr.cells].map((td) => td.innerText));
  const files = [];
  window.Blob = function (parts) { files.push(parts.join("")); };
  URL.createObjectURL = () => "";
  HTMLAnchorElement.prototype.click = () => {};
  const seen = { static: cells() };
  click(figure, "Next");
  seen.second = cells();
  click(figure, "Previous");
  seen.first = cells();
  click(figure, "CSV");
  click(document.querySelector("figure.plot"), "SVG");
  click(figure, "Margin");
  click(figure, "Margin");
  seen.sorted = cells();
  const filter = figure.querySelector("input");
  filter.value = "BROKEN eye-4999";
  filter.dispatchEvent(new Event("input"));
  seen.filtered = cells();
  [seen.csv, seen.svg] = files;
  seen.images = document.images.length;
  seen.requests = performance.getEntriesByType("resource").length;
  document.body.replaceChildren(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
})();
</script>"""


def blocks():
    shares = [0.0625, 0.9999, 0.0001, None, {"value": 0.5, "low": 0.25, "high": 0.75}]
    margins = [-0.00004, -0.0625, 1234.5678, 0.0, {"value": 0.1, "low": -1, "high": 1}]
    rows = [[name, "robust", margins[i], shares[i], 10**i] for i, name in enumerate(ODD_NAMES)]
    rows += [[f"eye-{i}.png", "broken" if i % 2 else "robust", i / 7, 0.5, i] for i in range(len(rows), ROWS)]
    formats = {"Image": "text", "Verdict": "text", "Margin": "number", "Share": "percent", "Queries": "integer"}
    series = [{"name": ODD_NAMES[0], "style": "marked", "x": [0, 1], "y": [0, 1]}]
    return [
        {"block": "table", "columns": [{"title": t, "format": f} for t, f in formats.items()], "rows": rows},
        {"block": "plot", "title": "Plot", "x": {"label": "Strength"}, "y": {"label": "Margin"}, "series": series},
    ]


def run(config, folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOVEA_PLUGIN_PATH", os.fspath(program.ROOT / "build/tests/lib"))
        program.run(config, folder / "out")
    return folder / "out/report.html"


def browse(page):
    """The page after its script has run. A blocked request shows on the console too, which must stay empty."""
    flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--enable-logging=stderr", "--dump-dom"]
    command = [CHROMIUM, *flags, f"--user-data-dir={page.parent / 'profile'}", page.as_uri()]
    result = subprocess.run(command, capture_output=True, text=True, check=True, timeout=300)
    assert [line for line in result.stderr.splitlines() if ":CONSOLE" in line] == []
    return result.stdout


@pytest.fixture(scope="module")
def seen(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "in.json").write_text(json.dumps({"title": "Title", "figures": {}, "blocks": blocks()}))
    report = run('task = { type = "blocks", report = "in.json" }', folder)
    page = folder / "driven.html"
    page.write_text(report.read_text().replace("</body>", READER + "</body>"))
    dom = browse(page)
    return json.loads(html.unescape(re.search("<output>(.*)</output>", dom, re.DOTALL)[1]))


def test_names_stay_text_and_nothing_is_fetched(seen):
    assert seen["first"][0][0] == ODD_NAMES[0]
    assert (seen["images"], seen["requests"]) == (0, 0)


def test_the_script_shows_a_page_as_the_static_html_does(seen):
    assert seen["second"][0][0] == "eye-40.png"
    assert seen["first"] == seen["static"]


def test_sorting_and_filtering_reach_every_row(seen):
    assert seen["sorted"][0][0] == f"eye-{ROWS - 1}.png"
    assert [row[0] for row in seen["filtered"]] == [f"eye-4999{end}.png" for end in [*"97531", ""]]


def test_a_saved_table_reads_back_and_holds_no_formula(seen):
    rows = list(csv.DictReader(io.StringIO(seen["csv"].removeprefix("\ufeff"), newline="")))
    assert len(rows) == ROWS
    assert [row["Image"] for row in rows[:5]] == [name.replace("=SUM", "'=SUM") for name in ODD_NAMES]
    assert rows[1]["Margin"] == "-0.0625"
    assert (rows[4]["Share"], rows[4]["Share low"], rows[4]["Share high"]) == ("0.5", "0.25", "0.75")


def test_a_saved_plot_is_an_svg_with_its_labels(seen):
    texts = {text.text for text in ElementTree.fromstring(seen["svg"]).iter("{http://www.w3.org/2000/svg}text")}
    assert {"Strength", "Margin", ODD_NAMES[0]} <= texts


@pytest.mark.parametrize("task", ["predict", "evaluate", "calibrate", "robustness"])
def test_each_tasks_report_opens_cleanly_and_can_be_saved_from(task, tmp_path):
    config = f"""task = {{ type = "{task}" }}
        data = {{ type = "phantom", count = 24, size = 16 }}
        model = {{ type = "linear", slopes = [10], biases = [0], output = "score" }}
        decision = {{ healthy = ["normal"]{"" if task == "calibrate" else ", cuts = [2.3]"} }}
        {'perturbation = { type = "illumination" }' if task == "robustness" else ""}"""
    dom = browse(run(config, tmp_path))
    assert dom.count('class="save"') == len(re.findall('<figure class="(?:table|matrix|plot)', dom)) > 0

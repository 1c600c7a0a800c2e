"""Sorting, filtering, paging and saving, on a table and a plot whose contents are known."""

import csv
import json
from xml.etree import ElementTree

import pytest

ODD_NAMES = ["<img src=x onerror=alert(1)>.png", "</script><!--", "=SUM(A1)", 'a,"b"\nc', "眼底.png"]
ROWS = 50_000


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


@pytest.fixture(scope="module")
def report(runs):
    (runs.folder / "blocks.json").write_text(json.dumps({"title": "Title", "figures": {}, "blocks": blocks()}))
    return runs.make("blocks", 'task = { type = "blocks", report = "blocks.json" }') / "report.html"


def cells(page):
    return page.locator("tbody tr").evaluate_all("(rows) => rows.map((tr) => [...tr.cells].map((td) => td.innerText))")


def test_the_script_shows_a_page_as_the_static_html_does_and_names_stay_text(report, visit):
    page = visit(report)
    static = cells(page)
    page.get_by_role("button", name="Next").click()
    assert cells(page)[0][0] == "eye-40.png"
    page.get_by_role("button", name="Previous").click()
    assert cells(page) == static
    assert static[0][0] == ODD_NAMES[0]
    assert page.locator("img").count() == 0
    assert page.locator("*").count() < 1000, "a long table must not be laid out whole"


def test_a_table_of_a_few_sheets_is_printed_whole(runs, visit):
    table = {"block": "table", "columns": [{"title": "Row"}], "rows": [[f"row {i}"] for i in range(90)]}
    (runs.folder / "sheets.json").write_text(json.dumps({"title": "Title", "figures": {}, "blocks": [table]}))
    page = visit(runs.make("sheets", 'task = { type = "blocks", report = "sheets.json" }') / "report.html")
    page.evaluate("addEventListener('beforeprint', () => (printed = document.querySelector('tbody').rows.length))")
    page.pdf()
    assert page.evaluate("printed") == 90
    assert len(cells(page)) == 40


def test_sorting_and_filtering_reach_every_row(report, visit):
    page = visit(report)
    page.get_by_role("button", name="Margin").tap()
    page.get_by_role("button", name="Margin").press("Enter")
    assert cells(page)[0][0] == f"eye-{ROWS - 1}.png"
    page.get_by_role("searchbox").press_sequentially("BROKEN eye-4999")
    assert [row[0] for row in cells(page)] == [f"eye-4999{end}.png" for end in [*"97531", ""]]


def test_a_saved_table_reads_back_and_holds_no_formula(report, visit, saved_by):
    page = visit(report)
    with open(saved_by(page, page.get_by_role("button", name="CSV").click), encoding="utf-8-sig", newline="") as lines:
        rows = list(csv.DictReader(lines))
    assert len(rows) == ROWS
    assert [row["Image"] for row in rows[:5]] == [name.replace("=SUM", "'=SUM") for name in ODD_NAMES]
    assert rows[1]["Margin"] == "-0.0625"
    assert (rows[4]["Share"], rows[4]["Share low"], rows[4]["Share high"]) == ("0.5", "0.25", "0.75")


def test_a_saved_plot_is_an_svg_with_its_labels(report, visit, saved_by):
    page = visit(report)
    svg = ElementTree.parse(saved_by(page, page.get_by_role("button", name="SVG").click))
    assert {"Strength", "Margin", ODD_NAMES[0]} <= {text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")}

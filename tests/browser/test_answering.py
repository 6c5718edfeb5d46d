"""The report that answers, in Chromium and offline, against Python."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from scipy import stats

from evalues_core import analyse
from evalues_core.analysis.rules import Outline
from evalues_core.figures.base import to_json
from evalues_core.report import answering
from evalues_core.tables import match_ids, parse_ids
from tests.browser.harness import chart, choose, download, drag, go, point, press, settle, upload
from tests.samples import HOSTILE, PRINTED_IDS, csv, genes

BOX = (
    '<textarea id="own-list"></textarea><p id="own-claim"><p id="own-terms"><p id="own-note">'
    '<script id="table" type="application/json">'
)
ASK = """(lists) => lists.map((list) => {
  document.getElementById("own-list").value = list;
  evaluesAnswers.listed();
  return document.getElementById("own-claim").textContent;
})"""


@pytest.fixture
def reader(browser):
    """A page that is offline, asks for nothing and raises nothing."""
    with browser.new_context(offline=True) as context:
        page, faults = context.new_page(), []
        page.on(
            "request",
            lambda sent: sent.url.startswith(("file:", "about:")) or faults.append(sent.url),
        )
        page.on("pageerror", faults.append)
        yield page
        assert not faults


def opened(page, analysis, folder):
    analysis.report(path := folder / "report.html", with_table=True)
    page.goto(path.as_uri())
    chart(page, "volcano")


def compare(page, analysis, random, count):
    """The bounds of random sets, after checking the page's sentence for each against Python's."""
    table = to_json(answering.prepared(analysis, analysis.points(None))).replace("</", "<\\/")
    page.goto("about:blank")  # The scripts alone load far sooner than a whole report.
    page.set_content(f"{BOX}{table}</script><script>{answering.script()}</script>")
    lists = list(sets_of(analysis, random, count))
    sets = [match_ids(analysis.rows, ids)[0] for ids in lists]
    said = page.evaluate(ASK, ["\n".join(ids) for ids in lists])
    assert said == [analysis.finding(positions, "your list") for positions in sets]
    return {analysis.count(positions) for positions in sets}


def sets_of(analysis, random, count):
    ids = analysis.rows.ids.to_numpy()[analysis.evidence.ranking().order]
    yield list(ids)
    for _ in range(count):
        reach, start = (int(len(ids) ** random.random()) for _ in range(2))
        pool = ids[start * random.integers(2) :][: 2 * reach]
        yield list(pool[random.random(len(pool)) < random.random()]) or [ids[0]]


def listing(values, kind="p", **options):
    """Every seventh row repeats an ID."""
    ids = [f"G{i - (i % 7 == 6)}" for i in range(len(values))]
    frame = pd.DataFrame({"gene": ids, "value": values})
    settled = {"id_column": "gene", "rows": "separate", "complete": "total" not in options}
    return analyse(frame, column="value", kind=kind, **settled, **options)


@pytest.mark.parametrize("method", ["grid-harmonic", "u1", "simes", "hommel"])
def test_random_sets_get_pythons_bound(reader, method):
    random, seen = np.random.default_rng(7), set()
    for size, share, options in [
        (60, 0.5, {}),
        (900, 0.3, {"alpha": 0.2}),
        (900, 0.9, {"total": 20_000}),
        (6000, 0.4, {"alpha": 0.01}),
    ]:
        z = random.normal(size=size) + 4 * (random.random(size) < share)
        p, e = stats.norm.sf(z), np.exp(4 * z - 8)
        p[:2], e[:2] = (0, 1), (np.inf, 0)
        for values, kind in ((p, "p"), (stats.norm.sf(z.round(1)), "p"), (e, "e")):
            seen |= compare(reader, listing(values, kind, method=method, **options), random, 60)
    assert len(seen) > 80


@pytest.mark.parametrize("method", ["grid-harmonic", "u1", "simes", "hommel"])
def test_values_on_a_threshold_fall_on_pythons_side(reader, method):
    random = np.random.default_rng(8)
    for size in [1, 2, 3, 3, 4, 5, 6, 8, 10, 12, 20, 60]:
        slots, ell = random.integers(0, size + 2, size), sum(1 / np.arange(1, size + 1))
        values = np.minimum(0.05 * slots / size / (1 if method == "simes" else ell), 1)
        if method == "u1":
            values = random.choice([0, 10, 20, 20, 30, 40, 60, 1e300], size)
        compare(reader, listing(values, "e" if method == "u1" else "p", method=method), random, 25)
    compare(reader, listing(np.full(3, np.inf), "e", method=method), random, 5)
    for p in ([1, 1, 1], [0.05] * 4, [1e-320, 1e-300, 0.5]):
        compare(reader, listing(np.array(p, float), method=method), random, 5)


@pytest.mark.parametrize(
    "options",
    [{}, {"alpha": 0.2}, {"method": "u1"}, {"welch": True}, {"welch": True, "method": "u1"}],
    ids=str,
)
def test_raw_samples_get_pythons_bound(reader, options):
    random, names = np.random.default_rng(9), [f"{g}_{i}" for g in ("wt", "ko") for i in range(10)]
    values = random.normal(size=(500, 20))
    values[:200, 10:] += random.uniform(0, 4, (200, 1))
    frame = pd.DataFrame(values, pd.Index([f"G{i}" for i in range(500)], name="gene"), names)
    design = {"first": names[10:], "second": names[:10], "id_column": "gene"}
    how = {"welch": design} if "welch" in options else {"raw": True, "relabellings": 1000}
    analysis = analyse(frame, **options | how)
    assert analysis.method.name == "permutation" or options.keys() - {"alpha"}
    assert len(compare(reader, analysis, random, 150)) > 20


@pytest.mark.parametrize("method", ["grid-harmonic", "u1", "hommel"])
def test_signed_claims_get_pythons_bound(reader, method):
    table = genes(2000)
    table.loc[10:30, "log2FoldChange"] = 0
    analysis = analyse(table, signed=True, method=method)
    assert len(compare(reader, analysis, np.random.default_rng(3), 80)) > 10


def test_a_reader_pastes_and_drags(reader, tmp_path):
    analysis = analyse(genes(3000))
    opened(reader, analysis, tmp_path)
    answer, wanted = reader.get_by_role("status"), [*HOSTILE, "G7", "G2000"]
    reader.get_by_label("Your own list").fill(repr([*wanted, "<i>absent</i>"]))
    expect(answer).to_contain_text(f"At least {analysis.bound(ids=wanted)} of the 7 genes in your")
    expect(answer).to_contain_text("Grid-harmonic, 95% confidence, valid under any dependence.")
    expect(answer).to_contain_text("1 of the 8 IDs, which are left out: <i>absent</i>.")

    reader.evaluate(
        """document.querySelector("[data-name=volcano]").firstChild
        .on("plotly_selected", (selected) => { window.box = selected?.range ?? window.box })"""
    )
    drag(reader, point(reader, 1, 2, name="volcano"), point(reader, 6.5, 80, name="volcano"))
    expect(answer).to_contain_text("your selection")
    (left, right), (bottom, top) = reader.evaluate("[box.x, box.y]")
    outlines = [{"x": [left, right, right, left], "y": [bottom, bottom, top, top]}]
    random = np.random.default_rng(1)
    outlines += [
        {"x": random.uniform(-1, 3, 7).tolist(), "y": random.uniform(0, 12, 7).tolist()}
        for _ in range(20)
    ]
    for number, outline in enumerate(outlines):
        if number:
            reader.evaluate("(outline) => evaluesAnswers.selected({ outline })", outline)
        positions = Outline(effect="log2FoldChange", **outline).positions(analysis)
        expect(reader.locator("#own-claim")).to_have_text(
            analysis.finding(positions, "your selection")
        )

    for pasted in [
        *PRINTED_IDS,
        'c("A", "B 1",\n"C")',
        "5'-NT\r\n3'-UTR\n[Fe]\nheat shock",
        "[7157, 672]",
        "A B  A",
        'A; "B",C\tD',
        " ",
    ]:
        assert reader.evaluate("evaluesAnswers.parse", pasted) == parse_ids(pasted)
    reader.locator("#own-list").fill(repr(pd.Series(range(100))))
    expect(reader.locator("#own-claim")).to_contain_text("cut short")


def test_a_reader_pastes_names_from_the_annotation(reader, tmp_path):
    table = pd.DataFrame({"gene": list("abcdef"), "p": [1e-9, 1e-8, 0.6, 0.7, 0.8, 0.9]})
    names = pd.DataFrame({"gene": list("abcdef"), "symbol": list("UVWXYZ")})
    analyse(table, annotation=names, complete=True).report(tmp_path / "r.html", with_table=True)
    reader.goto((tmp_path / "r.html").as_uri())
    reader.locator("#own-list").fill("U V Z")
    expect(reader.locator("#own-claim")).to_contain_text("At least 2 of the 3")


def test_a_phone_never_scrolls_sideways_and_names_stay_apart(reader, tmp_path):
    (gmt := tmp_path / "long.gmt").write_text(f"{'LONG_' * 40}\t\tG5\tG6\nlost\t\t{'W' * 90}\n")
    frame = genes().rename(columns={"gene": "g" * 80})
    analysis = analyse(frame, id_column="g" * 80, sets=gmt, top=30, title="T" * 90)
    for width in (1100, 390):
        reader.set_viewport_size({"width": width, "height": 800})
        opened(reader, analysis, tmp_path)
        chart(reader, "gene-sets")
        reader.get_by_label("Your own list").fill("W" * 200)
        expect(reader.get_by_role("status")).to_contain_text("WWW")
        assert reader.evaluate("document.documentElement.scrollWidth") == width
        names = [
            n.bounding_box() for n in chart(reader, "volcano").locator(".annotation-text").all()
        ]
        assert len(names) > 3
        for one, other in combinations(names, 2):
            assert any(
                one[at] + one[size] <= other[at] or other[at] + other[size] <= one[at]
                for at, size in (("x", "width"), ("y", "height"))
            )


def test_the_share_menu_gives_figures_and_the_table_only_when_asked(visit):
    page = visit("/data")
    upload(page, "genes.csv", csv(genes()))
    go(page, "Sets")
    press(page, "Share")
    assert download(page, "Download the figure").startswith(b"%PDF")
    settle(page)
    choose(page, "Format", "SVG")
    assert b"of the 100 genes in this set" in download(page, "Download the figure")
    settle(page)
    assert b"G399" not in download(page, "Download the report").partition(b"<body>")[2]
    settle(page)
    press(page, "Include the table, so that readers can try their own lists")
    assert b'"G399"' in download(page, "Download the report")


def test_a_zoom_on_the_page_reaches_the_figure_and_can_be_undone(visit):
    page = visit("/data")
    upload(page, "genes.csv", csv(genes()))
    volcano = chart(page, "volcano")
    volcano.hover()
    volcano.locator("[data-val=zoom]").click()
    drag(page, point(page, 0.5, 1, name="volcano"), point(page, 3, 30, name="volcano"))
    settle(page)
    expect(volcano).to_contain_text("shown of")
    press(page, "Share")
    choose(page, "Format", "SVG")
    assert b"shown of" in download(page, "Download the figure")
    page.keyboard.press("Escape")
    volcano.hover()
    volcano.get_by_role("button", name="Reset the zoom").click()
    settle(page)
    expect(volcano).not_to_contain_text("shown of")

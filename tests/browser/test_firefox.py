"""The main path in an ordinary Firefox."""

import os

import pytest

from evalues_core import closed_test
from evalues_core.simulation.model import Simulation
from tests.browser import firefox, harness
from tests.browser.firefox import ENTER, LEFT, until
from tests.samples import csv, genes

CHART = ".ev-chart[data-name=discovery-matrices][data-drawn]"


@pytest.fixture
def page(tmp_path):
    if firefox.PATH is None:
        reason = "This needs Firefox on PATH, or its path in FIREFOX."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    with harness.serve() as server, firefox.launch(tmp_path) as page:
        page.goto(server.url)
        yield page
        assert not page.errors
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


def heatmaps(page):
    """For each panel that has any, the outlines of its coloured bands."""
    return page.evaluate(
        f"""[...document.querySelectorAll('{CHART} .cartesianlayer .subplot')]
              .map(panel => [...panel.querySelectorAll('.js-fill')]
                .filter(band => band.getBoundingClientRect().width > 0)
                .map(band => band.getAttribute('d')).join(''))
              .filter(Boolean).join(';')"""
    ).split(";")


def test_the_main_path(page, tmp_path):
    page.find(".ev-finding", "At least 40 of the 200 hypotheses")
    page.find(CHART)
    before = heatmaps(page)
    assert len(before) == 5
    page.type("[aria-label='Mean of the signals'][type=range]", LEFT)
    bound = Simulation(mean=-3.1).evidence().test().bound()
    page.find(".ev-finding", f"At least {bound} of the 200 hypotheses")
    until(lambda: len(set(heatmaps(page)) - set(before)) == 5, "all five heatmaps to change")

    table = genes()
    test = closed_test(p=table.pvalue)
    (file := tmp_path / "genes.csv").write_bytes(csv(table))
    page.click("a", "Your data")
    page.upload(file)
    page.find(".ev-finding", f"At least {test.bound()} of the 400 genes")

    page.click("a", "Sets")
    page.type("input[aria-label='Name for this set']", "Shortlist" + ENTER)
    page.click("button", "Keep this set")
    page.find(".ev-table", "Shortlist")
    kept = "[...document.querySelectorAll('.ev-table')].map(table => table.textContent).join()"
    before = page.evaluate(kept)

    page.reload()
    page.find(".ev-terms", "genes.csv")
    page.find(".ev-table", "Shortlist")
    assert page.evaluate(kept) == before

    page.click("button", "Share")
    page.click("button", "Download the report")
    report = tmp_path / "report.html"
    until(lambda: report.exists() and b"</html>" in report.read_bytes()[-20:], "the whole report")
    assert all(words in report.read_bytes() for words in (b"genes.csv", b"Shortlist"))

import json

from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.harness import (
    chart,
    download,
    drag,
    enter,
    finding,
    go,
    point,
    press,
    settle,
    upload,
)
from tests.browser.test_data import with_genes
from tests.browser.test_home import ranges, tip
from tests.samples import GMT, HOSTILE, csv, genes


def link_path(page):
    press(page, "Share")
    expect(page.get_by_text("This address works on this computer only.")).to_be_visible()
    address = page.get_by_label("Link", exact=True).input_value()
    page.keyboard.press("Escape")
    return address.split(":")[2].lstrip("0123456789")


def shown(page):
    return page.locator(".ev-finding, .ev-table").all_inner_texts()


def test_links_restore_a_simulation_and_an_example_on_a_cold_server(visit):
    home = visit()
    enter(home, "Signals", 120)
    for name in ("Betting", "Same scale for all (p = 1/e)"):
        press(home, name)
    drag(home, point(home, 20, 40), point(home, 50, 70))
    settle(home)
    enter(home, "Selected row r", 55)
    sets = visit("/sets")
    press(sets, "Thresholds")
    press(sets, "Keep this set")
    with harness.serve() as cold:
        assert shown(visit(cold.url + link_path(sets))) == shown(sets)
        again = visit(cold.url + link_path(home))
        assert (shown(again), ranges(again)) == (shown(home), ranges(home))
        enter(again, "Signals", 50)
        assert "?" not in again.url
        again.close()


def test_a_damaged_link_shows_only_what_is_wrong(visit):
    page = visit(link_path(visit())[:-9])
    expect(page.get_by_role("alert")).to_contain_text("part of it was cut off")
    expect(page.locator(".ev-chart, .ev-finding")).to_have_count(0)
    press(page, "Open this page without the link")
    chart(page)


def test_save_and_reopen_and_the_report_offline(visit, browser, tmp_path):
    page = with_genes(visit)
    go(page, "Sets")
    press(page, "Keep this set")
    press(page, "Gene sets")
    upload(page, "sets.gmt", GMT)
    press(page, "U₃")
    press(page, "Share")
    expect(page.get_by_text("Your own data gets no link.")).to_be_visible()
    page.get_by_label("Your notes").fill(HOSTILE[4])  # Left for the click to commit.
    (report := tmp_path / "report.html").write_bytes(download(page, "Download the report"))
    settle(page)
    archive = download(page, "Save the analysis")
    assert download(page, "Curves as CSV").count(b"\n") == 401
    assert b'"r","j","Grid-harmonic p-value' in download(page, "Visible cells as CSV")

    other = visit("/samples")
    upload(other, "analysis.evalues", archive)
    expect(finding(other)).to_contain_text("of the 400 genes")
    expect(other.get_by_label("Tests run in all", exact=True).last).to_have_value("")
    upload(other, "cut.evalues", archive[:-30])
    expect(other.get_by_role("alert")).to_contain_text("cut off")
    go(other, "Sets")
    assert shown(other) == shown(page)

    with browser.new_context(offline=True) as context:
        reader, faults = context.new_page(), []
        reader.on(
            "request", lambda request: request.url.startswith("file:") or faults.append(request)
        )
        reader.on("pageerror", faults.append)
        reader.goto(report.as_uri())
        expect(reader.locator(".notes")).to_have_text(HOSTILE[4])
        expect(reader.get_by_role("cell", name=HOSTILE[0], exact=True)).to_be_visible()
        reader.mouse.move(*point(reader, 10, 30))
        expect(tip(reader)).to_contain_text("are true discoveries: extremely significant (p = ")
        drag(reader, point(reader, 10, 30), point(reader, 50, 70))
        reader.wait_for_function(
            "document.querySelector('[data-name=discovery-matrices]')"
            ".firstChild._fullLayout.xaxis5.range[1] < 52"
        )
        assert len(set(ranges(reader))) == 2
        chart(reader, "gene-sets")
        assert not faults


def test_two_visitors_never_see_each_others_data(visit):
    first, second = with_genes(visit), visit("/data")
    go(first, "Sets")
    first.get_by_label("Name for this set").fill("confidential")
    press(first, "Keep this set")
    expect(second.get_by_text("genes.csv")).to_have_count(0)
    upload(second, "genes.csv", csv(genes(300, seed=9)))
    expect(finding(second)).to_contain_text("of the 300 genes")
    go(second, "Sets")
    expect(second.get_by_text("confidential")).to_have_count(0)
    go(first, "Your data")
    expect(finding(first)).to_contain_text("of the 400 genes")


def test_version_1_links_show_what_they_showed(visit):
    fixture = harness.ROOT / "tests" / "sharing" / "fixtures" / "version-1-links.json"
    for path, sentence in json.loads(fixture.read_text(encoding="utf-8")).items():
        page = visit(path)
        if path.startswith(("/data", "/sets")):  # Their rows are called genes.
            sentence = sentence.replace(" hypotheses ", " genes ").replace(" in ", " genes in ")
        expect(finding(page)).to_have_text(sentence)
        page.close()


def test_escape_keeps_the_notes(visit):
    page = visit()
    press(page, "Share")
    page.get_by_label("Your notes").fill("Half a thought")
    page.keyboard.press("Escape")
    settle(page)
    press(page, "Share")
    expect(page.get_by_label("Your notes")).to_have_value("Half a thought")

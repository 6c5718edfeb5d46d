"""Long work shows its progress, stops when told to, and loses nothing when it is interrupted."""

import sys

import pytest
from playwright.sync_api import expect

from evalues_core.sharing.saved import load
from tests.browser import harness
from tests.browser.harness import chart, download, enter, finding, go, press, settle, upload
from tests.browser.test_data import TABLE
from tests.samples import csv, genes


@pytest.fixture(scope="module")
def gated_server(browser, tmp_path_factory):
    gates = tmp_path_factory.mktemp("gates")
    command = (sys.executable, "-m", "tests.browser.gated", gates, "app", "--no-browser", "--port")
    with harness.serve(command) as server:
        yield server, gates
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def gates(gated_server):
    yield gated_server[1]
    for gate in gated_server[1].iterdir():
        gate.unlink()


@pytest.fixture
def page(visit, gated_server):
    page = visit(f"{gated_server[0].url}/data")
    upload(page, "genes.csv", csv(TABLE))
    expect(finding(page)).to_contain_text("of the 400 genes")
    settle(page)
    return page


def give(page, name="other.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": csv(genes(300, seed=9))}
    page.locator("input[type=file]").first.set_input_files(file)


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def bar(page, words):
    found = page.get_by_test_id("stProgress").filter(has_text=words)
    expect(found).to_be_in_viewport()
    return found


@pytest.mark.parametrize("interrupt", [lambda p: click(p, "Sets", "link"), lambda p: p.reload()])
def test_a_file_is_still_opened_after_its_reading_was_interrupted(page, gates, interrupt):
    (gates / "reading").touch()
    give(page)
    bar(page, "other.csv")
    interrupt(page)
    page.wait_for_timeout(1000)
    bar(page, "other.csv")
    (gates / "reading").unlink()
    expect(page.locator(".ev-terms").first).to_contain_text("other.csv")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_file_that_never_arrived_is_named(page):
    page.route("**/upload_file/**", lambda route: None)
    give(page)
    click(page, "Sets", "link")
    expect(page.get_by_role("alert")).to_contain_text("'other.csv' was not opened")


def test_old_numbers_fade_while_a_file_is_sent_and_a_failure_is_named(page):
    requests = []
    page.route("**/upload_file/**", lambda route: requests.append(route))
    give(page)
    old = page.get_by_test_id("stElementContainer").filter(has=finding(page)).first
    expect(old).to_have_css("opacity", "0.25")
    requests[0].abort()
    expect(page.get_by_text("'other.csv' was not opened")).to_be_in_viewport()
    expect(old).to_have_css("opacity", "1")


@pytest.mark.parametrize("reconnect", [True, False])
def test_controls_keep_their_settings_if_the_browser_missed_their_first_drawing(
    page, gates, reconnect
):
    """Replies are lost in a cut, and Streamlit drops the unsent ones when a newer run starts."""
    lines, deaf = [], []

    def relay(line):
        lines.extend([line, server := line.connect_to_server()])
        server.on_message(lambda reply: deaf or line.send(reply))

    page.route_web_socket("**/_stcore/stream", relay)
    page.reload()
    chart(page)
    enter(page, "Tests run in all", 900)
    headline = page.locator(".st-key-headline").locator(".ev-finding, .ev-terms")
    said = headline.all_inner_texts()
    assert "95%" in said[1]
    upload(page, "other.csv", csv(genes(300, seed=9)))
    (gates / "reading").touch()
    click(page, "genes.csv", "radio")
    bar(page, "genes.csv")
    deaf.append(True)
    (gates / "reading").unlink()
    page.wait_for_timeout(2000)
    deaf.clear()
    if reconnect:
        for line in lines[:2]:
            line.close()
    else:
        page.evaluate("evaluesTab.hello()")
    expect(finding(page)).to_contain_text("of the 900 genes")
    settle(page)
    press(page, "Share")
    expect(page.get_by_label("Tests run in all", exact=True)).to_have_value("900")
    assert headline.all_inner_texts() == said


def test_a_stopped_reading_leaves_the_earlier_table_and_does_not_start_again(page, gates):
    (gates / "reading").touch()
    give(page)
    bar(page, "other.csv")
    click(page, "Stop")
    expect(page.get_by_role("alert")).to_contain_text("You stopped the reading")
    (gates / "reading").unlink()
    press(page, "Share")
    expect(finding(page)).to_contain_text("of the 400 genes")


def test_a_file_that_is_removed_or_replaced_is_named(page, gates):
    (gates / "reading").touch()
    give(page, "first.csv")
    bar(page, "first.csv")
    page.get_by_role("button", name="Remove first.csv").click()
    expect(page.get_by_role("alert")).to_contain_text("'first.csv' was not opened")
    (gates / "reading").unlink()  # The earlier table is read again.
    settle(page)
    (gates / "reading").touch()
    give(page, "second.csv")
    bar(page, "second.csv")
    give(page, "third.csv")
    bar(page, "third.csv")
    (gates / "reading").unlink()
    expect(page.locator(".ev-terms").first).to_contain_text("third.csv")
    expect(page.get_by_role("alert")).to_contain_text("'second.csv' was not opened")


def test_old_numbers_fade_and_an_old_message_goes_while_new_work_runs(page, gates):
    upload(page, "broken.csv.gz", b"\x1f\x8b")
    expect(page.get_by_role("alert")).to_be_visible()
    for gate in ("reading", "computing"):
        (gates / gate).touch()
    give(page)
    old = page.get_by_test_id("stElementContainer").filter(has=finding(page)).first
    expect(old).to_have_css("opacity", "0.25")
    (gates / "reading").unlink()
    bar(page, "Computing Grid-harmonic")
    expect(old).to_have_css("opacity", "1")
    expect(page.get_by_role("alert")).to_be_hidden()


def test_stopped_heatmaps_stay_stopped_and_keep_no_download_waiting(page, gates):
    (gates / "computing").touch()
    give(page)
    bar(page, "Computing Grid-harmonic")
    click(page, "Share")
    assert load(download(page, "Save the analysis")).file.name == "other.csv"
    bar(page, "Computing Grid-harmonic")
    click(page, "Stop")
    expect(page.get_by_text("Stopped, so")).to_be_in_viewport()
    press(page, "Histogram of the p-values")
    chart(page, "histogram")
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    expect(chart(page)).to_contain_text("not ready")
    click(page, "Continue")
    bar(page, "Computing Grid-harmonic")
    (gates / "computing").unlink()
    expect(chart(page)).not_to_contain_text("not ready")


def test_one_stop_ends_everything_and_outlasts_a_note_and_another_page(page, gates):
    for gate in ("computing", "writing"):
        (gates / gate).touch()
    give(page)
    bar(page, "Computing Grid-harmonic")
    click(page, "Share")
    click(page, "Visible cells as CSV")
    bar(page, "Preparing matrix.csv")
    click(page, "Stop")
    stopped = page.get_by_text("Stopped, so")
    expect(stopped).to_be_visible()
    press(page, "Share")
    page.get_by_label("Your notes").fill("a note")
    page.mouse.click(450, 90)
    settle(page)
    expect(stopped).to_be_visible()
    click(page, "Simulate", "link")
    expect(stopped).to_be_hidden()
    bar(page, "")
    go(page, "Your data")
    expect(stopped).to_be_visible()
    enter(page, "Tests run in all", 900, settled=False)
    bar(page, "Computing Grid-harmonic")


def test_a_download_that_a_reload_ended_is_named(page, gates):
    press(page, "Share")
    download(page, "Download the report")
    (gates / "writing").touch()
    click(page, "Curves as CSV")
    bar(page, "Preparing curves.csv")
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("ended the download of 'curves.csv'.")


def test_each_tables_download_arrives_unless_it_is_stopped(page, gates):
    upload(page, "other.csv", csv(genes(300, seed=9)))
    press(page, "Each hypothesis: adjusted values, BH, BY and e-BH")
    saved = []
    page.on("download", lambda started: saved.append(started))
    (gates / "writing").touch()
    click(page, "All of them as CSV")
    bar(page, "Preparing hypotheses.csv")
    click(page, "Stop")
    settle(page)
    click(page, "All of them as CSV")
    bar(page, "Preparing hypotheses.csv")
    click(page, "genes.csv", "radio")
    expect(finding(page)).to_contain_text("of the 400 genes")
    click(page, "All of them as CSV")
    bar(page, "and then 1 more")
    (gates / "writing").unlink()
    while len(saved) < 2:
        page.wait_for_event("download")
    settle(page)
    assert [len(file.path().read_bytes().splitlines()) for file in saved] == [301, 401]


def test_a_download_does_not_wait_to_be_compressed(page):
    press(page, "Share")
    with page.expect_download() as started:
        click(page, "Download the report")
    reply = page.request.get(started.value.url, headers={"Accept-Encoding": "gzip"})
    assert (reply.ok, reply.headers.get("content-encoding")) == (True, None)


def test_a_note_that_is_being_typed_outlasts_the_end_of_long_work(page, gates):
    (gates / "computing").touch()
    give(page)
    bar(page, "Computing Grid-harmonic")
    click(page, "Share")
    page.get_by_label("Title of the report").fill("t" * 199)
    page.keyboard.type("uvw", delay=300)
    page.get_by_label("Your notes").click()
    page.keyboard.type("half a")
    (gates / "computing").unlink()
    expect(chart(page)).not_to_contain_text("not ready")
    settle(page)
    page.keyboard.type(" sentence")
    view = load(download(page, "Save the analysis")).view
    assert (view.title, view.notes) == ("t" * 199 + "u", "half a sentence")


def test_the_reason_for_a_refusal_outlasts_the_end_of_long_work(page, gates):
    go(page, "Simulate")
    (gates / "computing").touch()
    enter(page, "Hypotheses K", 100_000, settled=False)
    bar(page, "Computing Grid-harmonic")
    enter(page, "Signals", 100_001, settled=False)
    expect(page.get_by_role("alert")).to_contain_text("That change was not made")
    (gates / "computing").unlink()
    settle(page)
    expect(page.get_by_role("alert")).to_be_visible()

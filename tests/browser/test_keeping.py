"""Work survives what happens to a tab, or the page says that it has not."""

import os
import signal
import time

import psutil
from playwright.sync_api import expect

from tests.browser import harness
from tests.browser.harness import chart, download, enter, finding, go, press, settle, upload
from tests.browser.test_data import TABLE, with_genes
from tests.browser.test_sharing import link_path
from tests.samples import GMT, csv, genes


def kept(page):
    return page.get_by_text("Rule: ")


def test_a_reload_keeps_the_table_its_sets_and_the_simulation(visit):
    page = with_genes(visit)
    enter(page, "Tests run in all", 900)
    go(page, "Sets")
    press(page, "Keep this set")
    page.reload()
    expect(kept(page)).to_have_count(1)
    go(page, "Simulate")
    enter(page, "Hypotheses K", 300)
    page.reload()
    expect(finding(page)).to_contain_text("of the 300 hypotheses")
    go(page, "Your data")
    expect(finding(page)).to_contain_text("of the 900 genes")
    assert "?" not in page.url
    expect(visit(page.url).get_by_text("genes.csv")).to_have_count(0)


def test_going_back_to_a_link_loses_nothing(visit):
    page = visit(link_path(visit("/data")))
    upload(page, "genes.csv", csv(TABLE))
    go(page, "Sets")
    press(page, "Keep this set")
    for _ in range(2):
        page.go_back()
        settle(page)
    expect(finding(page)).to_contain_text("of the 400 genes")
    go(page, "Sets")
    expect(kept(page)).to_have_count(1)


def test_a_link_is_applied_again_when_it_is_opened_again_but_not_by_back(visit, server):
    link = link_path(visit())
    page = visit(link)
    enter(page, "Hypotheses K", 777)
    page.reload()
    expect(finding(page)).to_contain_text("of the 777")
    page.go_back()
    settle(page)
    expect(finding(page)).to_contain_text("of the 777")
    page.goto(server.url + link)
    chart(page)
    settle(page)
    expect(finding(page)).to_contain_text("of the 200")


def test_a_session_that_expired_during_a_cut_is_resumed(visit, browser):
    environment = os.environ | {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with harness.serve(env=environment) as server, browser.new_context() as context:
        page, lines, cut = context.new_page(), [], []
        page.route_web_socket(
            "**/_stcore/stream",
            lambda line: line.close() if cut else lines.extend([line, line.connect_to_server()]),
        )
        page.goto(f"{server.url}/data")
        chart(page)
        upload(page, "genes.csv", csv(TABLE))
        expect(finding(page)).to_contain_text("of the 400 genes")
        press(page, "Share")
        page.get_by_label("Your notes").fill("half a sentence")
        cut.append(True)
        for line in lines:
            line.close()
        page.wait_for_timeout(3000)
        cut.clear()
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED"
        )
        settle(page)
        expect(page.get_by_label("Your notes")).to_have_value("half a sentence")
        expect(page.get_by_label("Your notes")).to_be_focused()
        page.mouse.click(450, 700)
        settle(page)
        enter(page, "Tests run in all", 900)
        expect(finding(page)).to_contain_text("of the 900 genes")
        press(page, "Share")
        report = download(page, "Download the report")
        assert b"Hypotheses, K</td><td>900" in report
        assert b"half a sentence" in report


def test_after_a_restart_the_page_says_what_is_gone_and_takes_an_upload(visit):
    port = harness.free_port()
    with harness.serve(port=port) as server:
        page = visit(f"{server.url}/data")
        upload(page, "genes.csv", csv(TABLE))
        expect(finding(page)).to_contain_text("of the 400 genes")
        settle(page)
    with harness.serve(port=port):
        expect(page.get_by_role("alert")).to_contain_text(
            "Your work on 'genes.csv' is gone", timeout=harness.PATIENCE
        )
        expect(finding(page)).to_have_text("No table is open")
        go(page, "Simulate")
        page.reload()
        chart(page)
        settle(page)
        go(page, "Your data")
        expect(finding(page)).to_have_text("No table is open")
        upload(page, "genes.csv", csv(TABLE))
        expect(finding(page)).to_contain_text("of the 400 genes")
        page.close()


def test_text_that_was_only_typed_survives_another_page_and_a_reload(visit):
    page = with_genes(visit)
    press(page, "Or paste values")
    page.get_by_label("A column of values, or a table").fill("0.01")
    go(page, "Sets")
    go(page, "Your data")
    expect(page.get_by_label("A column of values, or a table")).to_have_value("0.01")
    press(page, "Share")
    page.get_by_label("Your notes").fill("half a sentence")
    page.reload()
    chart(page)
    press(page, "Share")
    expect(page.get_by_label("Your notes")).to_have_value("half a sentence")
    page.get_by_label("Your notes").blur()
    settle(page)
    page.get_by_label("Your notes").fill("")
    page.reload()
    chart(page)
    press(page, "Share")
    expect(page.get_by_label("Your notes")).to_have_value("")
    page.mouse.click(450, 90)
    settle(page)
    press(page, "Or paste values")
    expect(page.get_by_label("A column of values, or a table")).to_have_value("0.01")
    go(page, "Sets")
    page.get_by_label("Name for this set").fill("half a name")
    page.reload()
    expect(page.get_by_label("Name for this set")).to_have_value("half a name")


def test_text_that_was_only_typed_survives_back_and_stays_with_its_table(visit):
    page = with_genes(visit)
    upload(page, "other.csv", csv(genes(300, seed=9)))
    go(page, "Sets")
    press(page, "List of IDs")
    box = page.get_by_label("IDs, one a line")
    box.fill("G1\nG2")
    page.go_back()
    settle(page)
    press(page, "genes.csv")
    page.go_forward()
    settle(page)
    press(page, "List of IDs")
    expect(box).to_have_value("")
    press(page, "other.csv")
    expect(box).to_have_value("G1\nG2")
    box.blur()
    page.get_by_label("Name for this set").fill("two")
    press(page, "Keep this set")
    expect(kept(page)).to_contain_text("2 ")
    expect(page.get_by_label("Name for this set")).to_have_value("")


def test_impatient_hands_keep_and_remove_the_right_sets(visit):
    page = with_genes(visit)
    go(page, "Sets")
    press(page, "Thresholds")
    for number, value in enumerate(["0.01", "0.02", "0.03", "0.04"], start=1):
        page.get_by_label("Value 1", exact=True).fill(value)
        page.get_by_role("button", name="Keep this set").dblclick()
        expect(page.get_by_role("status").filter(has_text="Kept")).to_contain_text(value)
        expect(kept(page)).to_have_count(number)
        expect(kept(page).last).to_contain_text(f"padj < {value} ")
    page.get_by_role("button", name="Remove", exact=True).first.dblclick(delay=120)
    settle(page)
    expect(kept(page)).to_have_count(3)
    press(page, "Undo")
    expect(kept(page).first).to_contain_text("padj < 0.01 ")


def test_a_new_table_starts_with_no_sets_until_they_are_copied(visit):
    page = with_genes(visit)
    go(page, "Sets")
    press(page, "Keep this set")
    press(page, "Gene sets")
    upload(page, "sets.gmt", GMT)
    go(page, "Your data")
    upload(page, "other.csv", csv(genes(300, seed=9)))
    press(page, "Share")
    report = download(page, "Download the report")
    assert b"sets.gmt" not in report
    assert b"Named sets" not in report
    page.keyboard.press("Escape")
    press(page, "Copy settings, or close")
    harness.choose(page, "Copy settings and sets from", "genes.csv")
    go(page, "Sets")
    expect(kept(page)).to_have_count(1)
    press(page, "Gene sets")
    press(page, "Remove the file")
    expect(page.get_by_text("sets.gmt: 2 sets")).to_have_count(0)


def test_every_closed_table_can_be_reopened_with_its_sets(visit):
    page = with_genes(visit)
    go(page, "Sets")
    press(page, "Keep this set")
    go(page, "Your data")
    upload(page, "other.csv", csv(genes(300, seed=9)))
    press(page, "Copy settings, or close")
    for _ in range(2):
        press(page, "Close this table")
    press(page, "Reopen genes.csv")
    press(page, "Discard it")
    expect(page.get_by_text("other.csv")).to_have_count(0)
    go(page, "Sets")
    expect(kept(page)).to_have_count(1)


def test_ctrl_c_ends_the_server_without_waiting_for_its_visitors(visit):
    with harness.serve() as server:
        page = visit(server.url)
        chart(page)
        os.kill(server.pid, signal.SIGINT)
        assert psutil.Process(server.pid).wait(60) == -signal.SIGINT
        page.close()


def test_an_uploads_error_is_in_sight_however_far_the_page_is_scrolled(visit):
    page = with_genes(visit)
    page.get_by_text("Preview of the table").scroll_into_view_if_needed()
    upload(page, "broken.csv.gz", b"\x1f\x8b\x08 not really")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)


def test_an_upload_stays_off_the_disk_and_is_freed_after_its_lifetime(visit, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("server")
    environment = os.environ | {"EVALUES_KEEP_HOURS": "0.0003", "TMPDIR": str(tmp_path)}
    with harness.serve(env=environment) as server:
        page, process = visit(f"{server.url}/data"), psutil.Process(server.pid)
        # Libraries and compiled code stay in memory, so a small table loads them first.
        small = {"name": "small.csv", "mimeType": "text/csv", "buffer": csv(genes(19_000))}
        page.locator("input[type=file]").first.set_input_files(small)
        chart(page)
        before, folder = process.memory_info().rss, tmp_path.stat().st_mtime_ns
        written = process.io_counters().write_chars if hasattr(process, "io_counters") else None
        data = csv(genes(20_000).drop(columns="padj").assign(filler="x" * 2000))
        (path := tmp_path_factory.mktemp("mine") / "large.csv").write_bytes(data)
        page.locator("input[type=file]").first.set_input_files(path)
        expect(finding(page)).to_contain_text("of the 20,000 genes")
        held = process.memory_info().rss - before
        assert held > len(data)
        assert tmp_path.stat().st_mtime_ns == folder
        assert written is None or process.io_counters().write_chars - written < len(data) / 2
        page.close()
        for _ in range(120):
            if process.memory_info().rss - before < held / 2:
                break
            time.sleep(0.5)
        assert process.memory_info().rss - before < held / 2

import pytest
from playwright.sync_api import expect

from tests.browser import harness

# The main control, what is typed or pressed in it, and the finding before and after.
MOVES = {
    1: ("Observation x", "Home", "reject the null", "p = 1, or e = 0"),
    2: ("Observation x", "End", "substantial evidence", "e = 403 is decisive"),
    3: ("Starting p-value", "End", "p = 0.0632", "comes back as p = 1: 2 times"),
    4: ("Level α", "Home", "± 1.96", "± 3.29"),
    5: ("e-value E", 0, "product, 540,000", "product, 0,"),
    6: ("e-value C", 0, "e = 21.6", "e = 14.4"),
    7: ("Level α", "Home", "30 and grid-harmonic 40", "3 and grid-harmonic 3"),
    8: ("Dependence", "End", "No method errs", "fails for Simes"),
    9: ("Looks so far", "Home", "In 50 looks", "In 1 look,"),
}
DRAWN = "host => JSON.stringify([host.firstChild.data, host.firstChild.layout.shapes])"


def finding(page):
    return page.locator(".ev-finding")


def shared(page):
    page.get_by_role("button", name="Share").click()
    box = page.get_by_label("Link", exact=True)
    expect(box).not_to_be_empty()
    return box.input_value()


@pytest.mark.parametrize("number", MOVES)
def test_a_lesson_fits_follows_its_control_and_is_shared(visit, number):
    label, move, before, after = MOVES[number]
    page = visit(f"/lesson-{number}")
    expect(finding(page)).to_contain_text(before)
    picture = page.locator(".ev-chart[data-drawn]").first
    control = page.get_by_role("slider" if isinstance(move, str) else "spinbutton", name=label)
    for part in (picture, finding(page), control):
        box = part.bounding_box()
        assert box["y"] + box["height"] <= 768
    drawn = picture.evaluate(DRAWN)
    if isinstance(move, str):
        control.press(move)
    else:
        harness.enter(page, label, move)
    expect(finding(page)).to_contain_text(after)
    harness.settle(page)
    assert picture.evaluate(DRAWN) != drawn

    expect(page.locator(".ev-answer")).to_be_hidden()
    page.get_by_text("Answer", exact=True).click()
    expect(page.locator(".ev-answer")).to_be_in_viewport(ratio=1)

    phone = visit(shared(page), viewport={"width": 390, "height": 800})
    expect(finding(phone)).to_contain_text(after)
    assert phone.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_next_and_previous(visit):
    page = visit("/lesson-1")
    for link, title in (("Next", "2. Two scales"), ("Previous", "1. Cournot")):
        page.get_by_role("link", name=link).click()
        expect(page.locator(".ev-title")).to_contain_text(title)
    assert page.url.endswith("/lesson-1")


@pytest.mark.parametrize(("number", "kept"), [(5, "60"), (6, "900")])
def test_bad_entries_keep_the_old_value(visit, number, kept):
    page = visit(f"/lesson-{number}")
    for typed in ("", "1e300", "-1"):
        harness.enter(page, "e-value A", typed)
        expect(page.get_by_role("alert")).to_contain_text("A was not changed")
        expect(page.get_by_label("e-value A", exact=True)).to_have_value(kept)
    harness.enter(page, "e-value A", "1e12")
    expect(page.get_by_role("alert")).to_have_count(0)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_a_clicked_cell_shows_its_arithmetic_and_is_shared(visit):
    page = visit("/lesson-6")
    page.mouse.click(*harness.point(page, 1, 2, name="small-matrix"))
    arithmetic = "(250 + 45 + 38 + 2 + 1 + 0.2) / 6"
    expect(page.get_by_text(arithmetic)).to_be_visible()
    expect(visit(shared(page)).get_by_text(arithmetic)).to_be_visible()


def test_the_colour_blind_palette_holds_for_the_next_lesson_and_its_link(visit):
    page = visit("/lesson-4")
    harness.press(page, "Colour-blind palette")
    for _ in range(2):
        page.get_by_role("link", name="Next").click()
        harness.settle(page)
    reopened = harness.chart(visit(shared(page)), "small-matrix")
    expect(reopened.locator('path[style*="rgb(91, 42, 134)"]').first).to_be_attached()


def test_a_zoom_is_shared(visit):
    page = visit("/lesson-7")
    corners = [harness.point(page, j, r, name="cells-gained") for j, r in ((20, 40), (45, 80))]
    harness.drag(page, *corners)
    harness.settle(page)
    reopened = harness.chart(visit(shared(page)), "cells-gained")
    columns = reopened.evaluate("host => host.firstChild.layout.xaxis.range")
    assert columns == pytest.approx([20, 45], abs=1)


def test_the_observation_can_be_dragged_in_the_picture(visit):
    page = visit("/lesson-2")
    harness.drag(page, *(harness.point(page, x, 0.5, name="two-scales") for x in (2.1, 3.4)))
    expect(harness.finding(page)).to_contain_text("is decisive evidence")

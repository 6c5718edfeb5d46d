"""A phone's screen, and fingers instead of a mouse."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import chart, finding, point, settle

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}

SMALL_TEXT = """() => [...document.querySelectorAll('[data-testid=stMain] *')].filter((node) => {
  const own = [...node.childNodes].some((child) => child.nodeType === 3 && /\\w/.test(child.data));
  const { a, b } = node.getScreenCTM?.() ?? { a: 1, b: 0 };
  const size = parseFloat(getComputedStyle(node).fontSize) * Math.hypot(a, b);
  return own && node.checkVisibility() && size > 0 && size < 10.9;
}).map((node) => node.textContent)"""

COVERING_TOOLBARS = """hosts => hosts.filter((host) => {
  const [bar, plot, all] = [host.querySelector('.modebar'), host.firstChild, host]
    .map((node) => node.getBoundingClientRect());
  return bar.bottom > plot.top + 1 || bar.top < all.top - 1 || bar.left < all.left;
}).map((host) => host.dataset.name)"""


def swipe(page, start, end):
    touch = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    settle(page)


def scrolled(page):
    return page.get_by_test_id("stMain").evaluate("main => main.scrollTop")


def shown(picture):
    return picture.evaluate("host => JSON.stringify(host.firstChild.layout)")


@pytest.mark.parametrize(
    ("path", "name"),
    [("/", "discovery-matrices"), ("/sets", "volcano"), ("/lesson-2", "two-scales")],
)
def test_a_swipe_scrolls_and_changes_nothing(visit, path, name):
    page = visit(path, **PHONE)
    picture = chart(page, name)
    area = picture.locator(".nsewdrag").first
    area.scroll_into_view_if_needed()
    box, before = area.bounding_box(), (shown(picture), finding(page).inner_text())
    x, y, top = box["x"] + box["width"] / 4, box["y"] + box["height"] * 0.8, scrolled(page)
    swipe(page, (x, y), (x + 20, y - 110))
    assert scrolled(page) > top
    assert (shown(picture), finding(page).inner_text()) == before


def test_a_tap_selects_and_the_magnifier_lends_one_swipe(visit):
    page = visit(**PHONE)
    page.touchscreen.tap(*point(page, 30, 50))
    expect(chart(page).locator(".ev-words")).to_have_count(5)
    chart(page).get_by_role("button", name="Zoom", exact=True).tap()
    swipe(page, point(page, 10, 80), point(page, 50, 30))
    rows = "host => host.firstChild._fullLayout.yaxis.range"
    assert chart(page).evaluate(rows) == pytest.approx([80, 30], abs=2)
    start, top = point(page, 20, 70), scrolled(page)
    swipe(page, start, (start[0], start[1] - 100))
    assert scrolled(page) > top


def test_a_tap_selects_in_a_lesson(visit):
    page = visit("/lesson-6", **PHONE)
    page.touchscreen.tap(*point(page, 1, 2, name="small-matrix"))
    expect(finding(page)).to_contain_text("At least 2 of the top 2")


@pytest.mark.parametrize("path", ["/", "/sets", "/lesson-4"])
def test_all_is_legible_uncovered_and_no_wider_than_the_screen(visit, path):
    page = visit(path, **PHONE)
    expect(page.locator(".ev-chart:not([data-drawn])")).to_have_count(0)
    assert page.evaluate(SMALL_TEXT) == []
    assert page.locator(".ev-chart").evaluate_all(COVERING_TOOLBARS) == []
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_the_menu_closes_on_a_page_whose_upload_box_is_in_sight(visit):
    page = visit(**PHONE)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Your data", exact=True).tap()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    box = page.get_by_test_id("stMain").get_by_test_id("stFileUploader")
    expect(box).to_be_in_viewport(ratio=1)
    table = "gene,pvalue\n" + "".join(f"g{k},{(k / 40) ** 6}\n" for k in range(1, 41))
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": table.encode()}
    box.locator("input").set_input_files(file)
    expect(page.get_by_test_id("stMain")).to_contain_text("mine.csv, column")

from playwright.sync_api import expect

from evalues_core import analyse
from tests.browser import harness
from tests.several.making import study


def test_a_second_study_is_added_and_pooled(visit):
    page, first, second = visit("/data"), study(1), study(2)
    harness.upload(page, "first.csv", first.to_csv(index=False).encode())
    harness.press(page, "Add another study")
    harness.upload(page, "second.csv", second.to_csv(index=False).encode(), box=1)
    for answer in ("Real in any study", "No, none", "Yes"):
        harness.press(page, answer)
    expected = analyse([first, second], combine="pooled").finding()
    expect(page.locator(".ev-finding")).to_have_text(expected)


def test_a_history_plays_to_its_last_look(visit):
    page = visit("/data")
    harness.press(page, "Simulated daily A/B test")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible(timeout=harness.PATIENCE)
    expect(page.get_by_role("button", name="Play")).to_be_visible(timeout=harness.PATIENCE)
    expect(page.get_by_text("The discovery matrix at “28”")).to_be_visible()

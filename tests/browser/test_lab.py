import re
from urllib.parse import urlencode

import pandas as pd
import pytest
from playwright.sync_api import expect

from evalues_core.sharing import link
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import Pathway, Study, Sweep
from evalues_core.simulation.study_presets import STUDIES
from evalues_core.simulation.study_results import run_study
from tests.browser.harness import chart, choose, enter, settle


def address(**settings):
    return "/lab?" + urlencode(link.encode("lab", {"study": Study(**settings)}))


def press(page, name):
    page.get_by_test_id("stMain").get_by_role("button", name=name, exact=True).click()


def runs_done(page):
    text = page.locator(".ev-finding").inner_text()
    return int(re.match(r"In ([\d,]+)", text)[1].replace(",", ""))


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Results (CSV)")
    return pd.read_csv(download.value.path())


def test_the_lab_runs_without_a_click_and_agrees_with_the_core(visit):
    page = visit("/lab")
    chart(page, "coverage")
    chart(page, "bounds")
    expect(page.locator(".ev-finding")).to_contain_text("In 1,000 runs, no method fell")
    expected = pd.DataFrame(run_study(Study()).rows())
    for column in ("coverage", "mean_bound"):
        assert list(downloaded(page)[column]) == pytest.approx(list(expected[column]))


def test_stop_keeps_the_runs_and_continue_adds_to_them(visit):
    page = visit(address(repeats=10))
    box = page.get_by_label("Repeats", exact=True)
    box.fill("49000")
    box.press("Enter")
    counts = [10]
    for _ in range(2):
        expect(page.locator(".ev-finding")).not_to_contain_text(f"In {counts[-1]:,} runs")
        press(page, "Stop")
        expect(page.get_by_role("button", name="Continue")).to_be_visible()
        settle(page)
        counts.append(runs_done(page))
        assert set(downloaded(page)["repeats"]) == {counts[-1]}
        press(page, "Continue")
    assert counts[0] < counts[1] < counts[2] < 49_000
    press(page, "Stop")
    enter(page, "Repeats", 50_000, settled=False)
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_visible()
    enter(page, "Repeats", 300)
    expected = [row["mean_bound"] for row in run_study(Study(repeats=300)).rows()]
    assert list(downloaded(page)["mean_bound"]) == pytest.approx(expected)


def test_the_two_cautionary_presets(visit):
    page = visit(address(repeats=10))
    page.get_by_text("False independence").click()
    chart(page, "swept-coverage")
    expect(page.locator(".ev-finding")).to_contain_text("Betting and Fisher fell short")
    page.get_by_text("BH, then a subset").click()
    chart(page, "subset-coverage")
    expect(page.get_by_text("that claim, which BH never made, was broken")).to_be_visible()


def test_a_sweep_is_chosen_moved_and_removed(visit):
    page = visit(address(repeats=10, pathway=Pathway()))
    choose(page, "Sweep over", "Share of signals")
    chart(page, "swept-bounds")
    page.get_by_role("slider", name="From and to").first.press("ArrowRight")
    settle(page)
    enter(page, "Points", 2)
    assert list(downloaded(page).drop_duplicates("point")["signals"]) == [100, 2, 160]
    choose(page, "Sweep over", "Nothing")
    expect(page.locator('[data-name="swept-bounds"]')).to_have_count(0)


def test_neither_a_link_nor_a_control_exceeds_the_limits(visit):
    page = visit(address(simulation=Simulation(size=10_000), sweep=Sweep.usual("share")))
    expect(page.locator(".ev-note")).to_contain_text("over the lab's limit of 20,000,000")
    expect(page.locator(".ev-chart")).to_have_count(0)
    page = visit(address(simulation=Simulation(size=10_000), repeats=2))
    enter(page, "Repeats", 5000)
    expect(page.locator(".ev-note[role=alert]")).to_contain_text("over the lab's limit")
    assert runs_done(page) == 2


def test_the_guide_starts_safe_and_asks_the_goal_only_when_it_matters(visit):
    page = visit("/guide")
    advice = page.locator(".ev-finding")
    expect(advice).to_contain_text("Use Grid-harmonic, which is valid under any dependence")
    expect(page.get_by_text("Small sets", exact=True)).to_have_count(0)
    for answer, method in [
        ("No", "Simes"),
        ("Many and weak", "Fisher"),
        ("e-values", "Betting"),
        ("Small sets", "U₄"),
    ]:
        page.get_by_text(answer, exact=True).click()
        expect(advice).to_contain_text(f"Use {method},")
        settle(page)
    expect(chart(page, "winners-many-weak")).to_contain_text("★")


def test_changing_the_preset_during_a_run_loses_and_adds_nothing(visit):
    page = visit(address(repeats=10))
    for title in ("Every method", "BH, then a subset"):
        page.get_by_text(title, exact=True).click()
        page.wait_for_timeout(700)
    enter(page, "Repeats", 20_000, settled=False)
    expect(page.get_by_text("of 20,000 runs")).to_be_visible()
    press(page, "Stop")
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    settle(page)
    expect(page.locator('[data-name="swept-bounds"]')).to_have_count(0)
    with page.expect_download() as settings:
        press(page, "Settings (JSON)")
    study = Study.model_validate_json(settings.value.path().read_text())
    assert study == STUDIES["bh-subset"].study.changed(repeats=runs_done(page))
    page.reload()
    expect(page.get_by_text(f"{study.repeats:,} of 20,000 runs")).to_be_visible()
    press(page, "Continue")
    page.get_by_text("The toy", exact=True).click()
    expect(page.locator(".ev-finding")).to_contain_text("In 1,000 runs, no method fell")
    settle(page)
    expect(page.get_by_text("a pathway of")).to_have_count(0)

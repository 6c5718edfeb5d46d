import re
import socket
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from evalues_core.simulation.model import Simulation
from tests.browser.harness import chart, download, drag, enter, finding, go, point, press, settle
from tests.browser.test_lessons import shared


def titles(page):
    return " ".join(chart(page).locator(".annotation").all_text_contents())


def ranges(page):
    """The rows and columns shown by every panel."""
    return chart(page).evaluate(
        """host => Object.entries(host.firstChild._fullLayout)
             .filter(([name]) => /^[xy]axis/.test(name))
             .map(([name, axis]) => name[0] + axis.range.join())"""
    )


def pinned(page):
    return chart(page).locator(".ev-words")


def tip(page):
    return chart(page).get_by_role("tooltip")


def test_it_opens_on_five_heatmaps_within_the_first_screen(visit):
    page = visit()
    expect(finding(page)).to_have_text("At least 40 of the 200 hypotheses are true discoveries.")
    assert re.search(
        "ANY DEPENDENCE.*Hommel.*Grid-harmonic.*U₁.*NEEDS INDEPENDENCE.*Simes.*U₂", titles(page)
    )
    box = chart(page).bounding_box()
    assert box["y"] + box["height"] <= 768
    expect(chart(page)).to_contain_text("decisive evidence (e ≥ 100)")
    expect(page.get_by_text("is informal")).to_be_visible()
    expect(page.get_by_role("heading", name="E-values Explorer")).to_be_in_viewport()
    assert re.findall(r"at least (\d+)", titles(page)) == ["30", "40", "36", "55", "58"]
    expect(pinned(page)).to_have_text(
        "At least 37 of the top 50 are true discoveries, at 95% confidence."
    )
    go(page, "Learn to read this →")
    expect(page.locator(".ev-title")).to_contain_text("Reading a discovery matrix")
    page.go_back()
    go(page, "Use your own table →")
    expect(page.get_by_test_id("stFileUploader").filter(visible=True)).to_have_count(1)


def test_hover_click_and_zoom(visit):
    page = visit()
    page.mouse.move(*point(page, 33, 50, panel=2))
    expect(tip(page)).to_have_text(
        "Among the top 50, the claim “at least 34 are true discoveries” is not established: strong "
        "evidence (e = 19.96). U₁, 95% confidence, valid under any dependence, for comparison."
    )
    page.mouse.move(*point(page, 32, 50, panel=2))
    expect(tip(page)).to_contain_text("Among the top 50, at least 33 are true discoveries: strong")
    page.mouse.move(*point(page, 60, 90))
    expect(tip(page)).to_contain_text("“at least 61 are true discoveries” is not established")
    page.mouse.move(*point(page, 30, 50, panel=1))
    expect(tip(page)).to_contain_text("significant (click for the value)")
    page.mouse.click(*point(page, 30, 50, panel=1))
    value = Simulation().evidence().test("grid-harmonic").matrix([50], [30])[0, 0]
    expect(tip(page)).to_contain_text(f"significant (p = {value:.3g})")
    row = page.get_by_role("table", name="Among the top 50")
    assert row.locator("td:nth-child(3)").all_inner_texts() == ["37", "30", "33", "46", "45"]
    expect(pinned(page).last).to_have_text("Top 50: at least 45")
    expect(pinned(page).last).to_be_in_viewport()

    drag(page, point(page, 30, 40.3), point(page, 50, 60.3))  # A row is under two pixels.
    settle(page)
    zoomed = {"x29.5,50.5", "y60.5,39.5"}
    assert set(ranges(page)) == zoomed
    page.get_by_role("slider", name="Mean of the signals").press("ArrowLeft")
    bound = Simulation(mean=-3.1).evidence().test().bound()
    expect(finding(page)).to_contain_text(f"At least {bound} of")
    go(page, "Your data")
    go(page, "Simulate")
    assert set(ranges(page)) == zoomed
    chart(page).hover()
    chart(page).get_by_role("button", name="Pan").click()
    for left in (30, 27):
        drag(page, point(page, left + 5, 50), point(page, left + 8.2, 50))
        settle(page)
    assert set(ranges(page)) == {"x23.5,44.5", "y60.5,39.5"}
    press(page, "Reset zoom")
    assert "x-0.5" in "".join(ranges(page))


def test_the_talks_pictures_and_the_switches(visit):
    page = visit()
    press(page, "Hommel vs grid-harmonic")
    assert set(ranges(page)) == {"x-0.5,119.5", "y120.5,0.5"}
    drag(page, point(page, 10, 40), point(page, 50, 60))
    settle(page)
    press(page, "Reset zoom")
    assert set(ranges(page)) == {"x-0.5,119.5", "y120.5,0.5"}
    expect(page.get_by_text("median of 10 runs, no guarantee").first).to_be_visible()
    press(page, "Simes")
    expect(page.get_by_text("This dependence voids the guarantee of Simes.")).to_be_visible()
    press(page, "Simes vs U₂")
    expect(chart(page)).to_contain_text("p ≤ 0.1%")
    expect(page.get_by_text("is informal")).to_have_count(0)
    press(page, "Colour-blind palette")
    assert chart(page).locator('path[style*="rgb(91, 42, 134)"]').count()
    press(page, "Show the truth")
    expect(chart(page, "bounds")).to_contain_text("The truth")
    press(page, "Show where two methods differ")
    expect(chart(page, "difference")).to_contain_text("certified only by U₂")
    press(page, "Mix U-statistics")
    press(page, "Add this mixture")
    assert "0.5 U₁ + 0.5 U₂" in titles(page)


def test_a_million_hypotheses_fill_in_and_a_refused_change_keeps_the_settings(visit):
    page = visit()
    enter(page, "Hypotheses K", 1_000_000)
    enter(page, "Signals", 100_000)
    expect(chart(page)).not_to_contain_text("not ready")
    bound = Simulation(size=1_000_000, signals=100_000).evidence().test().bound()
    expect(page.get_by_role("row", name="Grid-harmonic any")).to_contain_text(f"{bound:,}")
    press(page, "More of the simulation")
    enter(page, "Median over this many runs", 10)
    expect(page.get_by_role("alert")).to_contain_text("over the limit")
    expect(finding(page)).to_contain_text(f"At least {bound:,} of the 1,000,000")


def test_black_stands_on_white_in_the_dark_theme(visit):
    background = chart(visit(color_scheme="dark")).locator(".bglayer .bg").first
    expect(background).to_have_css("fill", "rgb(255, 255, 255)")


def test_figures_download_with_their_legends(visit):
    page = visit()
    chart(page).hover()
    words = "".join(ElementTree.fromstring(download(page, "Download SVG")).itertext())
    assert "Grid-harmonic" in words
    assert "highly significant (p ≤ 1%)" in words
    assert download(page, "Download PNG").startswith(b"\x89PNG")


def test_it_listens_on_one_loopback_address_only(server):
    port = int(server.url.rpartition(":")[2])
    with pytest.raises(OSError):
        socket.create_connection(("127.0.0.2", port), timeout=2)


def test_a_held_key_loses_no_step_and_the_picture_follows(visit):
    page = visit()
    slider = page.get_by_role("slider", name="Mean of the signals")
    for _ in range(20):
        slider.press("ArrowLeft")
    settle(page)
    bound = Simulation(mean=-5).evidence().test().bound()
    expect(finding(page)).to_contain_text(f"At least {bound} of")
    yellow = chart(page).evaluate("host => host.firstChild.data[5].x")
    assert max(yellow) == bound - 0.5
    assert f"in use: at least {bound}" in titles(page)


def test_a_step_of_the_slider_changes_the_titles_without_a_redraw(visit):
    page = visit()
    slider = page.get_by_role("slider", name="Mean of the signals")
    slider.press("ArrowLeft")  # This step widens the axes.
    settle(page)
    chart(page).evaluate("host => host.firstChild.on('plotly_react', () => host.redrawn = true)")
    slider.press("ArrowLeft")
    bound = Simulation(mean=-3.2).evidence().test().bound()
    expect(chart(page)).to_contain_text(f"in use: at least {bound}")
    assert not chart(page).evaluate("host => host.redrawn")


def test_a_zoom_stops_at_one_cell(visit):
    page = visit()
    drag(page, point(page, 30, 40), point(page, 35, 50))
    for _ in range(6):
        settle(page)
        chart(page).get_by_role("button", name="Zoom in").click()
    settle(page)
    spans = [[float(end) for end in axis[1:].split(",")] for axis in ranges(page)]
    assert {(abs(last - first), first % 1) for first, last in spans} == {(1, 0.5)}


def axes(page, name):
    ends = "host => ['xaxis', 'yaxis'].flatMap((axis) => host.firstChild._fullLayout[axis].range)"
    return chart(page, name).evaluate(ends)


def test_hidden_curves_and_their_zoom_are_in_the_link(visit):
    page = visit()
    whole = axes(page, "bounds")
    drag(page, point(page, 20, 10, name="bounds"), point(page, 60, 40, name="bounds"))
    settle(page)
    chart(page, "bounds").locator(".legendtoggle").first.click()
    page.wait_for_function(
        "host => host.chart.spec.data[0].visible === 'legendonly'",
        arg=chart(page, "bounds").element_handle(),
    )
    reopened = visit(shared(page))
    assert axes(reopened, "bounds") == pytest.approx([20, 60, 10, 40], abs=1)
    expect(chart(reopened, "bounds").locator(".scatterlayer .trace")).to_have_count(4)
    chart(reopened, "bounds").get_by_role("button", name="Reset the zoom").click()
    settle(reopened)
    assert axes(reopened, "bounds") == pytest.approx(whole)


def test_the_volcanos_zoom_is_in_the_link(visit):
    page = visit("/sets")
    chart(page, "volcano").get_by_role("button", name="Zoom", exact=True).click()
    drag(page, point(page, -1, 1, name="volcano"), point(page, 2, 8, name="volcano"))
    settle(page)
    assert axes(visit(shared(page)), "volcano") == pytest.approx([-1, 2, 1, 8], abs=0.3)

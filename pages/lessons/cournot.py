"""Lesson 1: a critical region, and the p-value and e-value that say the same."""

import streamlit as st
from pydantic import Field

from evalues_core.figures.lessons.region import REACH, critical_region
from evalues_core.support.settings import Settings
from evalues_core.teaching.normal import CriticalRegion
from evalues_core.teaching.numbers import percent, short
from pages.lessons import frame
from ui import text
from ui.chart import chart
from ui.state import Stored


class Controls(Settings):
    x: float = Field(default=2.0, ge=-REACH, le=REACH)
    alpha: frame.Level = 0.05


STORE = Stored("cournot", Controls())


def show() -> None:
    picture, result = frame.start(
        1,
        STORE,
        "Before you look, mark out something that the null hypothesis makes rare. "
        "If it then happens, stop believing the null.",
    )
    x, region = STORE.value.x, CriticalRegion(STORE.value.alpha)
    inside, size = region.holds(x), percent(region.alpha)
    with picture:
        chart(critical_region(region, x), "critical-region")
        left, right = st.columns([3, 2], gap="medium")
        left.slider("Observation x", -REACH, REACH, step=0.1, format="%.1f", **STORE.bind("x"))
        with right:
            frame.level_slider(STORE)
    with result:
        verdict = "inside the region: reject" if inside else "outside the region: keep"
        p, e = (short(region.value(scale, inside=inside)) for scale in ("p", "e"))
        text.finding(
            f"x = {short(x)} is {verdict} the null. In other words p = {p}, or e = {e}.",
            f"The null is N(0, 1). It gives the region from {short(region.start)} up a chance of "
            f"{size}. The region, p and e each tell you the other two. "
            "These are all-or-nothing values; the next lesson grades them.",
        )
        prize = short(region.value("e", inside=True))
        frame.try_this(
            "Change α. If the null is true, what is the e-value on average?",
            f"Always {short(region.mean_e)}. Here it is {prize} with chance {size}, and otherwise "
            "nothing: a fair bet against the null. Any payoff that is never negative and averages "
            "at most 1 under the null is an e-value.",
        )

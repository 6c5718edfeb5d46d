"""Lesson 2: one observation on Fisher's scale and on Jeffreys's."""

import streamlit as st
from pydantic import Field

from evalues_core.figures.colours import FISHER, JEFFREYS, stated
from evalues_core.figures.lessons.bands import HIGH, LOW, two_scales
from evalues_core.support.settings import Settings
from evalues_core.teaching.normal import DELTA, cutoff, evidence
from evalues_core.teaching.numbers import percent, short
from pages.lessons import frame
from ui import text
from ui.chart import Event, chart
from ui.state import Stored


class Controls(Settings):
    x: float = Field(default=2.1, ge=LOW, le=HIGH)


STORE = Stored("scales", Controls())


def _dragged(event: Event) -> None:
    STORE.update(x=round(min(max(event["x"], LOW), HIGH), 2))


def show() -> None:
    picture, result = frame.start(
        2,
        STORE,
        "Evidence comes in degrees. A small p-value counts against the null, and so does a large "
        "e-value. Each has its customary words.",
        coloured=True,
    )
    x, palette = STORE.value.x, frame.COLOURS.value.palette
    with picture:
        chart(two_scales(x, palette) | {"draggable": True}, "two-scales", _dragged)
        st.slider("Observation x", LOW, HIGH, step=0.01, **STORE.bind("x"))
    with result:
        p, e = evidence(x, "p"), evidence(x, "e")
        text.finding(
            f"For Fisher, {stated(p, 'p')} is {FISHER.band(p, 'p').words}. "
            f"For Jeffreys, {stated(e, 'e')} is {JEFFREYS.band(e, 'e').words}.",
            f"p is the chance of {short(x)} or more under the null, N(0, 1). "
            f"e says how many times likelier x is under N({DELTA:g}, 1).",
        )
        alpha = FISHER.levels[0]
        edge = evidence(cutoff(alpha, "p"), "e")
        frame.try_this(
            "Drag x to where Fisher first says “significant”. Is Jeffreys impressed?",
            f"No. p reaches {percent(alpha)} at x = {cutoff(alpha, 'p'):.3f}, where "
            f"{stated(edge, 'e')}: {JEFFREYS.band(edge, 'e').words}. To guarantee the same "
            f"{percent(alpha)} error rate by itself, an e-value must reach {short(1 / alpha)}, "
            f"which takes x = {cutoff(alpha, 'e'):.3f}. Matching the colours is only a custom.",
        )

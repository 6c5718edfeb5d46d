"""Lesson 4: confidence regions for a normal mean in their basic, p and e versions."""

import streamlit as st
from pydantic import Field

from evalues_core.figures.colours import JEFFREYS
from evalues_core.figures.lessons.bands import confidence_regions
from evalues_core.inference import claims
from evalues_core.support.settings import Settings
from evalues_core.teaching.normal import DELTA, half_width, miss_chance
from evalues_core.teaching.numbers import percent, short
from pages.lessons import frame
from ui import text
from ui.chart import chart
from ui.state import Stored

REACH = 1.5


class Controls(Settings):
    x: float = Field(default=0.0, ge=-REACH, le=REACH)
    alpha: frame.Level = 0.05


STORE = Stored("confidence", Controls())


def show() -> None:
    picture, result = frame.start(
        4,
        STORE,
        "Test every possible mean against your one observation. The means that survive form the "
        "confidence region, drawn here as a blue bar.",
        coloured=True,
    )
    x, alpha = STORE.value.x, STORE.value.alpha
    with picture:
        chart(confidence_regions(x, alpha, frame.COLOURS.value.palette), "confidence-regions")
        left, right = st.columns(2, gap="medium")
        with left:
            frame.level_slider(STORE)
        right.slider("Observation x", -REACH, REACH, step=0.1, format="%.1f", **STORE.bind("x"))
    with result:
        by_p, by_e = half_width(alpha, "p"), half_width(alpha, "e")
        ladder = ", ".join(
            f"± {half_width(level, 'e'):.2f} (e = {short(1 / level)})"
            for level in JEFFREYS.levels[1:]
        )
        text.finding(
            f"With {claims.confidence(alpha)}, the mean is {short(x)} ± {by_p:.2f} by the basic "
            f"or p version, and {short(x)} ± {by_e:.2f} by the e version.",
            f"x comes from N(μ, 1), and the e-value bets on a mean {DELTA:g} away on either side. "
            f"Its colours change at {ladder}.",
        )
        frame.try_this(
            "Move α. Is the e version ever the narrower one?",
            f"Never. The p version misses the mean exactly {percent(miss_chance(by_p))} of the "
            f"time. The e version promises the same but misses only {percent(miss_chance(by_e))} "
            "of the time. That slack is the price of evidence that merges easily, as the next "
            "lesson shows.",
        )

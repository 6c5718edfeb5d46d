"""Lesson 3: calibrators, Markov's inequality, and what a round trip loses."""

import streamlit as st
from pydantic import Field

from evalues_core.figures.lessons.calibrators import there_and_back
from evalues_core.inference.fields import CalibratorName
from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.support.settings import Settings
from evalues_core.teaching.numbers import short
from evalues_core.teaching.round_trip import round_trip
from pages.lessons import frame
from ui import text
from ui.chart import chart
from ui.state import Stored

P_VALUES = [float(f"{digit}e{power}") for power in range(-5, 0) for digit in (1, 2, 5)]


class Controls(Settings):
    p: float = Field(default=0.001, ge=P_VALUES[0], le=P_VALUES[-1])
    calibrator: CalibratorName = "power"


STORE = Stored("round-trip", Controls())


def show() -> None:
    picture, result = frame.start(
        3,
        STORE,
        "A calibrator, a falling curve of area 1, turns p into e. "
        "Markov’s inequality turns e back: under the null, e reaches 1/α with chance at most α.",
    )
    name = STORE.value.calibrator
    trip = round_trip(STORE.value.p, name)
    with picture:
        chart(there_and_back(trip, name), "round-trip")
        left, right = st.columns(2, gap="medium")
        options = sorted({*P_VALUES, trip.p})
        left.select_slider("Starting p-value", options, format_func=short, **STORE.bind("p"))
        right.radio(
            "Calibrator",
            list(CALIBRATOR_WORDS),
            format_func=str.capitalize,
            horizontal=True,
            **STORE.bind("calibrator"),
        )
    with result:
        text.finding(
            f"p = {short(trip.p)} becomes e = {short(trip.e)}, and comes back as "
            f"p = {short(trip.back)}: {short(trip.loss)} times larger.",
            f"This is {CALIBRATOR_WORDS[name]}. Choose yours before you see the p-value.",
        )
        losses = ", ".join(
            f"{short(round_trip(trip.p, other).loss)} ({other.capitalize()})"
            for other in CALIBRATOR_WORDS
        )
        frame.try_this(
            "Can any calibrator bring your p-value back unharmed?",
            f"None of these: p = {short(trip.p)} grows by factors of {losses}. To lose nothing "
            "everywhere, the curve would have to be 1/p, and the area under that is infinite. "
            "So make e-values straight from the data when you can.",
        )

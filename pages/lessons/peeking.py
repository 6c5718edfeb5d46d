"""Lesson 9: looking again and again, and stopping when the answer suits."""

import streamlit as st
from pydantic import Field

from evalues_core.figures.lessons.peeking import many_runs, one_run
from evalues_core.support.phrases import counted
from evalues_core.support.settings import Settings
from evalues_core.teaching import peeking
from evalues_core.teaching.peeking import ALPHA, LOOKS, METRICS, REAL, RUNS, SHOWN, peeks
from pages.lessons import frame
from ui import text, work
from ui.chart import chart
from ui.state import Stored

_POWER = 0.8
_TELLING = 5  # A run in which Simes is fooled on the way, though not at the end.


class Controls(Settings):
    looks: int = Field(default=LOOKS, ge=1, le=LOOKS)
    run: int = Field(default=_TELLING, ge=1, le=SHOWN)
    real: bool = False


STORE = Stored("peeking", Controls())


def _finding(now: Controls) -> str:
    found = peeks(REAL * now.real)
    simes, hommel, u1 = (f"{found.claimed(name)[now.looks - 1]:.1%}" for name in found.p)
    if now.real:
        once = (found.p["simes"][:, now.looks - 1] <= ALPHA).mean()
        return (
            f"By look {now.looks} the e-values find an effect in {u1} of runs. Simes, planned to "
            f"look only then, finds one in {once:.1%}."
        )
    return (
        f"In {counted(now.looks, 'look')}, Simes claims a false discovery in {simes} of runs, "
        f"Hommel in {hommel}, and the e-values in {u1}."
    )


def show() -> None:
    picture, result = frame.start(
        9,
        STORE,
        "A p-value keeps its promise for one look, planned in advance. "
        "An e-process keeps it however often you look, and whenever you stop.",
    )
    with picture, work.progress_bar("Simulating…"):
        peeks(0)
        once, always = peeking.looks_needed(_POWER)
    now = STORE.value
    with picture:
        chart(one_run(now.run - 1, now.looks, real=now.real), "one-run")
        chart(many_runs(now.looks, real=now.real), "many-runs")
        st.slider("Looks so far", 1, LOOKS, **STORE.bind("looks"))
    with result:
        text.finding(
            _finding(now),
            f"{RUNS:,} runs of {METRICS} independent metrics, {REAL if now.real else 'none'} of "
            f"them real, with as much new data at each look. A line below the dotted {ALPHA:.0%} "
            "claims a discovery. U₁ is the mean of the metrics’ e-processes.",
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.number_input("Watch run", 1, SHOWN, width=130, **STORE.bind("run"))
            st.toggle(f"Make {REAL} metrics real", **STORE.bind("real"))
        frame.try_this(
            "Make some metrics real. How much more data do the e-values need?",
            f"To find an effect in {_POWER:.0%} of runs, Simes needs the data of {once} looks, if "
            f"it is planned to look only then. U₁ needs {always}: {always / once:.1f} times as "
            "much. In return you need not know the effect’s size in advance, and may stop early.",
        )

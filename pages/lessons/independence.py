"""Lesson 8: what assuming independence gains, and what it costs when it is false."""

import streamlit as st

from evalues_core.figures.lessons.bars import gain_and_cost
from evalues_core.inference import claims
from evalues_core.support import progress
from evalues_core.support.settings import Settings
from evalues_core.teaching.dependence import ALPHA, RUNS, TOY, Dependence, Record, records
from evalues_core.teaching.numbers import percent
from pages.lessons import frame
from ui import text, work
from ui.chart import chart
from ui.state import Stored

WORDS: dict[Dependence, str] = {
    "independent": "Independent",
    "0.3": "Correlation 0.3",
    "0.6": "Correlation 0.6",
    "0.9": "Correlation 0.9",
    "bursts": "Bursts",
}


class Controls(Settings):
    dependence: Dependence = "independent"


STORE = Stored("independence", Controls())


def _verdict(found: dict[str, Record]) -> str:
    broken = [f"{r.method.label} ({percent(r.failure.value)})" for r in found.values() if r.broken]
    if not broken:
        return f"No method errs clearly more often than the promised {percent(ALPHA)}."
    return f"The promise to err in at most {percent(ALPHA)} of runs fails for {', '.join(broken)}."


def show() -> None:
    picture, result = frame.start(
        8,
        STORE,
        "Assume that the tests are independent, and you can certify more. "
        "If they are not, the guarantee may go, and nothing in the output will warn you.",
    )
    # All at once on the first visit, so that the slider never waits.
    with picture, work.progress_bar("Simulating…"):
        for done, dependence in enumerate(WORDS):
            progress.report(done / len(WORDS))
            records(dependence)
    found = records(STORE.value.dependence)
    with picture:
        chart(gain_and_cost(found.values()), "gain-and-cost")
        st.select_slider(
            "Dependence", list(WORDS), format_func=WORDS.__getitem__, **STORE.bind("dependence")
        )
    with result:
        bound = {name: f"{record.mean_bound:.0f}" for name, record in found.items()}
        text.finding(
            f"On average U₂ certifies {bound['u2']} to U₁’s {bound['u1']}, and Simes "
            f"{bound['simes']} to Hommel’s {bound['hommel']}. {_verdict(found)}",
            f"{RUNS:,} runs with {TOY.signals} signals among {TOY.size}, at "
            f"{claims.confidence(ALPHA)}. Grey lines show simulation error. U₂ and Fisher need "
            f"independence; Simes needs {found['simes'].method.assumption}. In “Bursts” each null "
            "is still N(0, 1), but their extreme values come together.",
        )
        mild = percent(records("0.3")["fisher"].failure.value)
        bursts = {name: percent(r.failure.value) for name, r in records("bursts").items()}
        frame.try_this(
            "Which method breaks first? Do U₂ and Simes ever break?",
            f"Fisher’s: at correlation 0.3 it already errs in {mild} of runs. "
            "Simes is proved safe under such positive correlation; U₂ just gets away with it here. "
            f"In bursts, Simes errs in {bursts['simes']} of runs and U₂ in {bursts['u2']}, "
            f"against {bursts['hommel']} for Hommel and {bursts['u1']} for U₁.",
        )

"""Which method? A few questions, the advice, and the lab's runs behind it."""

import streamlit as st

from evalues_core import guide
from evalues_core.figures import wording
from evalues_core.figures.lab import winners
from evalues_core.inference.methods import METHODS
from evalues_core.simulation.study_presets import guide_preset
from ui import links, text
from ui.chart import chart
from ui.guide import ANSWERS, ask


def show() -> None:
    links.follow("guide", ANSWERS)
    ask()
    answers = ANSWERS.value
    allowed = [method for method in METHODS.values() if guide.allows(answers.dependence, method)]
    for column, (shape, title) in zip(st.columns(2), guide.SHAPES.items(), strict=True):
        with column:
            with st.spinner("Running the study…"):
                results = guide.contest(shape, answers.scale)
            simulation = results.study.simulation
            st.markdown(f"**{title}:** {simulation.signals} signals at z = {-simulation.mean:g}")
            chart(winners(results, allowed), f"winners-{shape}")
    text.aside(
        f"Who wins where: the true discoveries certified at "
        f"{wording.confidence(results.study.alpha)}, on average over {results.done} runs of "
        "independent tests. Grey methods are not valid under the dependence you allow; a star "
        "marks the best of the rest."
    )
    preset = guide_preset(answers.shape, answers.scale)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"To rerun it, with correlated tests too: `evalues study --preset {preset}`")
        links.share_button(lambda: links.offer("guide", ANSWERS))

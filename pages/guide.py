"""Which method? A few questions, the advice, and the lab's runs behind it."""

import streamlit as st

from evalues_core import guide
from evalues_core.figures.lab import winners
from evalues_core.inference import claims
from evalues_core.inference.methods import METHODS
from evalues_core.simulation.study_presets import contest, guide_preset
from evalues_core.support.phrases import quoted
from ui import links, text, workspace
from ui.chart import chart
from ui.guide import ANSWERS, SIMULATION_TERMS, Answers, questions


def _apply(answers: Answers) -> None:
    ANSWERS.set(answers)
    SIMULATION_TERMS.update(method=answers.method)
    workspace.current().advise(answers.method)


def _where_it_applies(answers: Answers) -> None:
    space = workspace.current()
    if (work := space.shown(raw=False)) is None:
        return
    name = quoted(work.name) if work in space.own else f"the example {quoted(work.name)}"
    if any(other.recipe.is_raw for other in space.own):
        text.aside("For raw samples, say it under “Dependence” beside their own headline.")
    with st.container(horizontal=True, vertical_alignment="center"):
        if work.recipe.method == answers.method:
            also = "" if work in space.own else ", and so will the next table that you upload"
            text.aside(f"Your answers set the method: {name} follows them{also}.")
        else:
            text.aside(f"At present, {name} uses another method.")
            st.button("Follow these answers", on_click=_apply, args=(answers,))


def show() -> None:
    links.follow("guide", ANSWERS)
    answers = ANSWERS.value
    with st.container(horizontal=True, gap="medium"):
        questions(answers, _apply, everything=True)
    method, reason = answers.advice.method, answers.advice.reason
    text.finding(
        f"Use {method.label}, which is valid under {method.assumption}.",
        f"{reason} Choose the method before you look at the results.",
    )
    _where_it_applies(answers)
    allowed = [method for method in METHODS.values() if guide.allows(answers.dependence, method)]
    for column, (shape, title) in zip(st.columns(2), guide.SHAPES.items(), strict=True):
        with column:
            with st.spinner("Running the study…"):
                results = contest(shape, answers.scale)
            simulation = results.study.simulation
            st.markdown(f"**{title}:** {simulation.signals} signals at z = {-simulation.mean:g}")
            chart(winners(results, allowed), f"winners-{shape}")
    text.aside(
        f"Who wins where: the true discoveries certified at "
        f"{claims.confidence(results.study.alpha)}, on average over {results.done} runs of "
        "independent tests. Grey methods are not valid under the dependence you allow; a star "
        "marks the best of the rest."
    )
    preset = guide_preset(answers.shape, answers.scale)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"To rerun it, with correlated tests too: `evalues study --preset {preset}`")
        links.share_button(lambda: links.offer("guide", ANSWERS))

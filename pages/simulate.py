"""The home page: simulate, and compare the methods."""

from functools import partial

import streamlit as st

from evalues_core.analysis import Analysis, Recipe
from evalues_core.figures.display import Display
from evalues_core.figures.talk import PICTURES, Picture
from evalues_core.figures.view import View
from evalues_core.simulation.model import Simulation
from pages import lessons
from ui import controls, links
from ui.guide import SIMULATION_TERMS as TERMS
from ui.headline import headline
from ui.matrices import show_matrices
from ui.state import Stored, controlled, remember

SIMULATION = Stored("simulation", Simulation())
VIEW = Stored("simulation-view", View())
_READING_A_MATRIX = 6


def _apply(name: str | None) -> None:
    if name is not None:
        picture, own = PICTURES[name], VIEW.value.model_dump(include={"palette", "title", "notes"})
        SIMULATION.set(picture.simulation)
        TERMS.update(method=picture.method)
        VIEW.set(picture.view.changed(**own))


def _is_shown(picture: Picture) -> bool:
    view = VIEW.value
    same_view = (view.methods, view.same_scale) == (picture.view.methods, picture.view.same_scale)
    return same_view and picture.simulation == SIMULATION.value


def _share(display: Display) -> None:
    from ui import share  # It brings pandas, which the first picture should not wait for.

    links.offer("simulate", SIMULATION, TERMS, VIEW)
    share.report_controls(display, VIEW)
    share.matrix_downloads(display)


def _welcome() -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="welcome"):
        st.html(
            "<h1>E-values Explorer</h1> "
            "How many of the top results are real? Each heatmap is one method’s answer.",
            width="content",
        )
        st.page_link(st.Page(lambda: None, url_path="data"), label="Use your own table →")
        st.page_link(lessons.lesson_page(_READING_A_MATRIX), label="Learn to read this →")


def show() -> None:
    links.follow("simulate", SIMULATION, TERMS, VIEW)
    with st.sidebar:
        controls.simulation_controls(SIMULATION)
    simulation, recipe = SIMULATION.value, Recipe(**dict(TERMS.value))
    analysis = remember("simulation", simulation, lambda: Analysis(simulation.hypotheses(), recipe))
    display = Display(analysis := analysis.having(recipe=recipe), VIEW.value)
    with st.sidebar:
        controls.view_controls(TERMS, VIEW, analysis)
    _welcome()
    headline(display, TERMS, analysis.finding(), analysis.account(), partial(_share, display))
    current = next((name for name, picture in PICTURES.items() if _is_shown(picture)), None)
    st.pills(
        "Pictures from Vovk’s talk",
        list(PICTURES),
        label_visibility="collapsed",
        **controlled("preset", current, lambda name: _apply(name or current)),
    )
    show_matrices(display, simulation, VIEW, PICTURES[current].view.zoom if current else None)

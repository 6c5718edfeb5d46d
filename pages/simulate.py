"""The home page: simulate, and compare the methods."""

from functools import partial

import streamlit as st

from evalues_core.figures import wording
from evalues_core.figures.talk import PICTURES, Picture
from evalues_core.figures.view import View
from evalues_core.inference.comparison import Comparison
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import assumption_holds
from ui import controls, links, text
from ui.matrices import show_matrices
from ui.state import Stored, controlled, remember

SIMULATION = Stored("simulation", Simulation())
VIEW = Stored("simulation-view", View())


def _apply(name: str | None) -> None:
    if name is not None:
        SIMULATION.set(PICTURES[name].simulation)
        VIEW.set(
            PICTURES[name].view.changed(
                **VIEW.value.model_dump(include={"alpha", "palette", "title", "notes"})
            )
        )


def _is_shown(preset: Picture) -> bool:
    view = VIEW.value
    same_view = (view.methods, view.same_scale) == (preset.view.methods, preset.view.same_scale)
    return same_view and preset.simulation == SIMULATION.value


def _share(comparison: Comparison) -> None:
    # These bring pandas with them, which the first picture should not wait for.
    from evalues_core.report.subjects import of_simulation
    from ui import share

    links.offer("simulate", SIMULATION, VIEW)
    share.report_controls(VIEW, partial(of_simulation, SIMULATION.value, comparison, VIEW.value))
    share.matrix_downloads(comparison, VIEW.value)


def show() -> None:
    links.follow("simulate", SIMULATION, VIEW)
    with st.sidebar:
        controls.simulation_controls(SIMULATION)
        controls.view_controls(VIEW)
    simulation = SIMULATION.value
    comparison = remember("simulation", simulation, simulation.comparison)
    sentence, terms = wording.headline(comparison, VIEW.value)
    if unmet := [m.label for m in VIEW.value.chosen if not assumption_holds(m, simulation)]:
        terms += f" This dependence voids the guarantee of {', '.join(unmet)}."
    with st.container(horizontal=True, wrap=False):
        text.finding(sentence, f"{terms} {simulation.describe()}")
        links.share_button(lambda: _share(comparison))
    current = next((name for name, preset in PICTURES.items() if _is_shown(preset)), None)
    st.pills(
        "Pictures from Vovk’s talk",
        list(PICTURES),
        label_visibility="collapsed",
        **controlled("preset", current, lambda name: _apply(name or current)),
    )
    show_matrices(comparison, simulation, VIEW)

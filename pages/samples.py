"""Raw samples: permutation e-values and p-values for two groups."""

from functools import partial
from typing import Any

import streamlit as st

from evalues_core.permutation import MAX_POWER, MAX_RELABELLINGS, Design
from evalues_core.simulation.model import MAX_SEED
from evalues_core.tables import Table
from ui import controls, results, sources, text, uploads, workspace
from ui.state import controlled
from ui.workspace import Desk


def _change(desk: Desk, field: str, value: Any) -> None:
    desk.recipe.update(design=dict(desk.work.recipe.design or {}) | {field: value})


def _bind(desk: Desk, design: Design, field: str) -> dict[str, Any]:
    return controlled(f"design-{field}", getattr(design, field), partial(_change, desk, field))


def _groups(desk: Desk, table: Table, design: Design) -> None:
    names = [name for name in table.frame if name != design.id_column]
    for field, place in zip(("first", "second"), st.columns(2), strict=True):
        marked = [name for name in getattr(design, field) if name in names]
        place.multiselect(
            f"{field.capitalize()} group",
            names,
            placeholder="Choose or type to filter",
            **controlled(f"design-{field}", marked, partial(_change, desk, field)),
        )


def _test_controls(desk: Desk, table: Table, design: Design) -> None:
    st.toggle("Take log₂ first", **_bind(desk, design, "log2"))
    with st.expander("More of the test"):
        controls.select(
            "ID column", list(table.frame), design.id_column, partial(_change, desk, "id_column")
        )
        st.number_input(
            "Power d",
            1,
            MAX_POWER,
            help="The statistic is |Welch t| to this power.",
            **_bind(desk, design, "power"),
        )
        st.number_input(
            "Relabellings",
            1,
            MAX_RELABELLINGS,
            step=1000,
            help="If no more than this many exist, all are used.",
            **_bind(desk, design, "relabellings"),
        )
        st.number_input("Seed", 0, MAX_SEED, **_bind(desk, design, "seed"))
        st.number_input(
            "Drop features with an entry above", value=None, **_bind(desk, design, "drop_above")
        )
        st.caption("Fix these before you look at the results.")


def show() -> None:
    desk = workspace.enter("samples")
    with st.sidebar:
        uploads.table_uploader(
            "samples", "A table with a row for each feature and a column for each sample"
        )
    if (table := sources.chosen_table("samples", desk)) is None or desk is None:
        return
    design = desk.work.recipe.design or Design(first=(), second=())
    with st.sidebar:
        _test_controls(desk, table, design)
    used = [design.id_column, *design.first, *design.second]
    # It stays in one place, open or shut, so that it does not close while samples are being marked.
    sizes = f"{len(design.first)} and {len(design.second)}"
    with st.expander("The two groups of samples", expanded=not desk.work.files.table.example):
        _groups(desk, table, design)
        text.aside(f"{sizes} samples are marked.")
    try:
        analysis = desk.analysis()
    except ValueError as error:
        text.problem(error)
        results.preview(table, used)
        return
    with st.sidebar:
        controls.view_controls(desk.recipe, desk.view, analysis.method)
    results.show_results(desk, analysis, used)

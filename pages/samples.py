"""Raw samples: permutation e-values and p-values for two groups."""

from functools import partial
from typing import Any

import streamlit as st

from evalues_core.permutation import MAX_POWER, MAX_RELABELLINGS, Design
from evalues_core.simulation.model import MAX_SEED
from evalues_core.tables import Table
from ui import controls, results, text, uploads, workspace
from ui.state import controlled
from ui.workspace import RECIPE, SAMPLES, VIEW


def _change(field: str, value: Any) -> None:
    RECIPE.update(design=dict(RECIPE.value.design or {}) | {field: value})


def _bind(design: Design, field: str) -> dict[str, Any]:
    return controlled(f"design-{field}", getattr(design, field), partial(_change, field))


def _groups(table: Table, design: Design) -> None:
    names = [name for name in table.frame if name != design.id_column]
    for field, place in zip(("first", "second"), st.columns(2), strict=True):
        marked = [name for name in getattr(design, field) if name in names]
        place.multiselect(
            f"{field.capitalize()} group",
            names,
            placeholder="Choose or type to filter",
            **controlled(f"design-{field}", marked, partial(_change, field)),
        )


def _test_controls(table: Table, design: Design) -> None:
    st.toggle("Take log₂ first", **_bind(design, "log2"))
    with st.expander("More of the test"):
        controls.select(
            "ID column", list(table.frame), design.id_column, partial(_change, "id_column")
        )
        st.number_input(
            "Power d",
            1,
            MAX_POWER,
            help="The statistic is |Welch t| to this power.",
            **_bind(design, "power"),
        )
        st.number_input(
            "Relabellings",
            1,
            MAX_RELABELLINGS,
            step=1000,
            help="If no more than this many exist, all are used.",
            **_bind(design, "relabellings"),
        )
        st.number_input("Seed", 0, MAX_SEED, **_bind(design, "seed"))
        st.number_input(
            "Drop features with an entry above", value=None, **_bind(design, "drop_above")
        )
        st.caption("Fix these before you look at the results.")


def show() -> None:
    workspace.enter(SAMPLES)
    with st.sidebar:
        uploads.table_uploader(
            SAMPLES, "A table with a row for each feature and a column for each sample"
        )
    if (table := results.chosen_table(SAMPLES)) is None:
        return
    design = RECIPE.value.design or Design(first=(), second=())
    with st.sidebar:
        _test_controls(table, design)
        controls.view_controls(VIEW)
    used = [design.id_column, *design.first, *design.second]
    # It stays in one place, open or shut, so that it does not close while samples are being marked.
    sizes = f"{len(design.first)} and {len(design.second)}"
    with st.expander("The two groups of samples", expanded=not workspace.is_example()):
        _groups(table, design)
        text.aside(f"{sizes} samples are marked.")
    try:
        analysis = workspace.analysis()
    except ValueError as error:
        text.problem(error)
        results.preview(table, used)
        return
    results.show_results(SAMPLES, analysis, used)

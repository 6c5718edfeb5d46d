"""Vovk and Wang's permutation e-values for two groups: an expert's option, and what older saved
analyses of raw samples use."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from evalues_core.permutation import MAX_POWER, MAX_RELABELLINGS, Design
from evalues_core.samples import Plan
from evalues_core.samples.reading import Reading
from evalues_core.simulation.model import MAX_SEED
from evalues_core.tables import Table
from ui import controls, results, sample_sheet, text
from ui.state import attempt, controlled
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


def offer(desk: Desk, matrix: Table, plan: Plan) -> None:
    def switch() -> None:
        sheet = desk.work.files.samples
        layout = Reading(matrix, sheet.table() if sheet else None, plan).layout
        groups = layout.used[layout.group]
        first, second = (groups.index[groups == name] for name in layout.groups)
        design = Design(
            first=first, second=second, id_column=plan.id_column, log2=plan.values == "log"
        )
        desk.recipe.update(design=design)

    if plan.compare and not plan.block and plan.values != "counts":
        hint = "The paper’s own test, feature by feature. It certifies far fewer."
        st.button("Use Vovk and Wang’s e-values", on_click=attempt(switch), help=hint)


def _leave(desk: Desk, design: Design) -> None:
    if desk.work.recipe.plan is None:
        groups = dict.fromkeys(design.first, "first") | dict.fromkeys(design.second, "second")
        frame = pd.DataFrame({"sample": groups.keys(), "group": groups.values()})
        desk.work.use("samples", sample_sheet.as_sheet(frame))
    plan = desk.work.recipe.plan or Plan(id_column=design.id_column)
    desk.recipe.update(design=None, plan=plan, method=None)


def show(desk: Desk, table: Table) -> None:
    design = desk.work.recipe.design or Design(first=(), second=())
    with st.sidebar:
        text.aside("This analysis uses Vovk and Wang’s permutation e-values.")
        st.button("Use the usual, stronger test", on_click=_leave, args=(desk, design))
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
        results.sidebar_controls(desk, analysis)
    results.show_results(desk, analysis, used)

"""Raw samples: a matrix and its design."""

from collections.abc import Mapping
from functools import partial
from itertools import permutations
from typing import Any

import pandas as pd
import streamlit as st

from evalues_core.samples import Plan, suggest_plan
from evalues_core.samples.factors import levels
from evalues_core.samples.plan import MAX_RELABELLINGS
from evalues_core.simulation.model import MAX_SEED
from evalues_core.tables import Question, Table
from ui import controls, questions, results, sample_sheet, sources, text, uploads, welch, workspace
from ui.state import attempt, controlled, remember
from ui.work import progress_bar
from ui.workspace import Desk

_MENUS: dict[str, tuple[str, dict[Any, str]]] = {
    "values": (
        "The values are",
        {"counts": "Counts", "log": "To be logged first", "as-is": "Ready to test"},
    ),
    "design": (
        "Design",
        {"groups": "Groups", "trait": "A numeric trait", "one-sample": "One sample against zero"},
    ),
    "test": ("Test", {"permutation": "Relabel the samples", "model": "Moderated linear model"}),
}
# What was said about one column of the sheet, or one design, is not true of another.
_FORGOTTEN = {"group": ("design", "compare", "test"), "design": ("compare", "test")}


def _answer(desk: Desk, changes: Mapping[str, Any]) -> None:
    forgotten = {name: None for option in changes for name in _FORGOTTEN.get(option, ())}
    if "block" in changes:
        forgotten["test"] = None
    desk.recipe.set(desk.work.recipe.with_options(forgotten | dict(changes)))


def _choice(
    desk: Desk, option: str, matrix: Table, sheet: pd.DataFrame, plan: Plan, place: str = "side"
) -> None:
    """The menu for one decision. An open question repeats it beside the message."""
    groups = levels(sheet[plan.group])[:20] if plan.group in sheet else []
    pairs = {pair: " minus ".join(pair) for pair in permutations(groups, 2)}
    blocks = [name for name in [*sheet.columns[sheet.nunique() < len(sheet)], plan.block] if name]
    menus: dict[str, tuple[str, Any]] = _MENUS | {
        "group": ("Column to test", list(sheet)),
        "compare": ("Compare", ({"": "All groups"} if groups[2:] else {}) | pairs),
        "block": ("Pairs or batches", {"": "None"} | {b: b for b in blocks if b != plan.group}),
        "id_column": ("ID column", list(matrix.frame)),
    }

    def change(new: Any) -> None:
        _answer(desk, {option: new or None} | ({"no_block": not new} if option == "block" else {}))

    unasked = option == "compare" or (option == "block" and place == "side")
    value = getattr(plan, option) or ("" if unasked else None)
    controls.select(*menus[option], value, attempt(change), key=f"{place}-{option}")


def _expert_controls(desk: Desk, matrix: Table, sheet: pd.DataFrame, plan: Plan) -> None:
    def bound(field: str) -> dict[str, Any]:
        change = attempt(lambda value: _answer(desk, {field: value}))
        return controlled(f"plan-{field}", getattr(plan, field), change)

    for option in ("design", "test", "id_column"):
        _choice(desk, option, matrix, sheet, plan)
    hint = "If no more than this many exist, all are used."
    st.number_input(
        "Relabellings", 1, MAX_RELABELLINGS, step=1000, help=hint, **bound("relabellings")
    )
    st.number_input("Seed", 0, MAX_SEED, **bound("seed"))
    st.caption("Fix these before you look at the results.")
    welch.offer(desk, matrix, plan)


def _design(desk: Desk, matrix: Table, given: Plan) -> tuple[pd.DataFrame, Plan]:
    """The sidebar's decisions, and the table of samples. Returns them as they stand."""
    work, sheet = desk.work, sample_sheet.shown(desk, matrix)
    with progress_bar("Reading the samples…"):
        table = work.files.samples.table() if work.files.samples else None
        plan = remember("plan", desk.key, partial(suggest_plan, matrix, table, given))
    with st.sidebar:
        for option in ("group", "compare", "block", "values"):
            if option != "compare" or plan.design == "groups":
                _choice(desk, option, matrix, sheet, plan)
        controls.folded("More of the test", partial(_expert_controls, desk, matrix, sheet, plan))
    return sheet, plan


def show() -> None:
    desk = workspace.enter("samples")
    uploads.phone_uploader("samples")
    with st.sidebar:
        uploads.table_uploader("samples", "A matrix: features in rows, samples in columns")
        if desk is not None and not desk.work.files.table.example:
            uploads.sheet_uploader(desk.work)
    if (matrix := sources.chosen_table("samples", desk)) is None or desk is None:
        return
    recipe = desk.work.recipe
    if recipe.design or recipe.plan is None:
        welch.show(desk, matrix)
        return
    sheet, plan = _design(desk, matrix, recipe.plan)
    # It stays in one place, open or shut, so that it does not close while samples are being marked.
    controls.folded("The samples and their groups", partial(sample_sheet.editor, desk, sheet))
    try:
        analysis = desk.analysis()
    except ValueError as error:
        questions.ask(desk, error, partial(_answer, desk))
        if isinstance(error, Question) and not error.answers:
            with st.container(width=360):
                _choice(desk, error.option, matrix, sheet, plan, "asked")
        text.aside("To set each sample’s group by hand, open “The samples and their groups” above.")
        results.preview(matrix, [plan.id_column])
        return
    with st.sidebar:
        results.sidebar_controls(desk, analysis)
    results.show_results(desk, analysis, [plan.id_column])

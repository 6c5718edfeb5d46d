"""Your data: a results table as it was saved."""

from functools import partial
from typing import Any

import streamlit as st

from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.support.types import MAX_HYPOTHESES
from evalues_core.tables import KINDS, Choices, Question, Table, suggest
from ui import controls, results, sources, text, uploads, workspace
from ui.state import controlled, remember
from ui.workspace import Desk

_SIDES = {"two-sided": "Two-sided", "greater": "Large values", "less": "Small values"}


def _choose(desk: Desk, option: str, column: str | None, value: Any) -> None:
    # What was said about one column must not carry over to another.
    about = dict.fromkeys(("kind", "df", "side")) if option == "column" else {"column": column}
    desk.recipe.update(choices=dict(desk.work.recipe.choices) | about | {option: value})


def _choice(desk: Desk, option: str, table: Table, choices: Choices, place: str) -> None:
    """The widget for one choice. An open question repeats it beside the message."""
    value, change, key = (
        getattr(choices, option),
        partial(_choose, desk, option, choices.column),
        f"{place}-{option}",
    )
    menus = {
        "column": ("Column", list(table.frame)),
        "kind": ("It holds", {name: kind.label for name, kind in KINDS.items()}),
        "side": ("Evidence against the null", _SIDES),
        "id_column": ("ID column", list(table.frame)),
    }
    if option in menus:
        controls.select(*menus[option], value, change, key=key)
    elif option == "df":
        st.number_input(
            "Degrees of freedom",
            min_value=min(value or 1.0, 1.0),
            value=None,
            format="%g",
            step=1.0,
            **controlled(key, value, change),
        )
    elif option == "total":
        st.number_input(
            "Tests run in all",
            1,
            MAX_HYPOTHESES,
            value=None,
            placeholder="Only those listed",
            help="For a filtered list. The tests not listed count as p = 1, or e = 0.",
            **controlled(key, value, change),
        )


def _reading_controls(desk: Desk, table: Table, choices: Choices) -> None:
    extra = {"z": ["side"], "t": ["df", "side"]}.get(choices.kind or "", [])
    for option in ("column", "kind", *extra, "id_column", "total"):
        _choice(desk, option, table, choices, "side")


def _calibrator(desk: Desk) -> None:
    names = {name: words.removeprefix("the ") for name, words in CALIBRATOR_WORDS.items()}
    st.selectbox(
        "Calibrator", names, format_func=names.__getitem__, **desk.recipe.bind("calibrator")
    )


def show() -> None:
    desk = workspace.enter("data")
    with st.sidebar:
        uploads.table_uploader("data", "A results table or a saved analysis")
        uploads.paste_box()
    if (table := sources.chosen_table("data", desk)) is None or desk is None:
        return
    choices = remember("suggested", desk.key, lambda: suggest(table, desk.work.recipe.choices))
    with st.sidebar:
        _reading_controls(desk, table, choices)
    used = [choices.id_column, choices.column]
    try:
        analysis = desk.analysis()
    except ValueError as error:
        text.finding("One question before any bound", table.name)
        text.problem(error)
        if isinstance(error, Question):
            with st.container(width=360):
                _choice(desk, error.option, table, choices, "asked")
        results.preview(table, used)
        return
    with st.sidebar:
        controls.view_controls(desk.recipe, desk.view, analysis.method)
        controls.folded("From p-values to e-values", partial(_calibrator, desk))
    results.show_results(desk, analysis, used)

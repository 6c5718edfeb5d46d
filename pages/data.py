"""Your data: a results table as it was saved."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.support.types import MAX_HYPOTHESES
from evalues_core.tables import KINDS, Choices, Misplaced, Question, Table, suggest
from ui import controls, questions, results, several, sources, text, uploads, workspace
from ui.state import attempt, controlled, remember
from ui.workspace import Desk

_SIDES = {"two-sided": "Two-sided", "greater": "Large values", "less": "Small values"}
_ONE_CLICK: dict[str, dict[object, str]] = {
    "complete": {True: "these are all the tests"},
    "rows": {
        "separate": "each row is a test of its own",
        "copies": "rows with one ID are copies",
        "looks": "rows with one ID are looks at one test",
    },
    "clusters": {
        "independent": "the groups were not found in these data",
        "same-data": "the groups are clusters of these data",
    },
    "placeholders": {
        "drop": "rows with p = 0 and no effect were not tested",
        "keep": "p = 0 is a result",
    },
}


def _answer(desk: Desk, column: str | None, changes: Mapping[str, Any]) -> None:
    """Answers are about the `column` that was recognised, so they fix it."""
    recipe = desk.work.recipe
    recipe = recipe.with_options({"column": recipe.choices.column or column})
    desk.recipe.set(recipe.with_options(changes))


def _choice(desk: Desk, option: str, table: Table, choices: Choices, place: str) -> None:
    """The widget for one choice. An open question repeats it beside the message."""
    value, key = getattr(choices, option), f"{place}-{option}"
    change = attempt(lambda new: _answer(desk, choices.column, {option: new}))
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
            placeholder="If more than are listed",
            help="For a filtered list. The tests not listed count as p = 1, or e = 0.",
            **controlled(key, value, change),
        )


def _reading_controls(desk: Desk, table: Table, choices: Choices) -> None:
    extra = {"z": ["side"], "t": ["df", "side"]}.get(choices.kind or "", [])
    for option in ("column", "kind", *extra, "id_column", "total"):
        _choice(desk, option, table, choices, "side")
    if given := [name for name in _ONE_CLICK if getattr(choices, name)]:
        text.aside(
            f"You said: {'; '.join(_ONE_CLICK[name][getattr(choices, name)] for name in given)}."
        )
        forgotten = dict.fromkeys(given) | {"complete": False}
        st.button("Ask me again", on_click=_answer, args=(desk, choices.column, forgotten))


def _ask(desk: Desk, error: ValueError, table: Table, choices: Choices) -> None:
    questions.ask(desk, error, partial(_answer, desk, choices.column))
    if isinstance(error, Misplaced):
        uploads.offer_its_place(desk.work, error)
    if isinstance(error, Question):
        with st.container(width=360):
            _choice(desk, error.option, table, choices, "asked")


def _calibrator(desk: Desk) -> None:
    names = {name: words.removeprefix("the ") for name, words in CALIBRATOR_WORDS.items()}
    st.selectbox(
        "Calibrator", names, format_func=names.__getitem__, **desk.recipe.bind("calibrator")
    )


def show() -> None:
    desk = workspace.enter("data")
    uploads.phone_uploader("data")
    with st.sidebar:
        uploads.table_uploader("data", "A results table or a saved analysis")
        uploads.paste_box()
    if (table := sources.chosen_table("data", desk)) is None or desk is None:
        return
    choices = remember("suggested", desk.key, lambda: suggest(table, desk.work.recipe.choices))
    if desk.work.recipe.several:  # What suits one list need not suit looks, or other tables.
        choices = desk.work.recipe.choices
    with st.sidebar:
        if not several.has_parts(desk):
            _reading_controls(desk, table, choices)
        several.sidebar(desk, table)
    used = [choices.id_column, choices.column]
    try:
        analysis = desk.analysis()
    except ValueError as error:
        if not several.ask(desk, error, table):
            _ask(desk, error, table, choices)
        results.preview(table, used)
        return
    with st.sidebar:
        results.sidebar_controls(desk, analysis)
        controls.folded("From p-values to e-values", partial(_calibrator, desk))
    results.show_results(desk, analysis, used)

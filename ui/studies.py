"""Several studies: the questions that pick the rule, and what is said of each table."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from evalues_core.figures.tables import table
from evalues_core.several import Part, Several, SeveralHypotheses
from evalues_core.support.types import MAX_HYPOTHESES
from evalues_core.tables import KINDS
from ui import controls, text
from ui.state import attempt, controlled
from ui.workspace import Desk

_QUESTIONS = {
    "What do you want to know?": {
        "any": "Real in any study",
        "all": "Real in every study",
        "each": "Real in which study",
    },
    "Do the studies share samples?": {"apart": "No, none", "shared": "Yes, or I am not sure"},
    "Was the number of studies fixed in advance?": {
        "fixed": "Yes",
        "open": "No, earlier results decided it",
    },
}
_RULES = {
    ("each",): "family",
    ("all",): "replicated",
    ("any", "shared"): "averaged",
    ("any", "apart", "fixed"): "pooled",
    ("any", "apart", "open"): "continued",
}
_NUMBERS = {
    "samples": ("Its number of samples", "Equal weights"),
    "total": ("Tests run in all", "If more than are listed"),
    "df": ("Degrees of freedom", ""),
}


def change(desk: Desk, options: Any) -> None:
    desk.recipe.set(desk.work.recipe.with_options(options))


def rule_questions(desk: Desk) -> None:
    """Each in turn, until the answers name a rule."""
    rule, files = (desk.work.recipe.several or Several()).combine, desk.work.files.digests
    begun, so_far = st.session_state.get("study-answers", (None, ()))
    answers = next((path for path in _RULES if _RULES[path] == rule), None)
    if answers is None:
        answers = so_far if begun == files and so_far not in _RULES else ()

    def answer(place: int, given: str) -> None:
        path = (*answers[:place], given)
        st.session_state["study-answers"] = files, path
        change(desk, {"combine": _RULES.get(path)})

    for place, (label, options) in enumerate(_QUESTIONS.items()):
        if place < len(answers) + (answers not in _RULES):
            value = answers[place] if place < len(answers) else None
            st.pills(
                label,
                list(options),
                format_func=options.__getitem__,
                required=value is not None,
                wrap=True,
                **controlled(f"study-{place}", value, attempt(partial(answer, place))),
            )


def part_control(desk: Desk, number: int, option: str, columns: Sequence[str], place: str) -> None:
    """The widget for one option of one table, if it has one."""
    part = (desk.work.recipe.several or Several()).part(number - 1)
    value, key = getattr(part, option, None), f"{place}-{number}-{option}"
    say = attempt(lambda new: change(desk, {"each": (number, option, new)}))
    menus: dict[str, tuple[str, Any]] = {
        "column": ("Its column", columns),
        "id_column": ("Its ID column", columns),
        "kind": ("It holds", {name: kind.label for name, kind in KINDS.items()}),
    }
    if option in menus:
        controls.select(*menus[option], value, say, key=key)
    elif option in _NUMBERS:
        label, empty = _NUMBERS[option]
        shown = controlled(key, value and round(value), say)
        st.number_input(label, 1, MAX_HYPOTHESES, value=None, placeholder=empty, **shown)
    elif option == "flipped":
        st.checkbox("Its effects are the other way round", **controlled(key, bool(value), say))


def _forget(desk: Desk) -> None:
    several = desk.work.recipe.several or Several()
    desk.recipe.update(several=several.changed(each=[Part(sheet=p.sheet) for p in several.each]))


def table_controls(desk: Desk, rows: SeveralHypotheses | None) -> None:
    for number, (name, study) in enumerate(rows.studies.items() if rows else (), start=1):
        text.aside(f"{name}: column “{study.value_column}”, IDs in “{study.id_column}”.")
        for option in ("samples", "flipped", "total", "column", "id_column"):
            part_control(desk, number, option, list(study.table.frame), "side")
    st.button("Forget my answers about each table", on_click=_forget, args=(desk,))


def overlap_table(rows: SeveralHypotheses) -> None:
    if rows.overlap is None:
        return
    lines = [
        [name, tests, listed, shared, f"{alike:,} of {strong:,}" if strong else "–"]
        for name, tests, listed, shared, strong, alike in rows.overlap.itertuples()
    ]
    header = ["Study", "Tests", "Listed", "Also in another", "Agree with the first"]
    caption = "Matched by ID. Directions are compared where both studies have p < 0.05."
    st.html(table(caption, header, lines))

"""The ways of choosing a set. Each shows its widgets and returns the rule they describe."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from evalues_core.analysis import Analysis, answers, rules
from evalues_core.analysis.recipe import Picker, Way
from evalues_core.analysis.rules import Condition, Rule, Thresholds
from evalues_core.tables import Matches, match_ids, parse_ids
from ui import controls, text
from ui.state import attempt, controlled, pressed, typed
from ui.workspace import Desk

_TESTS = {
    (absolute, sign): f"{'|x|' if absolute else 'x'} {sign}"
    for absolute in (False, True)
    for sign in rules.COMPARISONS
}


def pick(desk: Desk, **changes: Any) -> None:
    desk.recipe.update(picker=dict(desk.work.recipe.picker) | changes)


def _top(desk: Desk, analysis: Analysis, picker: Picker) -> Rule:
    size = min(picker.top, analysis.evidence.listed)
    # With no limits, because the browser would not send a number beyond them, and Keep would then
    # take the one before.
    box = controlled(
        "top", size, lambda r: pick(desk, top=min(max(r, 1), analysis.evidence.listed))
    )
    st.number_input("How many of the strongest", step=1, **box)
    return rules.Top(size=size)


def _largest(desk: Desk, analysis: Analysis, picker: Picker) -> Rule:
    st.slider(
        "True proportion, at least",
        0.01,
        1.0,
        step=0.01,
        format="percent",
        **controlled("proportion", picker.proportion, lambda share: pick(desk, proportion=share)),
    )
    method, alpha = analysis.method.name, analysis.alpha
    return rules.Largest(proportion=picker.proportion, method=method, alpha=alpha)


def _discoveries(desk: Desk, analysis: Analysis, picker: Picker) -> Rule:
    st.select_slider(
        "False discovery rate",
        sorted({*controls.LEVELS, picker.fdr}),
        format_func=lambda fdr: f"{100 * fdr:g}%",
        help="Choose it before you look at the list.",
        **controlled("fdr", picker.fdr, lambda fdr: pick(desk, fdr=fdr)),
    )
    return rules.Discoveries(fdr=picker.fdr)


def _condition(
    number: int, condition: Condition, columns: list[str], change: Callable[[dict[str, Any]], None]
) -> None:
    left, middle, right = st.columns([5, 3, 3], gap="xsmall")
    with left:
        controls.select(
            f"Column {number}", columns, condition.column, lambda name: change({"column": name})
        )
    with middle:
        controls.select(
            f"Test {number}",
            _TESTS,
            (condition.absolute, condition.comparison),
            lambda test: change({"absolute": test[0], "comparison": test[1]}),
        )
    right.number_input(
        f"Value {number}",
        format="%g",
        **controlled(f"value-{number}", condition.value, lambda value: change({"value": value})),
    )


def _thresholds(desk: Desk, analysis: Analysis, picker: Picker) -> Rule:
    if not (columns := analysis.numeric_columns):
        raise ValueError("This table has no column of plain numbers to set a threshold on.")
    chosen = picker.thresholds or answers.usual_thresholds(analysis)
    conditions = list(chosen.conditions) if chosen else [Condition(column=columns[0], value=0.05)]

    def store(new: list[Any]) -> None:
        pick(desk, thresholds={"conditions": new})

    def change(k: int, changes: dict[str, Any]) -> None:
        # As they are now: one message can bring several changes.
        now = desk.work.recipe.picker.thresholds
        latest = now.conditions if now else conditions
        store([dict(old) | changes if i == k else old for i, old in enumerate(latest)])

    for k, condition in enumerate(conditions):
        _condition(k + 1, condition, columns, partial(change, k))
    with st.container(horizontal=True):
        more = pressed("Add a condition", disabled=len(conditions) == rules.MAX_CONDITIONS)
        fewer = pressed("Remove the last", disabled=len(conditions) == 1)
    if more or fewer:
        store([*conditions, conditions[-1]] if more else conditions[:-1])
        st.rerun()
    return Thresholds(conditions=tuple(conditions))


def match_report(desk: Desk, matches: Matches) -> None:
    if matches.unmatched:
        (text.problem if matches.advice else text.aside)(matches.summary)
    better = None if desk.work.recipe.design else matches.better_column
    if better and pressed("Use that column for the IDs"):
        desk.recipe.set(desk.work.recipe.with_options({"id_column": better}))
        st.rerun()
    if matches.advice and not better:
        text.aside("To match another kind of ID, add an annotation table in the sidebar.")


def _listed(desk: Desk, analysis: Analysis, picker: Picker) -> Rule | None:
    column, ids = analysis.rows.id_column, picker.listed.ids if picker.listed else ()
    st.text_area(
        "IDs, one a line or between commas",
        height=140,
        **typed(
            "ids",
            "\n".join(ids),
            attempt(lambda new: pick(desk, listed={"column": column, "ids": parse_ids(new)})),
        ),
    )
    if not ids:
        return None
    match_report(desk, matches := match_ids(analysis.rows, ids)[1])
    return rules.Listed(column=matches.column, ids=ids)


def _outline(desk: Desk, analysis: Analysis, picker: Picker) -> Rule | None:
    text.aside("Drag a box on the plot, or take the lasso from its toolbar.")
    return picker.outline


WAYS: dict[Way, Callable[[Desk, Analysis, Picker], Rule | None]] = {
    "top": _top,
    "thresholds": _thresholds,
    "listed": _listed,
    "volcano": _outline,
    "largest": _largest,
    "fdr": _discoveries,
}

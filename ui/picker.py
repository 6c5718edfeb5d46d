"""The ways of choosing a set. Each shows its widgets and returns the rule they describe."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from evalues_core.analysis import Analysis, rules
from evalues_core.analysis.recipe import Picker, Way
from evalues_core.analysis.rules import Condition, Rule, Thresholds
from evalues_core.support.phrases import listed
from evalues_core.tables import Matches, match_ids, parse_ids
from ui import controls, text
from ui.state import controlled
from ui.workspace import RECIPE, VIEW

_TESTS = {
    (absolute, sign): f"{'|x|' if absolute else 'x'} {sign}"
    for absolute in (False, True)
    for sign in rules.COMPARISONS
}


def pick(**changes: Any) -> None:
    RECIPE.update(picker=dict(RECIPE.value.picker) | changes)


def _top(analysis: Analysis, picker: Picker) -> Rule:
    size = min(picker.top, analysis.evidence.listed)
    st.number_input(
        "How many of the strongest",
        1,
        analysis.evidence.listed,
        **controlled("top", size, lambda r: pick(top=r)),
    )
    return rules.Top(size=size)


def _largest(analysis: Analysis, picker: Picker) -> Rule:
    st.slider(
        "True proportion, at least",
        0.01,
        1.0,
        step=0.01,
        format="percent",
        **controlled("proportion", picker.proportion, lambda share: pick(proportion=share)),
    )
    view = VIEW.value
    method = analysis.comparison.headline(view)
    return rules.Largest(proportion=picker.proportion, method=method.name, alpha=view.alpha)


def _usual_thresholds(analysis: Analysis) -> list[Condition]:
    results, columns = analysis.results, analysis.numeric_columns
    column, kind = results.adjusted_column or results.choices.column, results.choices.kind
    if results.adjusted_column or kind == "p" or column not in columns:
        strong = Condition(column=column if column in columns else columns[0], value=0.05)
    else:
        value = {"neglog10p": 1.3, "loge": 3, "z": 2, "t": 2}.get(str(kind), 20)
        side = results.choices.side
        strong = Condition(column=column, absolute=side == "two-sided", comparison="≥", value=value)
        if side == "less":
            strong = strong.changed(comparison="≤", value=-value)
    if results.effect_column is None:
        return [strong]
    return [strong, Condition(column=results.effect_column, absolute=True, comparison=">", value=1)]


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


def _thresholds(analysis: Analysis, picker: Picker) -> Rule:
    if not (columns := analysis.numeric_columns):
        raise ValueError("This table has no column of plain numbers to set a threshold on.")
    conditions = list(
        picker.thresholds.conditions if picker.thresholds else _usual_thresholds(analysis)
    )

    def store(new: list[Any]) -> None:
        pick(thresholds={"conditions": new})

    def change(k: int, changes: dict[str, Any]) -> None:
        store([*conditions[:k], dict(conditions[k]) | changes, *conditions[k + 1 :]])

    for k, condition in enumerate(conditions):
        _condition(k + 1, condition, columns, partial(change, k))
    with st.container(horizontal=True):
        full = len(conditions) == rules.MAX_CONDITIONS
        st.button(
            "Add a condition", on_click=store, args=([*conditions, conditions[-1]],), disabled=full
        )
        st.button(
            "Remove the last",
            on_click=store,
            args=(conditions[:-1],),
            disabled=len(conditions) == 1,
        )
    return Thresholds(conditions=tuple(conditions))


def match_report(analysis: Analysis, matches: Matches) -> None:
    if matches.advice:
        text.problem(matches.advice)
    elif matches.unmatched:
        text.aside(f"Not in the table: {listed(matches.unmatched, 5)}.")
    if (better := matches.better_column) and analysis.design is None:
        choices = dict(RECIPE.value.choices) | {"id_column": better}
        st.button("Use that column for the IDs", on_click=lambda: RECIPE.update(choices=choices))


def _listed(analysis: Analysis, picker: Picker) -> Rule | None:
    column, ids = analysis.results.choices.id_column, picker.listed.ids if picker.listed else ()
    st.text_area(
        "IDs, one a line or between commas",
        height=140,
        **controlled(
            "ids",
            "\n".join(ids),
            lambda new: pick(listed={"column": column, "ids": parse_ids(new)}),
        ),
    )
    if not ids:
        return None
    match_report(analysis, match_ids(analysis.results, ids)[1])
    return rules.Listed(column=column, ids=ids)


def _outline(analysis: Analysis, picker: Picker) -> Rule | None:
    text.aside("Drag a box on the plot, or take the lasso from its toolbar.")
    return picker.outline


WAYS: dict[Way, Callable[[Analysis, Picker], Rule | None]] = {
    "top": _top,
    "thresholds": _thresholds,
    "listed": _listed,
    "volcano": _outline,
    "largest": _largest,
}

"""Sets: a bound for any set, chosen after looking."""

from functools import partial

import numpy as np
import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.analysis.recipe import Way
from evalues_core.analysis.rules import MAX_CORNERS, NamedSet, Rule
from evalues_core.figures import wording
from evalues_core.figures.data import set_bars, volcano_plot
from evalues_core.report import subjects
from evalues_core.support.types import Ints
from ui import controls, many_sets, picker, results, text, uploads, work, workspace
from ui.chart import Event, chart
from ui.picker import pick
from ui.state import controlled, remember
from ui.workspace import RECIPE, VIEW

_WAYS: dict[Way, str] = {
    "top": "Top r",
    "thresholds": "Thresholds",
    "listed": "List of IDs",
    "volcano": "Box or lasso",
    "groups": "Groups",
    "gmt": "Gene sets",
    "largest": "Largest mostly true",
}


def _effect(analysis: Analysis) -> str | None:
    chosen = RECIPE.value.picker.effect
    return chosen if chosen in analysis.numeric_columns else analysis.results.effect_column


def _options(analysis: Analysis) -> None:
    columns = analysis.numeric_columns
    controls.select(
        "Volcano’s horizontal axis", columns, _effect(analysis), lambda name: pick(effect=name)
    )
    controls.select(
        "Weights",
        {"": "None: every hypothesis counts 1"} | {name: name for name in columns},
        RECIPE.value.weight_column or "",
        lambda name: RECIPE.update(weight_column=name or None),
    )
    with st.container():
        if problem := analysis.weight_problem(RECIPE.value.weight_column):
            text.problem(problem)


def _volcano(analysis: Analysis, rule: Rule | None, positions: Ints) -> None:
    effect = _effect(analysis)

    def outline(event: Event) -> None:
        stride = -(-len(event["outline"]["x"]) // MAX_CORNERS)
        corners = {axis: event["outline"][axis][::stride] for axis in "xy"}
        if len(corners["x"]) > 2:
            pick(way="volcano", outline={"effect": effect, **corners})

    def draw() -> dict[str, object]:
        return volcano_plot(analysis.volcano(effect), analysis.results.ids, positions)

    chart(remember("volcano", (workspace.key(), effect, rule), draw), "volcano", outline)


def _keep(rule: Rule, fallback: str) -> None:
    sets = RECIPE.value.sets
    wanted = name = st.session_state["set-name"].strip() or fallback[:190]
    for copy in range(2, len(sets) + 2):
        if any(kept.name == name for kept in sets):
            name = f"{wanted} ({copy})"
    RECIPE.update(sets=(*sets, {"name": name, "rule": rule}))


def _remove(index: int) -> None:
    sets = RECIPE.value.sets
    RECIPE.update(sets=sets[:index] + sets[index + 1 :])


def _summary(analysis: Analysis, slot: str, name: str, rule: Rule, positions: Ints) -> None:
    view, weights = VIEW.value, RECIPE.value.weight_column
    weights = None if analysis.weight_problem(weights) else weights
    summarise = partial(subjects.set_summary, analysis, view, name, positions, weights)
    with work.progress_bar("Weighing…"):
        st.html(remember(slot, (workspace.key(), view, name, rule, weights), summarise))


def _positions(analysis: Analysis, slot: str, rule: Rule) -> Ints:
    with work.progress_bar("Choosing…"):
        return remember(f"{slot}-rows", (workspace.key(), rule), partial(rule.positions, analysis))


def _current_set(analysis: Analysis) -> None:
    chosen, view = RECIPE.value.picker, VIEW.value
    heading = st.container()
    st.pills(
        "Choose by",
        list(_WAYS),
        format_func=_WAYS.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **controlled("way", chosen.way, lambda way: pick(way=way)),
    )
    picture, widgets = st.columns([3, 2], gap="medium")
    rule: Rule | None = None
    many, positions = None, np.empty(0, np.int64)
    with widgets:
        try:
            if chosen.way in many_sets.WAYS:
                many = many_sets.WAYS[chosen.way](analysis, chosen)
                rule = many.rule if many else None
            else:
                rule = picker.WAYS[chosen.way](analysis, chosen)
            positions = _positions(analysis, "current", rule) if rule else positions
        except ValueError as error:
            text.problem(error)
            rule = None
        name = many.member if many else rule.describe() if rule else ""
        if rule is not None:
            with st.form("keep", clear_on_submit=True, border=False):
                st.text_input(
                    "Name for this set", key="set-name", max_chars=190, placeholder="Optional"
                )
                st.form_submit_button("Keep this set", on_click=_keep, args=(rule, name))
    with heading:
        sentence, terms = wording.headline(analysis.comparison, view)
        if rule is not None:
            sentence, terms = subjects.set_finding(
                analysis, view, many.member if many else "this set", positions
            )
        current = NamedSet(name=name[:190], rule=rule) if rule else None
        source = workspace.available()[workspace.SOURCE.value.name]
        results.heading("sets", analysis, sentence, f"{terms} {source}. {wording.CAUTION}", current)
    with picture:
        if many:
            chart(set_bars(many.bounds, view.chosen, view.alpha), "sets")
        else:
            _volcano(analysis, rule, positions)
    if rule is not None:
        _summary(analysis, "current", name if many else f"This set, {name}", rule, positions)
    if many:
        many_sets.sortable_table(many.bounds, "All sets")


def _kept_sets(analysis: Analysis) -> None:
    st.subheader("Kept sets", anchor=False)
    side_by_side, usable, view = st.container(), {}, VIEW.value
    for index, kept in enumerate(RECIPE.value.sets):
        with st.container(border=True):
            try:
                usable[kept.name] = positions = _positions(analysis, f"set-{index}", kept.rule)
            except ValueError as error:
                text.problem(f"“{kept.name}” does not apply to this table. {error}")
            else:
                _summary(analysis, f"set-{index}", kept.name, kept.rule, positions)
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                text.aside(f"Rule: {kept.rule.describe()}.")
                st.button("Remove", key=f"remove-{index}", on_click=_remove, args=(index,))
    if usable:
        with side_by_side:
            key = workspace.key(), RECIPE.value.sets, view.methods, view.alpha
            bounds = remember("kept", key, partial(analysis.ranked_sets, usable, view))
            many_sets.sortable_table(bounds, "Kept sets")


def show() -> None:
    workspace.enter("sets")
    with st.sidebar:
        results.source_control()
    uploads.show_problem()
    try:
        analysis = workspace.analysis()
    except ValueError as error:
        text.problem(error)
        page = workspace.page_of(workspace.SOURCE.value.name)
        st.page_link(st.Page(lambda: None, url_path=page), label="Settle this first →")
        return
    with st.sidebar:
        _options(analysis)
        controls.view_controls(VIEW)
    _current_set(analysis)
    if RECIPE.value.sets:
        _kept_sets(analysis)

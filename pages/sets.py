"""Sets: a bound for any set, chosen after looking."""

import numpy as np
import streamlit as st

from evalues_core.analysis import Analysis
from evalues_core.analysis.recipe import Way
from evalues_core.analysis.rules import NamedSet
from evalues_core.figures.choosing import usual_effect
from evalues_core.figures.data import set_bars
from evalues_core.figures.display import Display
from evalues_core.inference import claims
from evalues_core.support.phrases import listed
from ui import (
    controls,
    kept_sets,
    many_sets,
    picker,
    results,
    several,
    sources,
    text,
    uploads,
    volcano,
    workspace,
)
from ui.chart import chart
from ui.picker import pick
from ui.state import controlled
from ui.workspace import Desk

_WAYS: dict[Way, str] = {
    "top": "Top r",
    "thresholds": "Thresholds",
    "listed": "List of IDs",
    "volcano": "Box or lasso",
    "groups": "Groups",
    "gmt": "Gene sets",
    "largest": "Largest mostly true",
    "fdr": "Which ones? (FDR)",
}


def _annotation(desk: Desk, analysis: Analysis) -> None:
    if (file := desk.work.files.annotation) is None:
        uploads.annotation_uploader(desk.work, analysis.rows)
    else:
        text.aside(f"{file.name} adds {listed(analysis.rows.annotations, 5)}.")
        st.button("Remove the annotation", on_click=desk.work.use, args=("annotation", None))


def _options(desk: Desk, analysis: Analysis) -> None:
    def turn(name: str) -> None:
        pick(desk, effect=name)
        desk.view.update(volcano_zoom=None)

    columns = analysis.numeric_columns
    controls.select(
        "Volcano’s horizontal axis",
        columns,
        usual_effect(analysis),
        turn,
    )
    controls.select(
        "Weights",
        {"": "None: every hypothesis counts 1"} | {name: name for name in columns},
        analysis.recipe.weight_column or "",
        lambda name: desk.recipe.update(weight_column=name or None),
    )
    with st.container():
        if problem := analysis.weight_problem:
            text.problem(problem)


def _current_set(desk: Desk, display: Display) -> None:
    analysis, chosen = display.analysis, desk.work.recipe.picker
    heading = st.container()
    st.pills(
        "Choose by",
        list(_WAYS),
        format_func=_WAYS.__getitem__,
        required=True,
        wrap=True,
        label_visibility="collapsed",
        **controlled("way", chosen.way, lambda way: pick(desk, way=way)),
    )
    picture, widgets = st.columns([3, 2], gap="medium")
    current, many, positions = None, None, np.empty(0, np.int64)
    with widgets, st.container():
        try:
            if chosen.way in many_sets.WAYS:
                many = many_sets.WAYS[chosen.way](desk, display)
                rule = many.rule if many else None
            else:
                rule = picker.WAYS[chosen.way](desk, analysis, chosen)
            if rule is not None:
                positions = kept_sets.positions_of(desk, display, "current", rule)
                current = NamedSet(name=(many.name if many else rule.describe())[:190], rule=rule)
        except ValueError as error:
            text.problem(error)
    if current is not None:
        with widgets:
            kept_sets.keep_controls(desk, current)
    with heading:
        name = f"“{many.name}”" if many else "this set"
        sentence = analysis.finding(positions, name) if current else analysis.finding()
        results.heading(desk, display, sentence, f"{desk.work.name}. {claims.CAUTION}", current)
    with picture:
        volcano.show(desk, analysis, current.rule if current else None, positions)
        if current is not None and len(positions):
            kept_sets.more_answers(desk, display, current.rule, positions)
    several.set_history(display, positions)
    if current is not None:
        kept_sets.members(display, "this set", positions)
        named = current if many else current.changed(name=f"This set, {current.name}"[:200])
        kept_sets.summary(desk, display, "current", named, positions)
    if many:
        chart(set_bars(many.bounds, display), "sets")
        many_sets.sortable_table(many.bounds, display, "All sets")


def show() -> None:
    desk = workspace.enter("sets")
    if sources.chosen_table("sets", desk) is None or desk is None:
        return
    try:
        analysis = desk.analysis()
    except ValueError as error:
        text.problem(error)
        page = st.Page(lambda: None, url_path=workspace.page_of(desk.work))
        st.page_link(page, label="Settle this first →")
        return
    with st.sidebar:
        _options(desk, analysis)
        controls.folded("Annotation", lambda: _annotation(desk, analysis))
        results.sidebar_controls(desk, analysis)
    display = Display(analysis, desk.work.view)
    _current_set(desk, display)
    if desk.work.listed_sets:
        kept_sets.show(desk, display)

"""What Your data adds for several contrasts, studies or looks."""

from contextlib import suppress
from functools import partial

import streamlit as st

from evalues_core.analysis import DataFile, breakdown, joining
from evalues_core.figures.display import Display
from evalues_core.figures.several import MOST_SETS, history_plot, pictures
from evalues_core.several import Several, TableQuestion
from evalues_core.several.offers import family_offer
from evalues_core.support.types import Ints
from evalues_core.tables import Choices, Question, Table
from ui import controls, looks, questions, studies, text, uploads, work
from ui.chart import chart
from ui.state import attempt, remember
from ui.workspace import Desk


def has_parts(desk: Desk) -> bool:
    """Whether each of several tables is read by its own choices."""
    several = desk.work.recipe.several
    return bool(several and not (several.look or (several.by and several.combine == "family")))


def _add(desk: Desk, file: DataFile) -> str:
    file.table()
    own = desk.work
    own.files, own.recipe = joining.joined(own.files, own.recipe, file, Choices())
    return "data"


def _remove_last(desk: Desk) -> None:
    own = desk.work
    own.files, own.recipe = joining.without_last(own.files, own.recipe)


def _table_controls(desk: Desk) -> None:
    rows = None
    with suppress(ValueError):  # The page says why.
        rows = breakdown.several_of(desk.analysis())
    studies.table_controls(desk, rows)


def sidebar(desk: Desk, table: Table) -> None:
    own, several = desk.work, desk.work.recipe.several or Several()
    if several.look:
        for option in ("look", "size"):
            looks.column_control(desk, table, option, "side")
    if not own.files.table.example and (own.files.more or not several.combine):
        label = "Add later rows" if several.look else "Add another study"
        box = partial(uploads.further_uploader, partial(_add, desk))
        controls.folded(label, box)
    if has_parts(desk):
        controls.folded("Weights, and how each table is read", partial(_table_controls, desk))
    if own.files.more:
        name = text.plain(own.files.more[-1].name)
        st.button(f"Remove {name}", on_click=_remove_last, args=(desk,))
    elif own.recipe.several and not own.files.table.example:
        st.button("Read it as one list", on_click=lambda: desk.recipe.update(several=None))


def ask(desk: Desk, error: ValueError, table: Table) -> bool:
    """Put a question that is about combining. Returns whether it was one."""
    several = desk.work.recipe.several
    if several is None:
        return False
    if isinstance(error, Question) and error.option == "combine" and not several.combine:
        text.finding("How should these tables be combined?", str(error))
        studies.rule_questions(desk)
        return True
    option = error.option if isinstance(error, Question) else ""
    if not has_parts(desk) and option not in Several.model_fields:
        return False
    questions.ask(desk, error, partial(studies.change, desk))
    with st.container(width=360):
        if isinstance(error, TableQuestion):
            option = "samples" if option == "each" and not error.answers else option
            studies.part_control(desk, error.number, option, error.columns, "asked")
        else:
            looks.column_control(desk, table, option, "asked")
    return True


def _offer(desk: Desk) -> None:
    for words, changes in remember("offer", desk.key, lambda: family_offer(desk.table())).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.aside("This file holds other comparisons. Switching loses the joint guarantee.")
            st.button(words, on_click=attempt(_as_family), args=(desk, changes))


def _as_family(desk: Desk, changes: dict[str, object]) -> None:
    """What was said of one contrast is not true of the others."""
    fresh = desk.work.recipe.changed(choices=Choices(sheet=desk.work.recipe.choices.sheet))
    desk.recipe.set(fresh.with_options(changes))


def show(desk: Desk, display: Display) -> None:
    """Beneath the headline: the contrasts, the studies or the history; or else an offer."""
    analysis, own = display.analysis, desk.work
    if (rows := breakdown.several_of(analysis)) is None:
        if not own.recipe.is_raw:
            _offer(desk)
        return
    with work.progress_bar("Bounding each part…"):
        key = desk.key, display.key, own.recipe.sets, own.files.gmt
        first, *others = remember("several", key, partial(pictures, analysis)).items()
    asks = bool(rows.studies or own.files.more) and not (own.recipe.several or Several()).look
    left, right = st.columns(2, gap="medium") if asks or rows.history else (st.container(),) * 2
    with left:
        chart(first[1], "several")
        if rows.contrast_column:
            text.aside(
                f"{first[0]}, at {analysis.confidence} for all cells at once. Your best "
                f"{MOST_SETS} kept sets and gene sets get a row each; add them under Sets."
            )
    with right:
        if asks:
            studies.rule_questions(desk)
    studies.overlap_table(rows)
    if others:
        left, right = st.columns(2, gap="medium")
        with left:
            chart(others[0][1], "history")
    with right:
        if rows.looks is not None:
            looks.player(desk, display, rows.looks)


def set_history(display: Display, positions: Ints) -> None:
    """For the page of sets: the chosen one's bound against time, if there is a history."""
    if (rows := breakdown.several_of(display.analysis)) and rows.history and len(positions):
        chart(history_plot(display.analysis, {"This set": positions}), "history")

"""Choosing among the visitor's analyses and the examples, and closing one."""

import streamlit as st

from evalues_core.support.phrases import quoted
from evalues_core.tables import Table
from ui import controls, text, uploads, workspace
from ui.state import attempt, controlled
from ui.workspace import RAW, Desk


def _turn_to(desk: Desk, sheet: str) -> None:
    recipe = desk.work.recipe
    try:
        table = workspace.read(desk.work.files.table, sheet, raw=recipe.is_raw)
        fresh = uploads.fresh_recipe(table, raw=recipe.is_raw)
    except ValueError:  # The page says why.
        fresh = recipe.changed(choices={"sheet": sheet})
    desk.work.turn_to(sheet, fresh)


def _housekeeping(desk: Desk) -> None:
    space, work = workspace.current(), desk.work
    if others := [other.name for other in space.changed if other is not work]:

        def borrow(name: str) -> None:
            work.borrow(space.works[name], desk.table().frame.columns)
            total = work.recipe.choices.total
            st.session_state["news"] = f"Copied the settings and sets of {quoted(name)}." + (
                f" The number of tests is {total:,}." if total else ""
            )

        controls.select("Copy settings and sets from", others, None, attempt(borrow))
    if work in space.own:
        st.button("Close this table", f"close-{id(work)}", on_click=space.close, args=(work,))


def chooser(page: str, desk: Desk | None) -> None:
    space = workspace.current()
    names = space.names(RAW[page])
    st.pills(
        "Your tables, and examples" if space.own else "Examples",
        names,
        format_func=text.plain,
        required=desk is not None,
        wrap=True,
        **controlled(f"{page}-source", desk and desk.work.name, space.choose),
    )
    if desk is not None:
        if len(sheets := desk.work.sheets) > 1 and not desk.work.recipe.several:
            sheet = desk.work.recipe.choices.sheet
            controls.select("Sheet", sheets, sheet, lambda name: _turn_to(desk, name))
        if space.own:
            controls.folded("Copy settings, or close", lambda: _housekeeping(desk))
    for work in space.closed:
        with st.container(horizontal=True):
            reopen = f"Reopen {text.plain(work.name)}"
            st.button(reopen, f"reopen-{id(work)}", on_click=space.reopen, args=(work,))
            st.button("Discard it", f"discard-{id(work)}", on_click=space.discard, args=(work,))


def chosen_table(page: str, desk: Desk | None) -> Table | None:
    """The sidebar's choice of table and sheet; None, with a message, if there is none to read."""
    with st.sidebar:
        chooser(page, desk)
    if desk is None:
        text.finding("No table is open", "Upload a table or a saved analysis, or pick an example.")
        return None
    try:
        return desk.table()
    except ValueError as error:
        text.problem(error)
        return None

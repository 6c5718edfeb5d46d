"""The table of samples: uploaded or guessed from the matrix, and open to correction."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from evalues_core.analysis import DataFile
from evalues_core.api.frames import as_file
from evalues_core.samples import guess_sheet
from evalues_core.samples.factors import as_text
from evalues_core.tables import Table
from evalues_core.workspace.work import EDITED_SHEET, Work
from ui import text
from ui.state import first_turn, remember
from ui.workspace import Desk


def as_sheet(frame: pd.DataFrame) -> DataFile:
    return replace(as_file(frame.reset_index(drop=True))[0], name=EDITED_SHEET)


def shown(desk: Desk, matrix: Table) -> pd.DataFrame:
    """As text, with blanks where a cell is missing."""
    sheet = desk.work.files.samples

    def read() -> pd.DataFrame:
        return as_text(sheet.table().frame) if sheet else guess_sheet(matrix)

    return remember("sheet", (*desk.work.files.digests, matrix.sheet), read)


def _guess_afresh(work: Work) -> None:
    work.use("samples", None)
    work.recipe = work.recipe.with_options(dict.fromkeys(("group", "design", "compare", "block")))


def editor(desk: Desk, frame: pd.DataFrame) -> None:
    work, state = desk.work, st.session_state
    if work.files.samples is None:
        frame = frame if "block" in frame else frame.assign(block="")
    # The grid holds its edits against the frame that it started from, so that frame is kept until
    # something else changes the sheet.
    start, turn, of = state.get("editor", (None, 0, None))
    if of != (work, work.files, work.recipe.choices.sheet) or f"editor-{turn}" not in state:
        start, turn = frame, first_turn()
    edited = st.data_editor(start, key=f"editor-{turn}", hide_index=True).fillna("")
    if changed := not edited.equals(frame):
        work.use("samples", as_sheet(edited))
    state["editor"] = start, turn, (work, work.files, work.recipe.choices.sheet)
    if changed and not edited.equals(state.get("editor-sent")):
        state["editor-sent"] = edited
        st.rerun()
    source = work.files.samples.name if work.files.samples else "Guessed from the matrix"
    with st.container(horizontal=True, vertical_alignment="center"):
        text.aside(
            f"{source}. Double-click a cell to change it. A blank group leaves a sample out."
        )
        if work.files.samples:
            st.button("Guess it afresh", on_click=_guess_afresh, args=(work,))
        if (removed := work.removed.get("samples")) is not None:
            st.button(
                f"Bring back {text.plain(removed.name)}",
                on_click=work.use,
                args=("samples", removed),
            )

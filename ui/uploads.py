"""Taking in a visitor's files. One that cannot be read leaves their work as it was."""

from collections.abc import Callable

import streamlit as st

from evalues_core import tables
from evalues_core.analysis import DataFile, Recipe
from evalues_core.analysis.files import SAVED_NAME
from evalues_core.figures.view import View
from evalues_core.permutation import Design, guess_groups
from evalues_core.sharing import saved
from evalues_core.support.phrases import quoted
from evalues_core.support.settings import explain
from evalues_core.workspace.work import Work
from ui import internals, keeping, text, workspace
from ui.state import first_turn, go, pressed
from ui.work import progress_bar

# Takes a file, and returns the page that shows it.
Accept = Callable[[DataFile], str]


def fresh_recipe(table: tables.Table, *, raw: bool) -> Recipe:
    """For one sheet, before the visitor has said anything."""
    recipe = Recipe(choices=tables.Choices(sheet=table.sheet))
    if not raw:
        return recipe
    first, second = guess_groups(table.frame) or ((), ())
    taken = {*table.numeric_columns, *first, *second}
    id_column = next((name for name in table.frame if name not in taken), None)
    return recipe.changed(design=Design(first=first, second=second, id_column=id_column))


def open_table(file: DataFile, *, raw: bool) -> str:
    table, space = workspace.read(file, None, raw=raw), workspace.current()
    view = shown.view.unfocused() if (shown := space.shown(raw)) else View()
    new = saved.Saved(file, fresh_recipe(table, raw=raw), view)
    return workspace.page_of(space.upload(new, table.sheets))


def _open_saved(file: DataFile) -> str:
    opened = saved.load(file.data, file.name)
    keeping.TABS.make_room(sum(len(part.data) for part in opened.files.used))
    recipe = opened.recipe
    table = workspace.read(opened.file, recipe.choices.sheet, raw=recipe.is_raw)
    return workspace.page_of(workspace.current().open(opened, table.sheets))


def _use_gene_sets(file: DataFile, work: Work | None) -> str:
    tables.read_gmt(file.data)
    if work is None:
        raise ValueError("It holds gene sets. Upload their table first.")
    work.use_gmt(file)
    work.recipe = work.recipe.changed(picker=work.recipe.picker.changed(way="gmt"))
    workspace.current().choose(work.name)
    return "sets"


def _placed(file: DataFile, accept: Accept) -> str:
    """A file that came through the wrong box goes where it belongs."""
    try:
        return accept(file)
    except tables.Misplaced as misplaced:
        if misplaced.holds == "gene sets":
            page = _use_gene_sets(file, workspace.current().shown())
        elif misplaced.holds in ("results", "samples"):
            page = open_table(file, raw=misplaced.holds == "samples")
        else:
            raise
        st.session_state["news"] = f"{quoted(file.name)} holds {misplaced.holds}, so it went here."
        return page


def offer_its_place(work: Work, misplaced: tables.Misplaced) -> None:
    """Only offered, since a table of results with odd names can look the same."""
    if misplaced.holds == "sample sheet":
        text.aside("Upload the matrix that it describes under Raw samples.")
    elif pressed("Open it under Raw samples", type="primary"):
        _take(work.files.table, lambda file: open_table(file, raw=True), "data")
        workspace.current().close(work.name)
        _redraw("data")


def _take(file: DataFile, accept: Accept, page: str) -> None:
    """Ends by drawing the page that shows the file, or this one with the reason why not."""
    state = st.session_state
    try:
        with progress_bar("Reading the file…"):
            keeping.TABS.make_room(len(file.data))
            page = _open_saved(file) if saved.is_saved(file) else _placed(file, accept)
    except ValueError as error:
        state["problem"] = (
            f"{quoted(file.name)} was not opened. {explain(error)} "
            "What you see is your earlier work, unchanged."
        )
    else:
        state.pop("problem", None)
    state["destination"] = page


def _uploader(label: str, name: str, accept: Accept, page: str) -> None:
    """A box that empties once its file is taken, so the server keeps no second copy."""
    turn = st.session_state.setdefault(f"{name}-turn", first_turn())
    if (upload := st.file_uploader(label, key=f"{name}-{turn}")) is not None:
        _take(DataFile(upload.name, upload.getvalue()), accept, page)
        st.session_state[f"{name}-turn"] = turn + 1
        internals.forget_upload(upload.file_id)
        _redraw(page)


def _redraw(page: str) -> None:
    if (destination := st.session_state.pop("destination")) != page:
        go(destination)
    st.rerun()


def table_uploader(page: str, label: str) -> None:
    raw = bool(workspace.RAW[page])
    _uploader(label, f"{page}-upload", lambda file: open_table(file, raw=raw), page)


def paste_box() -> None:
    with st.expander("Or paste values"), st.form("paste", border=False):
        pasted = st.text_area(
            "A column of values, or a table", key="pasted", persist_state="session"
        )
        if st.form_submit_button("Use these"):
            file = DataFile("Pasted text", pasted.encode(errors="replace"), SAVED_NAME)
            _take(file, lambda file: open_table(file, raw=False), "data")
            _redraw("data")


def gmt_uploader(work: Work) -> None:
    label = "Gene sets, as a GMT file"
    _uploader(label, "gmt-upload", lambda file: _use_gene_sets(file, work), "sets")

"""Taking in a visitor's files. One that cannot be read leaves their work as it was."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from evalues_core.analysis import DataFile, Recipe
from evalues_core.sharing import saved
from evalues_core.support.phrases import quoted
from evalues_core.support.settings import explain
from evalues_core.tables import Question, Table, interpret, value_columns
from ui import text, workspace
from ui.workspace import DATA, SAMPLES, VIEW, Files


def _attempt(file: DataFile, accept: Callable[[DataFile], None]) -> None:
    try:
        accept(file)
    except ValueError as error:
        st.session_state["upload-problem"] = (
            f"{quoted(file.name)} was not opened. {explain(error)} Your current work is unchanged."
        )
    else:
        st.session_state.pop("upload-problem", None)


def _uploader(label: str, name: str, accept: Callable[[DataFile], None]) -> None:
    """A box that empties once its file is taken, so the server keeps no second copy."""
    turn = st.session_state.setdefault(f"{name}-turn", 0)
    upload = st.file_uploader(label, key=f"{name}-{turn}")
    if upload is None:
        return
    _attempt(DataFile(upload.name, upload.getvalue()), accept)
    st.session_state[f"{name}-turn"] = turn + 1
    if (context := get_script_run_ctx()) is not None:
        context.uploaded_file_mgr.remove_file(context.session_id, upload.file_id)  # type: ignore[attr-defined]
    if destination := st.session_state.pop("destination", None):
        st.switch_page(st.Page(lambda: None, url_path=destination))
    st.rerun()


def _open_table(page: str, file: DataFile, *, on_disk: bool = True) -> None:
    """Kept sets and gene sets carry over to a new table; everything does to the same one again."""
    earlier = workspace.own(page)
    if earlier is not None and earlier[0].table.digest == file.digest:
        workspace.switch(workspace.SOURCE.value.name if workspace.files() is earlier[0] else page)
        return
    table = workspace.read(page, file, None)
    if not table.sheets[1:] and not value_columns(table):
        raise ValueError("It has no column of numbers. Gene sets go on the Sets page.")
    gmt, sets = (earlier[0].gmt, earlier[1].sets) if earlier else (None, ())
    recipe = Recipe(sets=sets, **workspace.fresh_reading(page, table))
    files = Files(file, gmt, table.sheets, on_disk)
    workspace.adopt(page, files, recipe, workspace.unfocused(VIEW.value))


def _as_it_was_entered(table: Table, recipe: Recipe) -> Recipe:
    """A saved total that changes nothing is taken out again, lest it stick to another column."""
    total = interpret(table, recipe.choices).hypotheses
    without = recipe.choices.model_copy(update={"total": None})
    with suppress(Question):
        if interpret(table, without).hypotheses == total:
            return recipe.changed(choices=without)
    return recipe


def _open_saved(file: DataFile) -> None:
    opened = saved.load(file.data)
    page = SAMPLES if opened.recipe.design else DATA
    table = workspace.read(page, opened.file, opened.recipe.choices.sheet)
    if opened.gmt is not None:
        workspace.gene_sets(opened.gmt)
    recipe = _as_it_was_entered(table, opened.recipe) if page == DATA else opened.recipe
    files = Files(opened.file, opened.gmt, table.sheets, on_disk=False)
    workspace.adopt(page, files, recipe, opened.view)
    st.session_state["destination"] = page


def table_uploader(page: str, label: str) -> None:
    def accept(file: DataFile) -> None:
        if saved.is_saved(file):
            _open_saved(file)
        else:
            _open_table(page, file)

    _uploader(label, f"{page}-upload", accept)


def paste_box() -> None:
    with st.expander("Or paste values"), st.form("paste", border=False):
        pasted = st.text_area(
            "A column of values, or a table", key="pasted", persist_state="session"
        )
        if st.form_submit_button("Use these"):
            file = DataFile("Pasted text", pasted.encode(errors="replace"))
            _attempt(file, lambda file: _open_table(DATA, file, on_disk=False))


def gmt_uploader() -> None:
    def accept(file: DataFile) -> None:
        workspace.gene_sets(file)
        workspace.use_gene_sets(file)

    _uploader("Gene sets, as a GMT file", "gmt-upload", accept)


def show_problem() -> None:
    with st.container():
        if message := st.session_state.get("upload-problem"):
            text.problem(message)

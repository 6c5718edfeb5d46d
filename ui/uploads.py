"""Taking in a visitor's files. One that cannot be read leaves their work as it was."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from evalues_core import tables
from evalues_core.analysis import DataFile, Recipe
from evalues_core.analysis.files import SAVED_NAME
from evalues_core.figures.view import TABLE_VIEW
from evalues_core.samples import Plan, guess_sheet
from evalues_core.sharing import saved
from evalues_core.workspace.tabs import Arrival
from evalues_core.workspace.work import Work
from ui import arrivals, keeping, workspace
from ui.state import draft, pressed

# Takes a file, and returns the page that shows it.
Accept = Callable[[DataFile], str]
_MOST_SAMPLES = 500  # In a sheet that has a column named like a p-value.


def fresh_recipe(table: tables.Table, *, raw: bool) -> Recipe:
    """For one sheet, before the visitor has said anything."""
    recipe = Recipe(choices=tables.Choices(sheet=table.sheet))
    if not raw:
        return recipe
    return recipe.changed(plan=Plan())


def _check_matrix(table: tables.Table) -> None:
    """Raises `Misplaced` if it is plainly something else."""
    if len(guess_sheet(table)) >= 4:
        return
    if tables.suggest(table).column:
        raise tables.Misplaced("The file is a table of results.", "results")
    with suppress(tables.Question):
        try:
            tables.interpret(table)
        except tables.Misplaced as misplaced:
            if misplaced.holds != "samples":
                raise


def open_table(file: DataFile, *, raw: bool) -> str:
    table, space = workspace.read(file, None, raw=raw), workspace.current()
    if raw:
        _check_matrix(table)
    view = shown.view.unfocused() if (shown := space.shown(raw)) else TABLE_VIEW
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
    work.use("gmt", file)
    work.recipe = work.recipe.changed(picker=work.recipe.picker.changed(way="gmt"))
    workspace.current().choose(work.name)
    return "sets"


def _use_sheet(file: DataFile, work: Work | None) -> str:
    table = file.table()
    if len(table.frame) > _MOST_SAMPLES and tables.suggest(table).column:
        raise tables.Misplaced("The file is a table of results.", "results")
    if work is None or work.files.table.example:
        raise ValueError("It is a sample sheet. Upload its matrix under Raw samples first.")
    work.use("samples", file)
    workspace.current().choose(work.name)
    return "samples"


def _placed(file: DataFile, accept: Accept) -> str:
    """A file that came through the wrong box goes where it belongs."""
    try:
        return accept(file)
    except tables.Misplaced as misplaced:
        if misplaced.holds == "gene sets":
            page = _use_gene_sets(file, workspace.current().shown())
        elif misplaced.holds == "sample sheet":
            page = _use_sheet(file, workspace.current().shown(raw=True))
        elif misplaced.holds in ("results", "samples"):
            page = open_table(file, raw=misplaced.holds == "samples")
        else:
            raise
        st.session_state["news"] = f"{misplaced} It has been opened here, where it belongs."
        return page


def offer_its_place(work: Work, misplaced: tables.Misplaced) -> None:
    """Only offered, since a table of results with odd names can look the same."""

    def move(file: DataFile) -> str:
        space = workspace.current()
        if misplaced.holds == "sample sheet":
            page = _use_sheet(file, space.shown(raw=True))
        else:
            page = open_table(file, raw=True)
        if space.shown() is not work:
            space.close(work)
        return page

    if pressed("Open it under Raw samples", type="primary"):
        _take("move", work.files.table, move)


def _take(box: str, file: DataFile, accept: Accept, upload: str = "") -> None:
    def open_it(file: DataFile) -> str:
        return _open_saved(file) if saved.is_saved(file) else _placed(file, accept)

    arrivals.receive(box, Arrival(file, open_it, st.session_state["page"], upload))


def _uploader(label: str, box: str, accept: Accept) -> None:
    """A box that empties once its file is taken, so the server keeps no second copy."""
    key = arrivals.box_key(box)

    def changed() -> None:
        if st.session_state.get(key) is None:
            arrivals.withdraw(box)

    if (upload := st.file_uploader(label, key=key, on_change=changed)) is not None:
        _take(box, DataFile(upload.name, upload.getvalue()), accept, upload.file_id)


def table_uploader(page: str, label: str, name: str = "upload") -> None:
    raw = bool(workspace.RAW[page])
    _uploader(label, f"{page}-{name}", lambda file: open_table(file, raw=raw))


def phone_uploader(page: str) -> None:
    """A phone folds the sidebar away, so it gets a second box on the page itself."""
    with st.container(key="phone-only"):
        table_uploader(page, "Use your own file", "phone-upload")


def paste_box() -> None:
    with st.expander("Or paste values"):
        pasted, box = draft("pasted")
        st.text_area("A column of values, or a table", **box)
        if pressed("Use these"):
            file = DataFile("Pasted text", pasted.encode(errors="replace"), SAVED_NAME)
            _take("paste", file, lambda file: open_table(file, raw=False))


def further_uploader(accept: Accept) -> None:
    _uploader("A table of the same hypotheses", "further-upload", accept)


def gmt_uploader(work: Work) -> None:
    label = "Gene sets, as a GMT file"
    _uploader(label, "gmt-upload", lambda file: _use_gene_sets(file, work))


def sheet_uploader(work: Work) -> None:
    label = "Its sample sheet, if you have one"
    _uploader(label, "sheet-upload", lambda file: _use_sheet(file, work))


def annotation_uploader(work: Work, rows: tables.TableHypotheses) -> None:
    def accept(file: DataFile) -> str:
        tables.annotated(rows, file.table())
        work.use("annotation", file)
        return "sets"

    _uploader("A table with your IDs and other names for them", "annotation-upload", accept)

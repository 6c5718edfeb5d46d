"""The Share menu's report and tables. They bring pandas, so a page imports this only when asked."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from evalues_core import tables
from evalues_core.analysis.rules import NamedSet
from evalues_core.figures.display import Display
from evalues_core.figures.printed.choices import FIGURES, FORMATS, WIDTHS
from evalues_core.figures.view import MAX_NOTES, MAX_TITLE, View
from evalues_core.report import answering, exports, html
from evalues_core.support import progress
from ui import downloads, text
from ui.state import Stored

_WIDTH_WORDS = {1: "One column", 2: "Two columns"}


def download_table(label: str, name: str, build: Callable[[], pd.DataFrame]) -> None:
    def csv() -> bytes:
        with progress.part(0, 0.7):
            frame = build()
        with progress.part(0.7, 1):
            return tables.to_csv(frame)

    downloads.button(label, f"{name}.csv", csv)


def _with_table(display: Display) -> bool:
    """The choice is made for one file, so that the next is never given away unasked."""
    analysis = display.analysis
    if analysis.files is None:
        return False
    why_not = answering.unavailable(analysis) or answering.too_large(analysis)
    ticked = st.checkbox(
        "Include the table, so that readers can try their own lists",
        key=f"with-table-{analysis.files.table.digest}",
        disabled=bool(why_not),
        help="The report then holds every ID, annotation, effect and value.",
    )
    if why_not:
        text.aside(why_not)
    return ticked and not why_not


def report_controls(display: Display, store: Stored[View], shown: NamedSet | None = None) -> None:
    """`shown` is the set on the screen, which the volcano takes."""
    st.text_input("Title of the report", max_chars=MAX_TITLE, **store.bind("title", text=True))
    st.text_area("Your notes", max_chars=MAX_NOTES, height=68, **store.bind("notes", text=True))
    report = partial(html.render, display, with_table=_with_table(display), shown=shown)
    hint = "One HTML file that opens offline."
    downloads.button("Download the report", "report.html", report, hint)


def _figure(display: Display, show: str, form: str, width: int, shown: NamedSet | None) -> bytes:
    from evalues_core.figures.printed.writing import write  # matplotlib is slow to import.

    return write(display, show, form, width, shown)


def figure_controls(display: Display, shown: NamedSet | None = None) -> None:
    of_table = display.analysis.files is not None
    figures = [name for name in FIGURES if of_table or name in ("heatmaps", "curves")]
    with st.container(horizontal=True):
        first = figures.index("volcano") if of_table else 0
        show = st.selectbox("Figure for a paper", figures, first, str.capitalize, width=125)
        width = st.selectbox("Width", list(WIDTHS), 1, _WIDTH_WORDS.__getitem__, width=135)
        form = st.selectbox("Format", FORMATS, 0, str.upper, width=90)
    build = partial(_figure, display, show, form, width, shown)
    hint = f"{WIDTHS[width]} mm wide, with text of at least 7 pt, zoomed as on the screen."
    downloads.button("Download the figure", f"{show}.{form}", build, hint)


def matrix_downloads(display: Display, shown: NamedSet | None = None) -> None:
    figure_controls(display, shown)
    with st.container(horizontal=True):
        download_table("Curves as CSV", "curves", partial(exports.curves, display))
        download_table("Visible cells as CSV", "matrix", partial(exports.visible_cells, display))
    st.caption(f"A window over {exports.window_side(display)} rows or columns is sampled evenly.")

"""The Share menu: a link, the report, the saved analysis and tables. Files are built on click."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from evalues_core.figures.view import MAX_NOTES, MAX_TITLE, View
from evalues_core.inference.comparison import Comparison
from evalues_core.report import exports, html
from evalues_core.report.subjects import Subject
from evalues_core.tables import to_csv
from ui.state import Stored


def download(label: str, name: str, build: Callable[[], bytes], hint: str | None = None) -> None:
    st.download_button(label, build, name, on_click="ignore", help=hint)


def download_table(
    label: str, name: str, build: Callable[[], pd.DataFrame], hint: str | None = None
) -> None:
    download(label, f"{name}.csv", lambda: to_csv(build()), hint)


def report_controls(store: Stored[View], subject: Callable[[], Subject]) -> None:
    view = store.latest()
    st.text_input("Title of the report", max_chars=MAX_TITLE, **store.bind("title"))
    st.text_area("Your notes", max_chars=MAX_NOTES, height=68, **store.bind("notes"))
    download(
        "Download the report",
        "report.html",
        lambda: html.render(subject(), view()),
        "One HTML file that opens offline.",
    )


def matrix_downloads(comparison: Comparison, view: View) -> None:
    def window() -> pd.DataFrame:
        return exports.matrix_window(comparison, view, comparison.window(view, view.chosen))

    side = exports.window_side(comparison, view)
    with st.container(horizontal=True):
        download_table("Curves as CSV", "curves", partial(exports.curves, comparison, view))
        download_table("Visible cells as CSV", "matrix", window)
    st.caption(
        f"A window over {side} rows or columns is sampled evenly. For SVG and PNG, use the buttons "
        "at the top right of a figure."
    )

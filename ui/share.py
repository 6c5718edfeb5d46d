"""The Share menu's report and tables. They bring pandas, so a page imports this only when asked."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from evalues_core import tables
from evalues_core.figures.display import Display
from evalues_core.figures.view import MAX_NOTES, MAX_TITLE, View
from evalues_core.report import exports, html
from evalues_core.support import progress
from ui import downloads
from ui.state import Stored


def download_table(label: str, name: str, build: Callable[[], pd.DataFrame]) -> None:
    def csv() -> bytes:
        with progress.part(0, 0.7):
            frame = build()
        with progress.part(0.7, 1):
            return tables.to_csv(frame)

    downloads.button(label, f"{name}.csv", csv)


def report_controls(display: Display, store: Stored[View]) -> None:
    st.text_input("Title of the report", max_chars=MAX_TITLE, **store.bind("title"))
    st.text_area("Your notes", max_chars=MAX_NOTES, height=68, **store.bind("notes"))
    hint = "One HTML file that opens offline."
    downloads.button("Download the report", "report.html", partial(html.render, display), hint)


def matrix_downloads(display: Display) -> None:
    with st.container(horizontal=True):
        download_table("Curves as CSV", "curves", partial(exports.curves, display))
        download_table("Visible cells as CSV", "matrix", partial(exports.visible_cells, display))
    st.caption(
        f"A window over {exports.window_side(display)} rows or columns is sampled evenly. For SVG "
        "and PNG, use the buttons at the top right of a figure."
    )

"""What surrounds every page: its styles, whose work it shows, messages, and downloads."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st

from evalues_core.figures import assets
from ui import arrivals, downloads, internals, server, stopping, tab, text, work

_HERE = Path(__file__).parent


@cache
def _styles() -> str:
    own = (_HERE / "page.css").read_text(encoding="utf-8")
    return f"<style>{assets.stylesheet()}{own}</style>"


@cache
def _icon() -> str:
    return (_HERE / "icon.svg").read_text(encoding="utf-8")


def _messages() -> None:
    """Fixed to the screen, so that old numbers are never taken for the result of a failed step."""
    state = st.session_state
    if problem := state.get("problem"):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.problem(problem)
            st.button("Dismiss", on_click=state.pop, args=("problem", None))
    said = state["said"] = {kind: state.pop(kind) for kind in ("refusal", "news") if kind in state}
    if refusal := said.get("refusal"):
        text.problem(refusal)
    if news := said.get("news"):
        text.news(news)


def show(title: str, path: str, page: Callable[[], None], *, about_tables: bool = False) -> None:
    st.set_page_config(f"{title} · E-values Explorer", _icon(), layout="wide")
    st.session_state.update(page=path, subject=None)
    st.html(_styles())
    with (hidden := st.container(key="hidden")):
        tab.greet(wait=about_tables)
    with (tray := st.container(key="tray")):
        bar = stopping.bar()
        _messages()
    with st.empty():
        if not server.warm.is_set():
            with st.spinner("Compiling the methods for this computer. Later starts are quicker."):
                server.warm.wait()
    with work.shown_on(bar):
        with suppress(work.Held), work.progress_bar("Working…"):  # For work without its own words.
            page()
        with tray:
            stopping.offer_to_go_on(bar)
        with hidden:
            tab.take_stock()
        arrivals.finish()
        downloads.finish(hidden)
    state = st.session_state
    state["drawn"] = internals.forget_old_widgets(state.get("drawn", frozenset()))

"""What comes before every page: the tab's title, the styles, and the wait on a first start."""

from functools import cache
from pathlib import Path

import streamlit as st

from ui import server, text

_HERE = Path(__file__).parent


@cache
def _styles() -> str:
    from evalues_core.figures.base import stylesheet

    return f"<style>{stylesheet()}{(_HERE / 'page.css').read_text(encoding='utf-8')}</style>"


@cache
def _icon() -> str:
    return (_HERE / "icon.svg").read_text(encoding="utf-8")


def start_page(title: str) -> None:
    st.set_page_config(f"{title} · E-values Explorer", _icon(), layout="wide")
    if not server.warm.is_set():
        with st.spinner("Compiling the methods for this computer. Later starts are quicker."):
            server.warm.wait()
    st.html(_styles())
    with st.container():
        if refusal := st.session_state.pop("refusal", None):
            text.problem(refusal)

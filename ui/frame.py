"""What comes before every page: the tab's title, the styles, and the wait on a first start."""

from functools import cache
from pathlib import Path

import streamlit as st

from evalues_core.figures import assets
from ui import server, text

_HERE = Path(__file__).parent


@cache
def _styles() -> str:
    own = (_HERE / "page.css").read_text(encoding="utf-8")
    return f"<style>{assets.stylesheet()}{own}</style>"


@cache
def _loader() -> str:
    """Comes before any waiting, so that the browser reads Plotly while the server gets ready.

    Escape would close a menu before its text box has been sent, so it leaves the box first.
    """
    return f"""<script>
        window.evaluesScript ??= document.head.appendChild(
            Object.assign(document.createElement("script"), {{src: "{server.script_address()}"}}));
        window.evaluesEscape ??= (event) =>
            event.key === "Escape" && event.target.matches("textarea, [data-testid=stTextInput] *")
            && event.target.blur();
        addEventListener("keydown", window.evaluesEscape, true);
    </script>"""


@cache
def _icon() -> str:
    return (_HERE / "icon.svg").read_text(encoding="utf-8")


def start_page(title: str) -> None:
    st.set_page_config(f"{title} · E-values Explorer", _icon(), layout="wide")
    st.session_state["page"] = title
    st.html(_styles())
    with st.container(key="loader"):
        st.html(_loader(), unsafe_allow_javascript=True)
    with st.empty():
        if not server.warm.is_set():
            with st.spinner("Compiling the methods for this computer. Later starts are quicker."):
                server.warm.wait()
        if refusal := st.session_state.pop("refusal", None):
            text.problem(refusal)

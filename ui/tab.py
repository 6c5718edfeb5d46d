"""Which browser tab this is. Its work outlives Streamlit's session, which ends with a reload."""

from pathlib import Path
from typing import Any

import streamlit as st

from evalues_core.support.phrases import listed, quoted
from evalues_core.workspace.tabs import Tab
from ui import internals, keeping, server

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STOCK = """
export default function ({ data }) {
  window.evaluesTab?.note(data);
}
"""
_NOT_SENT = "It is larger than its box allows, or the connection was lost while it was sent."


def current() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = keeping.TABS.new(session := internals.session_id())
        keeping.watch(session)
    return st.session_state["tab"]


def complain(problem: str) -> None:
    """Add to the message that stays on the screen until it is dismissed."""
    st.session_state["problem"] = f"{st.session_state.get('problem') or ''} {problem}".strip()


def _loss(tables: list[str]) -> str:
    what = f"Your work on {listed(tables)} is" if tables else "Your settings are"
    return (
        f"{what} gone: the server was restarted, or this tab was away for longer than it keeps "
        f"work (up to {keeping.HOURS:g} hours)."
        + " Upload the file or a saved analysis again."
        * bool(tables)
    )


def _meet(said: dict[str, Any]) -> None:
    state, fresh = st.session_state, current()
    tab = keeping.TABS.resume(str(said.get("token")), fresh, internals.is_connected)
    tables = [str(name) for name in said.get("tables") or ()]
    state["lost"] = bool(said.get("lost") or (tables and tab is None))
    if tab is None and (tables or said.get("settings")):
        state["problem"] = _loss(tables)
    elif tab not in (None, fresh):
        state["tab"] = tab
        if tab.preparing:
            complain(
                f"A reload or a lost connection ended the download of {listed(tab.preparing)}."
            )
            tab.preparing = []
        if said.get("afresh"):  # Unlike a reload or Back, opening a link again applies it again.
            tab.followed = [link for link in tab.followed if link != st.query_params.get("s")]
    state["met"] = True


def greet(*, wait: bool) -> None:
    """Learn from the browser whose work to show. It also starts loading Plotly.

    Pages about a table `wait` for the answer, lest they show an example in an upload's place.
    """
    state = st.session_state
    data = {"token": current().token, "met": "met" in state, "wait": wait}
    data |= {"plotly": server.script_address(), "received": current().received}
    data["place"] = f"{internals.session_id()}/{state['page']}"
    component = st.components.v2.component("evalues_tab", js=_SCRIPT, isolate_styles=False)
    heard = component(
        data=data, key="greeting", on_hello_change=lambda: None, on_dropped_change=lambda: None
    )
    said = heard.get("hello")
    if isinstance(dropped := heard.get("dropped"), dict):
        why = _NOT_SENT if dropped.get("failed") else "The page was left before it had arrived."
        complain(f"{quoted(str(dropped.get('name')))} was not opened. {why}")
    if "met" not in state and isinstance(said, dict):
        _meet(said)
        st.rerun()
    if "met" not in state and wait:
        st.stop()


def take_stock() -> None:
    """Tell the browser what work there is, so that it can say what is gone after a restart."""
    tab = current()
    stock = {"token": tab.token, "tables": tab.tables, "settings": bool(tab.settings)}
    stock["lost"] = st.session_state.get("lost") and not (tab.workspace and tab.workspace.works)
    component = st.components.v2.component("evalues_stock", js=_STOCK, isolate_styles=False)
    component(data=stock, key="stock")

"""Which browser tab this is. Its work outlives Streamlit's session, which ends with a reload."""

from pathlib import Path
from typing import Any

import streamlit as st

from evalues_core.support.phrases import listed
from evalues_core.workspace.tabs import Tab
from ui import internals, keeping, server

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_STOCK = """
export default function ({ data }) {
  window.evaluesTab?.note(data);
}
"""


def current() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = keeping.TABS.new(session := internals.session_id())
        keeping.watch(session)
    return st.session_state["tab"]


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
    if tab is None and (tables or said.get("settings")):
        state["problem"], state["lost"] = _loss(tables), bool(tables)
    elif tab not in (None, fresh):
        state["tab"] = tab
        state.pop("followed", None)  # A link was applied to the fresh tab, and must be again.
    state["met"] = True


def greet(*, wait: bool) -> None:
    """Learn from the browser whose work to show. It also starts loading Plotly.

    Pages about a table `wait` for the answer, lest they show an example in an upload's place.
    """
    state = st.session_state
    data = {"token": current().token, "met": "met" in state, "wait": wait}
    data["plotly"] = server.script_address()
    component = st.components.v2.component("evalues_tab", js=_SCRIPT, isolate_styles=False)
    said = component(data=data, key="greeting", on_hello_change=lambda: None).get("hello")
    if "met" not in state and isinstance(said, dict):
        _meet(said)
        st.rerun()
    if "met" not in state and wait:
        st.stop()


def take_stock() -> None:
    """Tell the browser what work there is, so that it can say what is gone after a restart."""
    tab = current()
    stock = {"token": tab.token, "tables": tab.tables, "settings": bool(tab.settings)}
    component = st.components.v2.component("evalues_stock", js=_STOCK, isolate_styles=False)
    component(data=stock, key="stock")

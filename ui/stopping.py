"""The Stop button. Streamlit's own leaves the page half drawn, and the next click undoes it."""

import streamlit as st

from ui import arrivals, downloads, tab, text
from ui.work import Bar


def _stop() -> None:
    if not (arrivals.waiting() or downloads.waiting()):
        st.session_state["stopped"] = tab.situation()
    arrivals.give_up()
    downloads.give_up()


def _is_stopped() -> bool:
    """Until the visitor goes on, or asks for something else."""
    if st.session_state.get("stopped") != tab.situation():
        st.session_state.pop("stopped", None)
    return "stopped" in st.session_state


def bar() -> Bar:
    """A page's own long work waits for the visitor's files, and stays stopped."""
    with st.container(key="busy", horizontal=True, wrap=False, vertical_alignment="center"):
        place = st.empty()
        st.button("Stop", key="stop-work", on_click=_stop)
    return Bar(place, lambda: arrivals.waiting() or downloads.waiting() or _is_stopped())


def offer_to_go_on(bar: Bar) -> None:
    if _is_stopped() and bar.held:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.note("Stopped, so some results are missing.")
            st.button("Continue", on_click=st.session_state.pop, args=("stopped", None))

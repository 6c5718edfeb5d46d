"""The Stop button. Streamlit's own leaves the page half drawn, and the next click undoes it."""

from typing import Any

import streamlit as st

from ui import arrivals, downloads, tab, text
from ui.work import Bar


def _without_notes(settings: Any) -> object:
    return settings.changed(title="", notes="") if hasattr(settings, "notes") else settings


def _asked() -> tuple[object, object]:
    """Whose work the page does, and all that it depends on. Pages about one table share it."""
    if (work := st.session_state.get("subject")) is not None:
        files = list(map(id, work.files.used))  # Not themselves, which must be free to go.
        return work.recipe.is_raw, (work.name, files, work.recipe, _without_notes(work.view))
    settings = {name: _without_notes(value) for name, value in tab.current().settings.items()}
    return st.session_state["page"], settings


def _stops() -> dict[object, object]:
    return st.session_state.setdefault("stops", {})


def _stop(bar: Bar) -> None:
    if bar.held or not (arrivals.waiting() or downloads.waiting()):
        _stops().update([_asked()])
    arrivals.give_up()
    downloads.give_up()


def _go_on() -> None:
    _stops().pop(_asked()[0], None)


def _is_stopped() -> bool:
    """Until the visitor goes on, or asks for something else."""
    if not (stops := _stops()):
        return False
    whose, what = _asked()
    if stops.get(whose) != what:
        stops.pop(whose, None)
    return whose in stops


def bar() -> Bar:
    """A page's own long work waits for the visitor's files, and stays stopped."""
    with st.container(key="busy", horizontal=True, wrap=False, vertical_alignment="center"):
        bar = Bar(st.empty(), lambda: arrivals.waiting() or downloads.waiting() or _is_stopped())
        st.button("Stop", key="stop-work", on_click=_stop, args=(bar,))
    return bar


def offer_to_go_on(bar: Bar) -> None:
    if _is_stopped() and bar.held:
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            text.note("Stopped, so some results are missing.")
            st.button("Continue", on_click=_go_on)

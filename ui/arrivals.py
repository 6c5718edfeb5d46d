"""Files that have reached the server. One stays with its tab until it is opened or given up, so
leaving the page, a reload or a lost connection only interrupts the reading."""

import streamlit as st

from evalues_core.support.phrases import quoted
from evalues_core.support.settings import explain
from evalues_core.workspace.tabs import Arrival
from ui import internals, keeping, tab, text
from ui.state import first_turn, go
from ui.work import progress_bar


def box_key(box: str) -> str:
    """It changes once the box's file is dealt with, which empties the box."""
    return f"{box}-{st.session_state.setdefault(f'{box}-turn', first_turn())}"


def waiting() -> bool:
    return bool(tab.current().arrivals)


def receive(box: str, arrival: Arrival) -> None:
    state, here = st.session_state, tab.current()
    if box in here.arrivals and here.arrivals[box].upload != arrival.upload:
        withdraw(box)
    if box not in here.arrivals and not state.pop("withdrawn", False):
        state["problem"] = None
    here.arrivals[box], here.received = arrival, here.received + 1
    _open(box)


def withdraw(box: str) -> None:
    """The box may be sending another file, so it keeps its key, and the message outlasts that."""
    if (arrival := tab.current().arrivals.pop(box, None)) is not None:
        _refuse(arrival, "It was taken out of the box before it had been read.")
        internals.forget_upload(arrival.upload)
        st.session_state["withdrawn"] = True


def finish() -> None:
    """Go on with a file whose reading was interrupted."""
    if waiting():
        _open(next(iter(tab.current().arrivals)))


def give_up() -> None:
    for box in list(tab.current().arrivals):
        _end(box, "You stopped the reading.")


def _refuse(arrival: Arrival, why: str) -> None:
    tab.complain(f"{quoted(arrival.file.name)} was not opened. {why}")


def _end(box: str, problem: str | None) -> None:
    arrival = tab.current().arrivals[box]
    if problem:
        _refuse(arrival, f"{problem} Any numbers here are from your earlier work, unchanged.")
    st.session_state[f"{box}-turn"] = first_turn()
    internals.forget_upload(arrival.upload)
    tab.current().arrivals.pop(box, None)


def _open(box: str) -> None:
    """Ends by drawing the page again, or the file's own page if the visitor has not moved on."""
    state, arrival = st.session_state, tab.current().arrivals[box]
    try:
        with progress_bar(f"Reading {text.plain(arrival.file.name)}…", first=True):
            keeping.TABS.make_room()
            page = arrival.accept(arrival.file)
    except ValueError as error:
        _end(box, explain(error))
        st.rerun()
    except Exception:  # Or it would be tried again on every page.
        _end(box, "The reading failed.")
        raise
    _end(box, None)
    if arrival.page != state["page"]:
        state.setdefault("news", f"{quoted(arrival.file.name)} has been opened.")
    elif page != state["page"]:
        go(page)
    st.rerun()

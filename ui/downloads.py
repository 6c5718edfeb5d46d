"""Downloads, built on the visitor's own thread: they show progress, stop when the tab has gone, and
never queue behind another visitor's. Streamlit's deferred downloads do none of that."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ui import internals, text, work
from ui.state import pressed

_SAVE = """
export default function ({ data: { address, name, ticket }, setTriggerValue }) {
  if (window.evaluesSaved !== ticket) {
    window.evaluesSaved = ticket;
    Object.assign(document.createElement("a"), { href: address, download: name }).click();
  }
  setTriggerValue("saved", ticket);
}
"""


@dataclass
class _Job:
    name: str
    build: Callable[[], bytes]
    data: bytes | None = None
    ticket: str = field(default_factory=secrets.token_hex)


def _jobs() -> list[_Job]:
    return st.session_state.setdefault("downloads", [])


def button(label: str, name: str, build: Callable[[], bytes], hint: str | None = None) -> None:
    if pressed(label, help=hint) and all(job.name != name for job in _jobs()):
        _jobs().append(_Job(name, build))


def finish(tray: DeltaGenerator, hidden: DeltaGenerator) -> None:
    """Call last. A job outlasts any change on the page, until it is saved or stopped."""
    jobs = _jobs()
    if not jobs:
        return
    job = jobs[0]
    if job.data is None:
        place = tray.empty()
        with place.container(key="building", horizontal=True, vertical_alignment="center"):
            st.button("Stop the download", on_click=jobs.clear)
            try:
                with work.progress_bar(f"Preparing {job.name}…", at_once=True):
                    job.data = job.build()
            except ValueError as error:
                jobs.remove(job)
                text.problem(error)
                return
        place.empty()
    data = {
        "address": internals.serve_file(job.data, job.name),
        "name": job.name,
        "ticket": job.ticket,
    }

    def saved() -> None:
        jobs[:] = [other for other in jobs if other is not job]

    with hidden:
        component = st.components.v2.component("evalues_save", js=_SAVE, isolate_styles=False)
        component(data=data, key=f"save-{job.ticket}", on_saved_change=saved)

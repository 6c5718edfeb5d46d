"""Downloads, built on the visitor's own thread: they show progress, stop when the tab has gone, and
never queue behind another visitor's. Streamlit's deferred downloads do none of that."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from evalues_core.support.settings import explain
from ui import internals, tab, work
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
    asked: object  # What it was asked for by, and of.
    build: Callable[[], bytes]
    data: bytes | None = None
    ticket: str = field(default_factory=secrets.token_hex)


def _jobs() -> list[_Job]:
    return st.session_state.get("downloads", [])


def _queue(jobs: list[_Job]) -> None:
    st.session_state["downloads"], tab.current().preparing = jobs, [job.name for job in jobs]


def waiting() -> bool:
    return bool(_jobs())


def give_up() -> None:
    _queue([])


def _situation() -> object:
    """All that a download depends on."""
    shown = st.session_state.get("subject")
    return dict(tab.current().settings), shown and (shown.files, shown.recipe, shown.view)


def button(label: str, name: str, build: Callable[[], bytes], hint: str | None = None) -> None:
    if pressed(label, help=hint):
        asked = label, name, hint, _situation()
        if all(job.asked != asked for job in _jobs()):
            _queue([*_jobs(), _Job(name, asked, build)])


def finish(hidden: DeltaGenerator) -> None:
    """Call last. A job outlasts any change on the page, until it is saved or stopped."""
    jobs = _jobs()
    if not jobs:
        return
    job = jobs[0]
    if job.data is None:
        more = f", and then {len(jobs) - 1} more" * (len(jobs) > 1)
        try:
            with work.progress_bar(f"Preparing {job.name}{more}…", first=True):
                job.data = job.build()
        except ValueError as error:
            _queue(jobs[1:])
            st.session_state["problem"] = explain(error)
            st.rerun()
    data = {
        "address": internals.serve_file(job.data, job.name, job.ticket),
        "name": job.name,
        "ticket": job.ticket,
        "run": secrets.token_hex(),  # The browser answers again if a newer rerun hid its answer.
    }

    def saved() -> None:
        _queue([other for other in _jobs() if other is not job])

    with hidden:
        component = st.components.v2.component("evalues_save", js=_SAVE, isolate_styles=False)
        component(data=data, key=f"save-{job.ticket}", on_saved_change=saved)

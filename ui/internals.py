"""Everything that leans on Streamlit's or its server's internals. Each has a test of its own."""

import socket
import sys
from contextlib import suppress
from functools import cache

from starlette.formparsers import MultiPartParser
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import cli_util, net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.web.server.server_util import get_url

open_browser = cli_util.open_browser
address_of = get_url


def keep_data_on_this_machine() -> None:
    # Streamlit would ask an outside service for this machine's address, for its banner and
    # whenever a page from an unknown origin connects. It has no setting to turn that off.
    net_util.get_external_ip = cache(lambda: None)
    net_util.get_internal_ip = lambda: None
    # An upload over 1 MB would pass through a temporary file.
    MultiPartParser.spool_max_size = sys.maxsize


def without_delay(app: ASGIApp) -> ASGIApp:
    """Streamlit leaves Nagle's algorithm on, which holds back every rerun's reply for 40 ms."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            with suppress(AttributeError, OSError):  # Only uvicorn shows its socket this way.
                connection = send.__self__.transport.get_extra_info("socket")  # type: ignore[attr-defined]
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        await app(scope, receive, send)

    return serve


def session_id() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def close_session(session: str) -> None:
    """Left to itself, Streamlit holds a session until another one ends. Its loop even holds the
    latest one after that, so the session is emptied too."""
    server = runtime.get_instance()
    info = server._session_mgr.get_session_info(session)
    server.close_session(session)
    if info is not None:
        empty(info.session.session_state)


def empty(state: SessionState) -> None:
    state.clear()
    state._new_widget_state.widget_metadata.clear()  # Callbacks hold what they were drawn for.


def forget_old_widgets(recent: frozenset[str]) -> frozenset[str]:
    """Streamlit keeps the callback of every widget it ever drew, and with it discarded tables.

    This spares the `recent` ones, which may yet be heard from, and this run's, which it returns.
    """
    if (context := get_script_run_ctx()) is None:
        return recent
    drawn = context.shared.widget_ids_this_run.snapshot()
    widgets = context.session_state._state._new_widget_state.widget_metadata
    for name, widget in list(widgets.items()):
        # A component's events have an entry of their own, which is named after the component's.
        owner = name[name.find("$$ID") :].removesuffix("__events")
        if not (owner in drawn or owner in recent or widget.persist_state):
            widgets.pop(name, None)
    return drawn


def browser_has(key: str) -> bool:
    """Whether the browser's latest message had a value for this widget."""
    if (context := get_script_run_ctx()) is None:
        return False
    state = context.session_state._state
    return state.get_widget_id_from_key(key) in state._new_widget_state.states


def forget_upload(file_id: str) -> None:
    if (context := get_script_run_ctx()) is not None:
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def serve_file(data: bytes, name: str, ticket: str) -> str:
    """A relative address at which the file can be downloaded until two more reruns have ended."""
    manager = runtime.get_instance().media_file_mgr
    # The address is a hash of the type, the name and only samples of a large file. Without the
    # ticket, a report could be served in the place of one that differs in a few digits.
    kind = f"application/octet-stream; ticket={ticket}"
    return manager.add(data, kind, "download", name, is_for_static_download=True).lstrip("/")

"""Each private name that ui/internals.py relies on. A failure means that an upgrade moved it."""

import asyncio
import gc
import inspect
import re
import socket
from pathlib import Path
from types import SimpleNamespace

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.runtime import Runtime
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext
from streamlit.runtime.session_manager import SessionManager
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.testing.v1 import AppTest
from streamlit.web.server import server_util

from ui import internals

ROOT = Path(__file__).parents[2]


def test_no_other_file_reaches_into_streamlit():
    files = [ROOT / "app.py", *ROOT.glob("ui/**/*.py"), *ROOT.glob("pages/**/*.py")]
    private = r"(?m)^\s*from streamlit(?!\.delta_generator)|^\s*import streamlit\."
    reaching = [file.name for file in files if re.search(private, file.read_text(encoding="utf-8"))]
    assert reaching == ["internals.py"]


def test_the_address_lookups_that_are_turned_off_are_the_ones_in_use():
    internals.keep_data_on_this_machine()
    assert (net_util.get_external_ip(), net_util.get_internal_ip()) == (None, None)
    assert "net_util.get_external_ip" in inspect.getsource(server_util)


def test_the_size_that_is_raised_is_the_one_at_which_uploads_spill_to_disk():
    assert "max_size=self.spool_max_size" in inspect.getsource(MultiPartParser)


def test_nagles_algorithm_is_turned_off():
    class Protocol:
        async def send(self, message): ...

    async def app(*_): ...

    with socket.socket() as line:
        protocol = Protocol()
        protocol.transport = SimpleNamespace(get_extra_info={"socket": line}.get)
        asyncio.run(internals.without_delay(app)({"type": "websocket"}, None, protocol.send))
        assert line.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_sessions_can_be_named_checked_and_closed():
    assert "session_id" in ScriptRunContext.__dataclass_fields__
    for method in (Runtime.is_active_session, Runtime.close_session):
        assert list(inspect.signature(method).parameters) == ["self", "session_id"]


def test_an_ended_session_can_be_found_and_emptied():
    assert "self._session_mgr =" in inspect.getsource(Runtime.__init__)
    assert hasattr(SessionManager, "get_session_info")
    state = SessionState()
    state["table"] = state._new_widget_state.widget_metadata["button"] = object()
    internals.empty(state)
    assert not state.filtered_state
    assert not state._new_widget_state.widget_metadata


def test_a_widget_that_is_gone_lets_go_of_what_it_was_drawn_for():
    def script():
        import weakref

        import streamlit as st

        from ui import internals

        state, table = st.session_state, {"rows"}
        tables = state.setdefault("tables", [])
        tables.append(weakref.ref(table))
        st.button("Discard", key=str(len(tables)), on_click=print, args=(table,))
        state["drawn"] = internals.forget_old_widgets(state.get("drawn", frozenset()))

    app = AppTest.from_function(script).run().run().run()
    gc.collect()
    assert [table() is None for table in app.session_state["tables"]] == [True, False, False]


def test_a_widget_is_known_to_have_reached_the_browser_once_that_has_answered():
    def script():
        import streamlit as st

        from ui import internals

        st.text(internals.browser_has("box"))
        st.checkbox("Box", key="box")

    app = AppTest.from_function(script).run()
    assert app.text[0].value == "False"
    assert app.run().text[0].value == "True"


def test_a_components_events_are_named_after_it():
    name = _make_trigger_id("$$ID-1-chart", "events")
    assert name[name.find("$$ID") :] == "$$ID-1-chart__events"


def test_a_taken_upload_is_forgotten(monkeypatch):
    uploads = MemoryUploadedFileManager("/upload")
    uploads.add_file("s", UploadedFileRec("f", "genes.csv", "text/csv", b"p"))
    context = SimpleNamespace(uploaded_file_mgr=uploads, session_id="s")
    monkeypatch.setattr(internals, "get_script_run_ctx", lambda: context)
    internals.forget_upload("f")
    assert uploads.get_files("s", ["f"]) == []


def test_each_download_gets_a_relative_address_of_its_own(monkeypatch):
    storage = MemoryMediaFileStorage("/media")
    server = SimpleNamespace(media_file_mgr=MediaFileManager(storage))
    monkeypatch.setattr(internals.runtime, "get_instance", lambda: server)
    for digit in "12":
        report = bytes(10**6) + digit.encode() + bytes(3 * 10**6)
        folder, name = internals.serve_file(report, "report.html", digit).split("/")
        assert folder == "media"
        assert storage.get_file(name).content[10**6] == ord(digit)


def test_the_address_can_be_printed_and_opened():
    assert re.fullmatch(r"http://localhost:\d+", internals.address_of("localhost"))
    assert list(inspect.signature(internals.open_browser).parameters) == ["url"]

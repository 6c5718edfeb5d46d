from streamlit.testing.v1 import AppTest

from evalues_core.analysis import DataFile
from evalues_core.workspace.tabs import Arrival, Tab


def test_a_file_that_breaks_the_reader_is_given_up():
    def exhaust(file):
        raise MemoryError

    tab = Tab(None, arrivals={"box": Arrival(DataFile("huge.csv", b""), exhaust, "data")})
    app = AppTest.from_string("from ui import arrivals; arrivals.finish()", default_timeout=60)
    app.session_state["tab"] = tab
    assert app.run().exception
    assert "'huge.csv' was not opened" in app.session_state["problem"]
    assert not app.run().exception

import gc
import weakref

import pytest

from evalues_core.analysis import DataFile, Recipe
from evalues_core.figures.view import View
from evalues_core.sharing.saved import Saved
from evalues_core.workspace.tabs import Arrival, Tabs
from evalues_core.workspace.workspace import Workspace

HOUR = 3600


class Server:
    def __init__(self):
        self.now = 0
        self.tabs = Tabs(budget=100, lifetime=24 * HOUR, clock=lambda: self.now)

    def visit(self, session, size, *, leave=True):
        tab = self.tabs.new(session)
        self.tabs.make_room(size)
        tab.workspace = Workspace()
        tab.workspace.upload(Saved(DataFile(session, bytes(size)), Recipe(), View()))
        if leave:
            self.tabs.leave(session)
        self.now += 1
        return tab.token

    def back(self, token, connected=()):
        self.tabs.tidy()
        return self.tabs.resume(token, self.tabs.new("new"), connected.__contains__)


def test_work_waits_overnight_and_is_then_really_freed():
    server = Server()
    token = server.visit("a", 10)
    server.now += 12 * HOUR
    file = weakref.ref(server.back(token).workspace.shown().files.table)
    server.tabs.leave("new")
    server.now += 25 * HOUR
    assert server.back(token) is None
    gc.collect()
    assert file() is None


def test_the_budget_pushes_out_whoever_left_first_and_never_a_connected_tab():
    server = Server()
    here = server.visit("here", 40, leave=False)
    first, second, _ = (server.visit(name, 30) for name in "abc")
    assert server.back(first) is None
    assert server.back(second).tables == ["b"]
    with pytest.raises(ValueError, match="Close and discard a table"):
        server.visit("large", 31)
    assert server.back(here).tables == ["here"]


def test_pasted_text_is_kept_for_its_tab_and_counts_against_the_budget():
    server = Server()
    tab = server.tabs.new("a")
    tab.drafts["pasted"] = "x" * 60
    server.tabs.leave("a")
    assert not server.tabs.tidy()
    server.visit("b", 41)
    assert server.back(tab.token) is None


def test_a_file_that_is_being_read_counts_unless_it_is_here_already():
    server = Server()
    tab = server.back(server.visit("a", 60))
    tab.arrivals["box"] = Arrival(DataFile("again", bytes(60)), str, "data")
    server.tabs.make_room()
    tab.arrivals["box"] = Arrival(DataFile("other", b"x" * 60), str, "data")
    assert tab.tables == ["a", "other"]
    with pytest.raises(ValueError, match="too little"):
        server.tabs.make_room()


def test_a_duplicated_tab_gets_a_copy():
    server = Server()
    token = server.visit("a", 10, leave=False)
    twin = server.back(token, connected=["a"])
    twin.workspace.close(work := twin.workspace.shown())
    twin.workspace.discard(work)
    assert twin.token != token
    assert server.back(token).tables == ["a"]


def test_a_guessed_token_gets_nothing():
    server = Server()
    assert server.back(server.visit("a", 10)[:-1]) is None

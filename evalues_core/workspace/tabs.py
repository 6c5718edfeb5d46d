"""Each browser tab's work, kept in memory between connections, within a budget and a lifetime."""

from __future__ import annotations

import secrets
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from evalues_core.analysis import DataFile
    from evalues_core.workspace.workspace import Workspace

MAX_TABS = 5000


@dataclass(frozen=True)
class Arrival:
    """A file that is yet to be opened."""

    file: DataFile
    accept: Callable[[DataFile], str]  # Opens it, and returns the page that shows it.
    page: str  # Where it was given.
    upload: str = ""  # The server's name for its own copy.


@dataclass(eq=False)
class Tab:
    """Only the tab knows its `token`, which is never part of an address."""

    session: str | None
    token: str = field(default_factory=secrets.token_urlsafe)
    settings: dict[str, Any] = field(default_factory=dict)
    workspace: Workspace | None = None
    arrivals: dict[str, Arrival] = field(default_factory=dict)  # By the box that they came in.
    received: int = 0  # How many files have ever arrived.
    followed: list[str | None] = field(default_factory=list)  # Links that have been applied.
    drafts: dict[str, str] = field(default_factory=dict)  # Typed, and not yet used.
    preparing: list[str] = field(default_factory=list)  # Downloads, which end with the session.
    left: float = 0.0  # When its session ended.

    @property
    def tables(self) -> list[str]:
        """The names of the analyses that hold any work."""
        works = [*self.workspace.changed, *self.workspace.closed] if self.workspace else []
        return [work.name for work in works] + [a.file.name for a in self.arrivals.values()]

    @property
    def held(self) -> list[DataFile]:
        """A file that is uploaded again will be dropped for its double, so it is not counted."""
        files = list(self.workspace.held) if self.workspace else []
        new = [arrival.file for arrival in list(self.arrivals.values())]
        return files + [file for file in new if not any(_same(file, old) for old in files)]


def _same(one: DataFile, other: DataFile) -> bool:
    return len(one.data) == len(other.data) and one.digest == other.digest


class Tabs:
    """Over the budget, the work of the tab that left first goes first. A connected tab's stays."""

    def __init__(
        self, *, budget: float, lifetime: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.budget, self.lifetime = budget, lifetime  # Bytes and seconds.
        self._clock = clock
        self._tabs: dict[str, Tab] = {}
        self._lock = threading.RLock()

    def new(self, session: str) -> Tab:
        return self._added(Tab(session))

    def _added(self, tab: Tab) -> Tab:
        with self._lock:
            self._tabs[tab.token] = tab
        return tab

    def resume(self, token: str, instead_of: Tab, connected: Callable[[str], bool]) -> Tab | None:
        """The tab with this token, if it is still kept.

        Duplicating a tab copies its token. The duplicate gets a copy, so neither changes the other.
        """
        with self._lock:
            if (tab := self._tabs.get(token)) is None or tab is instead_of:
                return tab
            self._tabs.pop(instead_of.token, None)
            if tab.session and connected(tab.session):
                workspace = tab.workspace and tab.workspace.duplicate()
                twin = Tab(None, settings=dict(tab.settings), workspace=workspace)
                twin.followed, twin.drafts = list(tab.followed), dict(tab.drafts)
                tab = self._added(twin)
            tab.session = instead_of.session
            return tab

    def leave(self, session: str) -> None:
        with self._lock:
            for tab in [tab for tab in self._tabs.values() if tab.session == session]:
                tab.session, tab.left = None, self._clock()
                if not (tab.settings or tab.tables or tab.drafts or tab.preparing):
                    del self._tabs[tab.token]

    def _size(self, *, connected_only: bool = False) -> int:
        tabs = [tab for tab in self._tabs.values() if tab.session or not connected_only]
        held = {file for tab in tabs for file in tab.held}
        drafts = [text for tab in tabs for text in list(tab.drafts.values())]
        return sum(len(file.data) for file in held) + sum(map(len, drafts))

    def tidy(self, room: int = 0) -> bool:
        """Forget work that is past its lifetime, or in the way of `room` bytes. True if any was."""
        with self._lock:
            before, excess = len(self._tabs), self._size() + room - self.budget
            absent = [tab for tab in self._tabs.values() if not tab.session]
            for tab in sorted(absent, key=lambda tab: tab.left):
                in_the_way = excess > 0 and (tab.held or tab.drafts)
                expired = self._clock() - tab.left > self.lifetime or len(self._tabs) > MAX_TABS
                if in_the_way or expired:
                    del self._tabs[tab.token]
                    excess = self._size() + room - self.budget
            return len(self._tabs) < before

    def make_room(self, size: int = 0) -> None:
        """For the files that have arrived, and this many bytes more."""
        with self._lock:
            if self._size(connected_only=True) + size > self.budget:
                raise ValueError(
                    f"This server keeps up to {self.budget / 2**20:,.0f} MB of files, and those it "
                    "holds leave too little. Close and discard a table, or gzip this one."
                )
            self.tidy(size)

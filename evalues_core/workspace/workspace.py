"""A visitor's named analyses. Opening one never changes another."""

from collections.abc import Iterable
from copy import copy
from typing import Self

from evalues_core.analysis import DataFile
from evalues_core.analysis.rules import unused
from evalues_core.examples import EXAMPLES
from evalues_core.sharing.saved import Saved
from evalues_core.workspace.work import Work

MAX_WORKS = 30
_FIRST_EXAMPLE = {False: "simulated", True: "golub"}


def _title(example: str) -> str:
    return EXAMPLES[example].title.partition(" (")[0]


class Workspace:
    """Results tables and raw samples each have one analysis on show. The `current` one, for
    choosing sets, is whichever was opened or chosen last: merely looking chooses nothing.

    If earlier work was `lost`, no example is shown in its place until one is asked for.
    """

    def __init__(self, *, lost: bool = False) -> None:
        self.works: dict[str, Work] = {}
        self.closed: list[Work] = []
        self.advised: str | None = None  # A method chosen before there was a table to apply it to.
        self._lost = lost
        self._shown: dict[bool | None, str] = {}

    def duplicate(self) -> Self:
        twin = copy(self)
        twin.works = {name: work.duplicate() for name, work in self.works.items()}
        twin.closed, twin._shown = [work.duplicate() for work in self.closed], dict(self._shown)
        return twin

    def shown(self, raw: bool | None = None) -> Work | None:
        """The analysis of raw samples or of a results table; by default, the current one."""
        if (work := self.works.get(self._shown.get(raw, ""))) is not None:
            return work
        own = [work for work in self.own if raw in (None, work.recipe.is_raw)]
        if own or self._lost:
            return own[-1] if own else None
        return self._named(_title(_FIRST_EXAMPLE[bool(raw)]))

    def names(self, raw: bool | None = None) -> list[str]:
        """What can be chosen: the visitor's own analyses, and then the examples."""
        kinds = {work.name: work.recipe.is_raw for work in self.own}
        kinds |= {_title(name): example.is_raw for name, example in EXAMPLES.items()}
        kinds |= {name: work.recipe.is_raw for name, work in self.works.items()}
        return [name for name, kind in kinds.items() if raw in (None, kind)]

    def _named(self, name: str) -> Work:
        if name not in self.works:
            saved = Saved.example(next(key for key in EXAMPLES if _title(key) == name))
            self.works[name] = Work(name, saved.files, saved.recipe, saved.view)
        return self.works[name]

    def choose(self, name: str) -> None:
        if name in self.names():
            self._shown |= {None: name, self._named(name).recipe.is_raw: name}

    @property
    def own(self) -> list[Work]:
        return [work for work in self.works.values() if not work.files.table.example]

    @property
    def changed(self) -> list[Work]:
        """The analyses that opening an example afresh would not bring back."""
        return [work for work in self.works.values() if not _is_untouched(work)]

    @property
    def held(self) -> Iterable[DataFile]:
        return [file for work in (*self.works.values(), *self.closed) for file in work.held]

    def upload(self, saved: Saved, sheets: tuple[str, ...] = ()) -> Work:
        """A file that is here already comes back with all that was said about it."""
        for work in reversed([*self.closed, *self.own]):
            if _same_table(work, saved):
                self.reopen(work)
                return work
        work = self.open(saved, sheets)
        if not work.recipe.is_raw:
            work.recipe, self.advised = work.recipe.changed(method=self.advised), None
        return work

    def open(self, saved: Saved, sheets: tuple[str, ...] = ()) -> Work:
        """A saved analysis or a link. It takes the place only of its double, or of an example that
        nobody has changed."""
        example = saved.file.example
        name = _title(example) if example else saved.file.name
        work = next((work for work in self.works.values() if _is_double(work, saved)), None)
        if work is None:
            if not (example and _is_untouched(self._named(name))):
                self._make_room()
                name = unused(name, self.names())
            work = self.works[name] = Work(name, saved.files, saved.recipe, saved.view, sheets)
        self.choose(work.name)
        return work

    def _make_room(self) -> None:
        if len(self.works) + len(self.closed) >= MAX_WORKS:
            raise ValueError(f"{MAX_WORKS} tables is the limit. Close one and discard it first.")

    def close(self, work: Work) -> None:
        """It can be reopened until it is discarded."""
        if self.works.get(work.name) is work:
            self.closed.append(self.works.pop(work.name))

    def discard(self, work: Work) -> None:
        self.closed = [other for other in self.closed if other is not work]

    def reopen(self, work: Work) -> None:
        if work in self.closed:
            self.discard(work)
            work.name = unused(work.name, self.names())
            self.works[work.name] = work
        self.choose(work.name)

    def advise(self, method: str | None) -> None:
        """Set the method of the results table on show; of an example, the next upload's too."""
        work = self.shown(raw=False)
        if work is not None:
            work.recipe = work.recipe.changed(method=method)
        self.advised = method if work not in self.own else None


def _same_table(work: Work, saved: Saved) -> bool:
    return (work.files.table.digest, work.recipe.is_raw) == (saved.file.digest, saved.recipe.is_raw)


def _is_double(work: Work, saved: Saved) -> bool:
    same_files = work.files.digests == saved.files.digests
    same_place = work.files.table.example == saved.file.example
    return same_files and same_place and (work.recipe, work.view) == (saved.recipe, saved.view)


def _is_untouched(work: Work) -> bool:
    example = work.files.table.example
    undoable = work.removed_sets or work.removed
    return example is not None and not undoable and _is_double(work, Saved.example(example))

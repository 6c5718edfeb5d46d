"""One named analysis in a workspace: its files, its settings, and what can be undone."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from evalues_core.analysis import DataFile, Files, Recipe
from evalues_core.analysis.rules import NamedSet
from evalues_core.figures.view import View
from evalues_core.samples import Plan

Part = Literal["gmt", "samples", "annotation"]

# What was said about one table and may be true of another. That a list is complete never is.
_BORROWED = ("column", "kind", "id_column", "total", "df", "side")


@dataclass(eq=False)
class Work:
    name: str
    files: Files
    recipe: Recipe
    view: View = field(default_factory=View)
    sheets: tuple[str, ...] = ()
    other_sheets: dict[str | None, Recipe] = field(default_factory=dict)
    removed_sets: dict[str, tuple[int, NamedSet]] = field(default_factory=dict)
    removed: dict[Part, DataFile] = field(default_factory=dict)

    def duplicate(self) -> Self:
        twin = copy(self)
        twin.other_sheets, twin.removed_sets = dict(self.other_sheets), dict(self.removed_sets)
        twin.removed = dict(self.removed)
        return twin

    @property
    def held(self) -> list[DataFile]:
        """The visitor's own files that it keeps in memory."""
        return [file for file in (*self.files.used, *self.removed.values()) if not file.example]

    def keep(self, new: NamedSet) -> str:
        """Keep a set, unless it is kept already. Returns its name, which no other set has."""
        if new in self.recipe.sets:
            return new.name
        new = new.named_apart([*self.removed_sets, *(kept.name for kept in self.recipe.sets)])
        self.recipe = self.recipe.keeping(new)
        return new.name

    @property
    def listed_sets(self) -> list[NamedSet]:
        """The kept sets, with the removed ones in their old places, so that nothing shifts."""
        sets = list(self.recipe.sets)
        for place, removed in sorted(self.removed_sets.values(), key=lambda entry: entry[0]):
            sets.insert(place, removed)
        return sets

    def remove_set(self, name: str) -> None:
        for place, kept in enumerate(self.listed_sets):
            if kept.name == name:
                self.removed_sets[name] = place, kept
        self.recipe = self.recipe.changed(sets=[s for s in self.recipe.sets if s.name != name])

    def restore_set(self, name: str) -> None:
        absent = self.removed_sets.keys() - {name}
        self.recipe = self.recipe.changed(
            sets=[s for s in self.listed_sets if s.name not in absent]
        )
        self.removed_sets.pop(name, None)

    def use(self, part: Part, file: DataFile | None) -> None:
        """Replace or remove a file that goes with the table. Passing the `removed` one undoes."""
        old = getattr(self.files, part)
        if (old and old.digest) != (file and file.digest):
            if old is not None:
                self.removed[part] = old
            elif self.removed.get(part) is file:
                del self.removed[part]
            self.files = replace(self.files, **{part: file})  # type: ignore[arg-type]

    def turn_to(self, sheet: str, fresh: Recipe) -> None:
        """Each sheet keeps what was said about it, above all the number of tests."""
        self.other_sheets[self.recipe.choices.sheet] = self.recipe
        said = self.other_sheets.get(sheet, fresh)
        self.recipe = self.recipe.changed(choices=said.choices, design=said.design, plan=said.plan)

    def borrow(self, other: "Work") -> None:
        """Take another analysis's sets, and its settings where nothing has been said here."""
        own, theirs = self.recipe, other.recipe
        if own.is_raw == theirs.is_raw:
            said = {name: getattr(theirs.choices, name) for name in _BORROWED}
            said |= {name: value for name, value in own.choices if value is not None}
            self.recipe = own.changed(choices=said, alpha=theirs.alpha)
            if own.plan == Plan() and own.design is None:
                self.recipe = self.recipe.changed(design=theirs.design, plan=theirs.plan)
            self.use("samples", self.files.samples or other.files.samples)
        for name in ("method", "weight_column"):
            self.recipe = self.recipe.changed(**{name: getattr(own, name) or getattr(theirs, name)})
        for kept in theirs.sets:
            self.keep(kept)
        self.use("gmt", self.files.gmt or other.files.gmt)

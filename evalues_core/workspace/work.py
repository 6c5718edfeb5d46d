"""One named analysis in a workspace: its files, its settings, and what can be undone."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import Self

from evalues_core.analysis import DataFile, Files, Recipe
from evalues_core.analysis.rules import NamedSet
from evalues_core.figures.view import View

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
    removed_gmt: DataFile | None = None

    def duplicate(self) -> Self:
        twin = copy(self)
        twin.other_sheets, twin.removed_sets = dict(self.other_sheets), dict(self.removed_sets)
        return twin

    @property
    def held(self) -> list[DataFile]:
        """The visitor's own files that it keeps in memory."""
        return [file for file in (*self.files.used, self.removed_gmt) if file and not file.example]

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

    def use_gmt(self, gmt: DataFile | None) -> None:
        """Replace or remove the gene sets. Passing `removed_gmt` undoes that."""
        old = self.files.gmt
        if (old and old.digest) != (gmt and gmt.digest):
            self.removed_gmt = old or (None if gmt is self.removed_gmt else self.removed_gmt)
            self.files = replace(self.files, gmt=gmt)

    def turn_to(self, sheet: str, fresh: Recipe) -> None:
        """Each sheet keeps what was said about it, above all the number of tests."""
        self.other_sheets[self.recipe.choices.sheet] = self.recipe
        said = self.other_sheets.get(sheet, fresh)
        self.recipe = self.recipe.changed(choices=said.choices, design=said.design)

    def borrow(self, other: "Work") -> None:
        """Take another analysis's sets, and its settings where nothing has been said here."""
        own, theirs = self.recipe, other.recipe
        if own.is_raw == theirs.is_raw:
            said = {name: getattr(theirs.choices, name) for name in _BORROWED}
            said |= {name: value for name, value in own.choices if value is not None}
            self.recipe = own.changed(choices=said, design=theirs.design, alpha=theirs.alpha)
        for name in ("method", "weight_column"):
            self.recipe = self.recipe.changed(**{name: getattr(own, name) or getattr(theirs, name)})
        for kept in theirs.sets:
            self.keep(kept)
        self.use_gmt(self.files.gmt or other.files.gmt)

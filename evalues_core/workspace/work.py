"""One named analysis in a workspace: its files, its settings, and what can be undone."""

from collections.abc import Container
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from evalues_core.analysis import DataFile, Files, Recipe
from evalues_core.analysis.rules import NamedSet
from evalues_core.figures.view import View
from evalues_core.samples import Plan

Part = Literal["gmt", "samples", "annotation"]

EDITED_SHEET = "The edited table of samples"
_ABOUT_A_COLUMN = ("column", "kind", "df", "side")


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
        """Keep a set, or bring it back. Returns its name, which no other set has."""
        if new in self.listed_sets:
            self.restore_set(new.name)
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
            if old and not (file and old.name == file.name == EDITED_SHEET):  # Edits add up.
                self.removed[part] = old
            elif self.removed.get(part) is file:
                del self.removed[part]
            self.files = replace(self.files, **{part: file})  # type: ignore[arg-type]

    def turn_to(self, sheet: str, fresh: Recipe) -> None:
        """Each sheet keeps what was said about it, above all the number of tests."""
        self.other_sheets[self.recipe.choices.sheet] = self.recipe
        said = self.other_sheets.get(sheet, fresh)
        self.recipe = self.recipe.changed(choices=said.choices, design=said.design, plan=said.plan)

    def borrow(self, other: "Work", columns: Container[str]) -> None:
        """Take another analysis's sets and files, and its settings where none are made here.

        The number of tests comes only from another version of the same file, and that a list is
        complete never does. `columns` are this table's.
        """
        own, theirs = self.recipe, other.recipe
        names = list(_ABOUT_A_COLUMN) if theirs.choices.column in columns else []
        names = [] if own.choices.column not in (None, theirs.choices.column) else names
        names += ["id_column"] * (theirs.choices.id_column in columns)
        names += ["total"] * (self.files.table.name == other.files.table.name)
        said = {name: getattr(own.choices, name) or getattr(theirs.choices, name) for name in names}
        changes = {
            n: getattr(own, n) or getattr(theirs, n) for n in ("method", "weight_column", "signed")
        }
        if own.is_raw == theirs.is_raw:
            changes |= {"choices": dict(own.choices) | said, "alpha": theirs.alpha}
            self.use("samples", self.files.samples or other.files.samples)
        if own.plan == Plan() and theirs.is_raw and own.design is None:
            changes |= {"design": theirs.design, "plan": theirs.plan}
        self.recipe = own.changed(**changes)
        for kept in theirs.sets:
            self.keep(kept)
        self.use("gmt", self.files.gmt or other.files.gmt)
        self.use("annotation", self.files.annotation or other.files.annotation)

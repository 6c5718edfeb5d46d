"""The tab's workspace, and one of its analyses as a page works on it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from evalues_core.analysis import Analysis, DataFile, Recipe
from evalues_core.examples import EXAMPLES
from evalues_core.figures.view import View
from evalues_core.sharing.saved import Saved
from evalues_core.support.settings import Settings
from evalues_core.tables import Table
from evalues_core.workspace.work import Work
from evalues_core.workspace.workspace import Workspace
from ui import links, tab, text
from ui.state import M, Stored, remember
from ui.work import progress_bar

# Whether each page's table is of raw samples. Sets takes either.
RAW = {"data": False, "samples": True, "sets": None}


class Source(Settings):
    """The example that a link is about."""

    name: str


_LINKED: dict[str, type[Settings]] = {"source": Source, "recipe": Recipe, "view": View}


def current() -> Workspace:
    here = tab.current()
    here.workspace = here.workspace or Workspace(lost=st.session_state.get("lost", False))
    return here.workspace


def page_of(work: Work) -> str:
    return "samples" if work.recipe.is_raw else "data"


def read(file: DataFile, sheet: str | None, *, raw: bool) -> Table:
    slot = f"table-{raw}"
    with progress_bar(f"Reading {text.plain(file.name)}…"):
        table = remember(slot, (file.digest, file.name, sheet), lambda: file.table(sheet))
    return remember(slot, (file.digest, file.name, table.sheet), lambda: table)


class _Part(Stored[M]):
    def __init__(self, work: Work, name: str) -> None:
        self.name, self._work = name, work

    @property
    def value(self) -> M:
        return getattr(self._work, self.name)

    def set(self, value: M) -> None:
        setattr(self._work, self.name, value)


class Desk:
    """Its widgets change the analysis that they were drawn for, whichever is shown by then."""

    def __init__(self, page: str, work: Work) -> None:
        self.page, self.work = page, work
        self.recipe: Stored[Recipe] = _Part(work, "recipe")
        self.view: Stored[View] = _Part(work, "view")

    @property
    def key(self) -> tuple[object, ...]:
        """All that the hypotheses depend on."""
        files = replace(self.work.files, gmt=None)
        return *files.digests, files.table.name, self.work.recipe.reading

    def table(self) -> Table:
        recipe = self.work.recipe
        return read(self.work.files.table, recipe.choices.sheet, raw=recipe.is_raw)

    def analysis(self) -> Analysis:
        """Raises a ValueError, often a Question, if the table cannot be used as it stands."""
        recipe, files = self.work.recipe, self.work.files
        with progress_bar("Testing the samples…" if recipe.is_raw else "Checking the table…"):
            slot = f"analysis-{recipe.is_raw}"
            made = remember(slot, self.key, lambda: Analysis(self.table(), recipe, files))
        return made.having(recipe=recipe, files=files)

    @property
    def link(self) -> dict[str, Any] | None:
        """Its settings, if all its files ship with the package so that a link can restore it."""
        files, example = self.work.files, self.work.files.table.example
        if example is None or files.digests != Saved.example(example).files.digests:
            return None
        return {"source": Source(name=example), "recipe": self.work.recipe, "view": self.work.view}


def _open_link(page: str, parts: dict[str, Any]) -> None:
    name, recipe = parts["source"].name, parts["recipe"]
    fits = name in EXAMPLES and EXAMPLES[name].is_raw == recipe.is_raw
    if not fits or RAW[page] not in (None, recipe.is_raw):
        raise ValueError("This link is damaged: it does not name an example that this page shows.")
    example = Saved.example(name)
    current().open(Saved(example.file, recipe, parts["view"], example.gmt))


def enter(page: str) -> Desk | None:
    """Follow a link, and find the analysis that this page shows."""

    def shown() -> dict[str, Any] | None:
        work = current().shown(RAW[page])
        return Desk(page, work).link if work else None

    links.open_once(page, _LINKED, partial(_open_link, page), shown)
    work = st.session_state["subject"] = current().shown(RAW[page])
    return Desk(page, work) if work else None

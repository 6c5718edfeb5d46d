"""The table a visitor is working on. Tables they switch away from keep their settings."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any

import streamlit as st
from pydantic import AfterValidator

from evalues_core.analysis import Analysis, DataFile, Recipe
from evalues_core.examples import EXAMPLES
from evalues_core.report.code import Sources
from evalues_core.settings import Settings
from evalues_core.tables import Matches, Table, match_sets, read_gmt
from evalues_core.view import View
from ui import links, text, work
from ui.state import Stored, remember

# The pages that take a file. An upload goes by its page's name, an example by its own.
DATA, SAMPLES = "data", "samples"
_FIRST_EXAMPLE = {DATA: "simulated", SAMPLES: "golub"}


def _known(name: str) -> str:
    if name not in (*EXAMPLES, DATA, SAMPLES):
        raise ValueError("there is no such example")
    return name


class Source(Settings):
    name: Annotated[str, AfterValidator(_known)] = _FIRST_EXAMPLE[DATA]


@dataclass(frozen=True)
class Files:
    table: DataFile
    gmt: DataFile | None = None
    sheets: tuple[str, ...] = ()
    on_disk: bool = True


def _first_recipe(example: str) -> Recipe:
    return Recipe(choices=EXAMPLES[example].choices, design=EXAMPLES[example].design)


SOURCE = Stored("source", Source())
RECIPE = Stored("recipe", _first_recipe(SOURCE.default.name))
VIEW = Stored("view", View())
STORES: tuple[Stored[Any], ...] = (SOURCE, RECIPE, VIEW)


@cache
def _example_files(name: str) -> Files:
    example = EXAMPLES[name]
    gmt = example.gmt and DataFile("example_sets.gmt", example.gmt())
    return Files(DataFile(example.file_name, example.data()), gmt)


def _uploads() -> dict[str, Files]:
    return st.session_state.setdefault("uploads", {})


def _shelf() -> dict[str, tuple[Recipe, View]]:
    return st.session_state.setdefault("shelf", {})


def page_of(name: str) -> str:
    if name in EXAMPLES:
        return SAMPLES if EXAMPLES[name].design else DATA
    return name


def available() -> dict[str, str]:
    """Each table's title, by its name."""
    own = {name: files.table.name for name, files in _uploads().items() if name not in EXAMPLES}
    return own | {name: f"Example: {example.title}" for name, example in EXAMPLES.items()}


def files() -> Files:
    name = SOURCE.value.name
    return _uploads().get(name) or _example_files(name)


def is_example() -> bool:
    """Whether everything in use ships with the package, so that a link can restore it."""
    return SOURCE.value.name not in _uploads()


def switch(name: str) -> None:
    previous = SOURCE.value.name
    _shelf()[previous] = RECIPE.value, VIEW.value
    st.session_state[f"latest-{page_of(previous)}"] = previous
    st.session_state.pop("upload-problem", None)
    recipe, view = _shelf().get(name) or (_first_recipe(name), unfocused(VIEW.value))
    SOURCE.set(Source(name=name))
    RECIPE.set(recipe)
    VIEW.set(view)


def unfocused(view: View) -> View:
    """The same methods, level and colours, for another table."""
    return view.changed(zoom=None, row=None, column=None, title="", notes="")


def earlier_sets(page: str) -> Recipe:
    """A fresh recipe that keeps the named sets of the upload it replaces."""
    earlier = RECIPE.value if SOURCE.value.name == page else _shelf().get(page, (Recipe(),))[0]
    return Recipe(sets=earlier.sets)


def adopt(page: str, new: Files, recipe: Recipe, view: View) -> None:
    _uploads()[page] = new
    _shelf()[page] = recipe, view
    switch(page)
    RECIPE.set(recipe)
    VIEW.set(view)


def use_gene_sets(gmt: DataFile) -> None:
    _uploads()[SOURCE.value.name] = replace(files(), gmt=gmt)


def enter(page: str) -> None:
    """Follow a link, and make sure that the current table is of the kind this page shows."""
    linked = links.follow(page, *STORES)
    name = SOURCE.value.name
    misplaced = page in _FIRST_EXAMPLE and page_of(name) != page
    if linked and (
        misplaced or name not in EXAMPLES or (page_of(name) == SAMPLES) != bool(RECIPE.value.design)
    ):
        for store in STORES:
            store.set(store.default)
        links.refuse("This link is damaged: it does not name an example that this page can show.")
    if misplaced:
        switch(st.session_state.get(f"latest-{page}", _FIRST_EXAMPLE[page]))


def read(page: str, file: DataFile, sheet: str | None) -> Table:
    def reading() -> Table:
        with st.spinner("Reading the table…", show_time=True):
            return file.table(sheet)

    return remember(f"{page}-table", (file.digest, file.name, sheet), reading)


def table() -> Table:
    return read(page_of(SOURCE.value.name), files().table, RECIPE.value.choices.sheet)


def key() -> tuple[object, ...]:
    """All that the analysis depends on."""
    file, recipe = files().table, RECIPE.value
    return file.digest, file.name, recipe.choices, recipe.design, recipe.calibrator


def analysis() -> Analysis:
    """Raises a ValueError, often a Question, if the table cannot be used as it stands."""
    with work.progress_bar("Relabelling the samples…"):
        slot = f"{page_of(SOURCE.value.name)}-analysis"
        return remember(slot, key(), lambda: Analysis(table(), RECIPE.value))


def gene_sets(gmt: DataFile) -> dict[str, list[str]]:
    return remember("gmt", gmt.digest, lambda: read_gmt(gmt.data))


def matches(current: Analysis) -> Matches | None:
    """Where the GMT file's sets are in the table, if there is such a file."""
    if (gmt := files().gmt) is None:
        return None
    return remember(
        "matches", (key(), gmt.digest), lambda: match_sets(current.results, gene_sets(gmt))
    )


def sources() -> Sources:
    name, own = SOURCE.value.name, files()
    example = EXAMPLES.get(name)
    return Sources(
        example=name if example else None,
        credit=example.credit if example else None,
        on_disk=own.on_disk,
        gmt=own.gmt.name if own.gmt else None,
        example_gmt=is_example(),
    )


def credit() -> None:
    if example := EXAMPLES.get(SOURCE.value.name):
        text.aside(f"{example.description} {example.credit}")

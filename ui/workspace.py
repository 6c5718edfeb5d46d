"""The table a visitor is working on. Tables they switch away from keep their settings."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any

import streamlit as st
from pydantic import AfterValidator

from evalues_core.analysis import Analysis, DataFile, Recipe
from evalues_core.examples import EXAMPLES
from evalues_core.figures.view import View
from evalues_core.permutation import Design, guess_groups
from evalues_core.report.code import Sources
from evalues_core.support.settings import Settings
from evalues_core.tables import Matches, Table, match_sets, read_gmt
from ui import links, text, work
from ui.state import Stored, remember

# The pages that take a file. An upload goes by its page's name, an example by its own.
DATA, SAMPLES = "data", "samples"
# An upload never destroys the one before it, which stays one click away.
UPLOADS = {
    DATA: "Your table",
    f"{DATA}-before": "Your previous table",
    SAMPLES: "Your samples",
    f"{SAMPLES}-before": "Your previous samples",
}
_FIRST_EXAMPLE = {DATA: "simulated", SAMPLES: "golub"}


def _known(name: str) -> str:
    if name not in (*EXAMPLES, *UPLOADS):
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
    return name.removesuffix("-before")


def available() -> dict[str, str]:
    """Each table's title, by its name."""
    given = {name: _uploads()[name].table.name for name in UPLOADS if name in _uploads()}
    return given | {name: f"Example: {example.title}" for name, example in EXAMPLES.items()}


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
    stay()
    recipe, view = _shelf().get(name) or (_first_recipe(name), unfocused(VIEW.value))
    SOURCE.set(Source(name=name))
    RECIPE.set(recipe)
    VIEW.set(view)


def unfocused(view: View) -> View:
    """The same methods, level and colours, for another table."""
    return view.changed(zoom=None, row=None, column=None, title="", notes="")


def own(page: str) -> tuple[Files, Recipe, View] | None:
    """The upload in use on this page, or else its latest, as it stands."""
    name = SOURCE.value.name
    if name in UPLOADS and page_of(name) == page:
        return files(), RECIPE.value, VIEW.value
    return (_uploads()[page], *_shelf()[page]) if page in _uploads() else None


def adopt(page: str, new: Files, recipe: Recipe, view: View) -> None:
    if (before := own(page)) is not None:
        _uploads()[f"{page}-before"], _shelf()[f"{page}-before"] = before[0], before[1:]
    if SOURCE.value.name in UPLOADS and page_of(SOURCE.value.name) == page:
        SOURCE.set(Source(name=page))
    _uploads()[page], _shelf()[page] = new, (recipe, view)
    switch(page)
    RECIPE.set(recipe)
    VIEW.set(view)


def fresh_reading(page: str, table: Table) -> dict[str, Any]:
    """The parts of a recipe that belong to one sheet, before the visitor has said anything."""
    if page == DATA:
        return {"choices": {"sheet": table.sheet}}
    first, second = guess_groups(table.frame) or ((), ())
    taken = {*table.numeric_columns, *first, *second}
    id_column = next((name for name in table.frame if name not in taken), None)
    design = Design(first=first, second=second, id_column=id_column)
    return {"choices": {"sheet": table.sheet}, "design": design}


def change_sheet(sheet: str) -> None:
    """Each sheet keeps what was said about it, above all the number of tests."""
    said = st.session_state.setdefault("sheets", {})
    page, file, recipe = page_of(SOURCE.value.name), files().table, RECIPE.value
    said[page, file.digest, recipe.choices.sheet] = {
        "choices": recipe.choices,
        "design": recipe.design,
    }
    try:
        reading = said.get((page, file.digest, sheet)) or fresh_reading(
            page, read(page, file, sheet)
        )
    except ValueError:  # The page says why.
        reading = {"choices": {"sheet": sheet}}
    RECIPE.update(**reading)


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
        if name in UPLOADS and is_example():
            st.session_state["set-aside"] = name
    elif page not in _FIRST_EXAMPLE and "set-aside" in st.session_state:
        switch(st.session_state["set-aside"])


def stay() -> None:
    """Merely passing an example does not take Sets away from an upload. This makes it stay."""
    st.session_state.pop("set-aside", None)


def read(page: str, file: DataFile, sheet: str | None) -> Table:
    def reading() -> Table:
        with st.spinner("Reading the table…", show_time=True):
            return file.table(sheet)

    slot = f"{page}-table"
    table = remember(slot, (file.digest, file.name, sheet), reading)
    return remember(slot, (file.digest, file.name, table.sheet), lambda: table)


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
    name, used = SOURCE.value.name, files()
    example = EXAMPLES.get(name)
    return Sources(
        example=name if example else None,
        credit=example.credit if example else None,
        on_disk=used.on_disk,
        gmt=used.gmt.name if used.gmt else None,
        example_gmt=is_example(),
    )


def credit() -> None:
    if example := EXAMPLES.get(SOURCE.value.name):
        text.aside(f"{example.description} {example.credit}")

"""`analyse`: from whatever a user has, and their options, to an analysis."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from evalues_core import tables
from evalues_core.analysis import DataFile, Recipe
from evalues_core.analysis.files import EXAMPLE, SAVED_NAME
from evalues_core.analysis.joining import joined
from evalues_core.analysis.rules import NamedSet
from evalues_core.api import frames
from evalues_core.api.exploration import Exploration
from evalues_core.figures.view import TABLE_VIEW, View
from evalues_core.inference.methods import get_method
from evalues_core.sharing import saved
from evalues_core.sharing.saved import Saved
from evalues_core.simulation.model import Simulation
from evalues_core.support.settings import plainly

# A larger file stays on the disk instead of being held.
LARGE_FILE = 50 * 2**20

_COMPANIONS = {"sets": "gmt", "samples": "samples", "annotation": "annotation"}

Source: TypeAlias = str | Path | bytes | pd.DataFrame | pd.Series


def _opened(source: Source) -> Saved:
    if isinstance(source, pd.DataFrame | pd.Series):
        file, choices = frames.as_file(source)
        return Saved(file, Recipe().with_options(choices), TABLE_VIEW)
    if isinstance(source, str) and source.startswith(EXAMPLE):
        return Saved.example(source.removeprefix(EXAMPLE))
    if isinstance(source, bytes):
        file = DataFile("Pasted text", source, SAVED_NAME)
    elif not isinstance(source, str | Path):
        raise TypeError(f"Give a path, a DataFrame or a Series, not a {type(source).__name__}.")
    elif (path := Path(source).expanduser()).stat().st_size > LARGE_FILE:
        file = DataFile(path.name, path.resolve())
    else:
        with path.open("rb") as stream:  # It may be a pipe, which has no size.
            file = DataFile(path.name, stream.read(tables.MAX_UPLOAD + 1))
    return (
        saved.load(file.data, file.name)
        if saved.is_saved(file)
        else Saved(file, Recipe(), TABLE_VIEW)
    )


def _companion(source: Source, part: str) -> DataFile:
    """A file that goes with the table, or the one inside an example or a saved analysis."""
    opened = _opened(source)
    if not (isinstance(source, str | Path) and opened.file.found_in):
        return opened.file
    if (file := getattr(opened, part)) is None:
        raise ValueError(f"{source} holds no such file ({part}).")
    return file


def _with_further(opened: Saved, sources: Sequence[Source]) -> Saved:
    for further in map(_opened, sources):
        if further.recipe.is_raw or further.recipe.several:
            raise ValueError(f"{further.file.name} is not one table of results. Give that instead.")
        files, recipe = joined(opened.files, opened.recipe, further.file, further.recipe.choices)
        opened = replace(opened, recipe=recipe, more=files.more)
    return opened


def _read(
    sources: Sequence[Source], options: dict[str, Any], shown: dict[str, Any], few_columns: bool
) -> Exploration:
    """The options are checked before the table is read, which may take long."""
    source, paths = sources[0], [*sources, *map(options.get, _COMPANIONS)]
    if options.get("samples") is not None and "welch" not in options:
        options["raw"] = True
    opened = _with_further(_opened(source), sources[1:])
    for option, part in _COMPANIONS.items():
        if option in options:
            given = options.pop(option)
            opened = replace(opened, **{part: None if given is None else _companion(given, part)})  # type: ignore[arg-type]
    recipe, view = opened.recipe.with_options(options), opened.view.changed(**shown)
    lean = few_columns and isinstance(opened.file.content, Path)
    lean = lean and not (recipe.is_raw or recipe.several)
    table = opened.file.table(recipe.choices.sheet, recipe.choices if lean else None)
    found = Exploration(table, recipe, opened.files)
    index = source.index if isinstance(source, pd.DataFrame | pd.Series) else None
    return found.having(
        view=view,
        # Combined rows are those of no table, so only their IDs can label a mask.
        index=pd.Index(found.rows.ids) if recipe.several and not found.rows.choices else index,
        inputs=[Path(p).expanduser().resolve() for p in paths if isinstance(p, str | Path)],
    )


@plainly()
def analyse(
    source: Source | list[Source] | tuple[Source, ...] | None = None,
    *,
    method: str | Iterable[str] | None = None,
    top: int | None = None,
    title: str | None = None,
    notes: str | None = None,
    simulation: Simulation | Mapping[str, Any] | None = None,
    few_columns: bool = False,
    **options: Any,
) -> Exploration:
    """Read a table, a saved analysis or "example:NAME", ready for questions about any set.

    The keywords are the options of `evalues bounds`: `column`, `kind`, `id_column`, `total`,
    `complete`, `sheet`, `alpha`, `sets` and so on; for raw samples `samples`, `group`, `compare`
    and `block`; for a list of tables, or a file of contrasts, `combine` and `each`; for repeated
    looks `look` and `size`. `method` is by default valid under any dependence; of several, the
    first is used and the rest are compared with it. With `few_columns`, a large text file is read
    only as far as its bounds need.

    Raises `Question`, whose `option` names the keyword to give, rather than risk a wrong bound.
    """
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources or (source is None) == (simulation is None):
        raise ValueError("Give either a table or simulation=.")
    methods = None if method is None or isinstance(method, str) else tuple(method)
    if method := methods[0] if methods else method:
        options["method"] = method
    given: dict[str, Any] = {"methods": methods, "row": top, "title": title, "notes": notes}
    shown = {name: value for name, value in given.items() if value is not None}
    if source is None:
        hypotheses = Simulation.model_validate(simulation).hypotheses()
        found = Exploration(hypotheses, Recipe().with_options(options)).having(view=View(**shown))
    else:
        found = _read([one for one in sources if one is not None], options, shown, few_columns)
    for name in methods or [method]:
        if isinstance(name, str) and (refusal := found.refusal(get_method(name).name)):
            raise ValueError(refusal)
    if top is not None and found.files:
        found.recipe = found.recipe.keeping(NamedSet(name=f"Top {top:,}", rule=found.top(top)))
    return found

"""Adding a table to an analysis, and taking one away."""

from dataclasses import replace

from evalues_core.analysis.files import SAVED_NAME, DataFile, Files
from evalues_core.analysis.recipe import Recipe
from evalues_core.several.settings import MAX_PARTS, Part, Several
from evalues_core.tables.choices import Choices


def joined(files: Files, recipe: Recipe, file: DataFile, said: Choices) -> tuple[Files, Recipe]:
    """With another study, or later looks. Nothing that was said of one study is taken for true of
    the next, least of all that it is complete."""
    several, count = recipe.several or Several(), 1 + len(files.more)
    if recipe.is_raw:
        raise ValueError("Only tables of results can be combined, not raw samples.")
    if several.look:
        return replace(files, more=(*files.more, file)), recipe
    if several.combine and not files.more:
        raise ValueError("This file's contrasts are combined already, so no table can be added.")
    if count == MAX_PARTS:
        raise ValueError(f"Up to {MAX_PARTS} tables can be combined.")
    # Pooling needs the number of studies to be fixed, which must now be said anew.
    rule = None if several.combine == "pooled" else several.combine
    shared = recipe.choices.model_copy(update={"sheet": None})
    parts = [several.part(place) for place in range(count)]
    each = [Part(**dict(part) | dict(part.over(shared))) for part in parts]
    recipe = recipe.changed(
        choices=Choices(sheet=recipe.choices.sheet),
        several=several.changed(combine=rule, each=[*each, Part.of(said)]),
    )
    return replace(files, more=(*files.more, file)), recipe


def sources(files: Files) -> str | list[str]:
    """What to give `analyse` for these tables. A saved analysis brings all that it holds."""
    first = files.table.found_in
    apart = [file for file in files.more if file.found_in is None or file.found_in != first]
    if not apart:
        return first or files.table.name
    if first == SAVED_NAME or any(file.found_in for file in apart):
        return SAVED_NAME
    return [first or files.table.name, *(file.name for file in apart)]


def without_last(files: Files, recipe: Recipe) -> tuple[Files, Recipe]:
    """As before the last table was added."""
    files, several = replace(files, more=files.more[:-1]), recipe.several or Several()
    if several.look or files.more:
        each = several.each[: 1 + len(files.more)]
        return files, recipe.changed(several=several.changed(each=each))
    return files, recipe.changed(choices=several.part(0).over(recipe.choices), several=None)

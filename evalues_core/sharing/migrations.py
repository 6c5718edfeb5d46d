"""Stored content of an older version, rewritten as the next one. A step is never edited once
released, and spells out every value that it adds, since defaults can change."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from evalues_core import tables
from evalues_core.analysis import DataFile, Recipe
from evalues_core.inference.fields import safest_first

Json = dict[str, Any]
Step = Callable[[Json], None]


def _terms_2(view: Json, default: str, *, simulated: bool = False) -> Json:
    """Version 1 kept the level in the view, and chose its leading method from those shown."""
    first = safest_first(view["methods"])[0]
    led = default not in view["methods"] and (first.any_dependence or simulated)
    view |= {"hidden": [], "curves_zoom": None, "volcano_zoom": None}
    return {"method": first.name if led else None, "alpha": view.pop("alpha")}


def _analysis_2(parts: Json) -> None:
    recipe = parts["recipe"]
    on_e = recipe["design"] or recipe["choices"]["kind"] in ("e", "loge", "bf")
    recipe |= _terms_2(parts["view"], "u1" if on_e else "grid-harmonic")
    recipe |= {"plan": None, "several": None, "signed": False}
    recipe["picker"] |= {"by_proportion": False, "fdr": 0.05}
    recipe["choices"] |= {"complete": False} | dict.fromkeys(("rows", "clusters", "placeholders"))


def _saved_2(manifest: Json) -> None:
    _analysis_2(manifest)
    manifest |= {"samples": None, "annotation": None, "more": []}


def _link_2(content: Json) -> None:
    parts = content["settings"]
    if "recipe" in parts:
        _analysis_2(parts)
    if "study" in parts:
        parts["study"] |= {"samples": None, "looks": 1}
    if parts.keys() & {"scales", "confidence", "matrix"}:
        parts["lesson-colours"] = {"palette": "talk"}
    if view := parts.get("simulation-view"):
        parts["simulation-terms"] = _terms_2(view, "grid-harmonic", simulated=True)


# Entry 0 turns version 1 into version 2, and so on.
SAVED_STEPS: tuple[Step, ...] = (_saved_2,)
LINK_STEPS: tuple[Step, ...] = (_link_2,)


def without_guesses(file: DataFile, recipe: Recipe) -> Recipe:
    """Version 1 saved its own guesses as if they were answers: that the listed values were all the
    tests, and that a column named like an e-value held one. Without them it can be asked.
    """
    choices, guessed = recipe.choices, dict[str, None]()
    if choices.kind == "e" and re.fullmatch(r"e[\W_]*(val(ue)?s?)?", str(choices.column), re.I):
        guessed["kind"] = None
    with suppress(ValueError):  # Whoever opens it meets the same error.
        table = file.table(choices.sheet)
        if choices.total == tables.listed_values(table, choices) and not _asked(table, choices):
            guessed["total"] = None
    return recipe.changed(choices=choices.model_copy(update=guessed))


def _asked(table: "tables.Table", choices: "tables.Choices") -> bool:
    """Whether version 1 asked for the total, so that the saved one is the user's own."""
    with suppress(tables.Question):
        found = tables.interpret(table, choices)
        strong = found.values.max() <= 0.5 if found.scale == "p" else found.values.min() >= 1
        return bool(strong and len(found.values) >= 20)
    return False

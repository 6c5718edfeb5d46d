"""What `evalues bounds` adds for several contrasts, studies or looks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from evalues_core.api import Exploration

# Spelled out, because the module that defines them loads numerical libraries.
RULES = ["pooled", "continued", "replicated", "averaged", "family"]
OPTIONS = [
    click.option(
        "--combine",
        type=click.Choice(RULES),
        help="Real in any study (pooled; continued, if results decided whether to go on; averaged, "
        "if they share samples), real in all (replicated), or each contrast for itself (family).",
    ),
    click.option("--by", metavar="C", help="The column that names each row's contrast or study."),
    click.option(
        "--each",
        type=(int, str, str),
        multiple=True,
        metavar="N OPTION VALUE",
        help="An option for table N alone, as in --each 2 total 20000, or --each 2 samples 48.",
    ),
    click.option("--look", metavar="C", help="The column of repeated looks, such as the day."),
    click.option("--size", metavar="C", help="The column of the sample size up to each look."),
    click.option("--control", metavar="ARM", help="Of two arms, the one that is subtracted."),
    click.option(
        "--covers",
        type=click.Choice(["all", "new"]),
        help="Whether a look's row covers all the data so far, or only its new data.",
    ),
]
Table = tuple[str, list[list[str]]]


def summary(analysis: Exploration, top: int | None) -> dict[str, Any]:
    """Whichever of `contrasts`, `studies` and `history` it has; or else a `hint`."""
    from evalues_core.analysis.breakdown import several_of
    from evalues_core.several.offers import family_offer

    if (rows := several_of(analysis)) is None:
        others = not analysis.recipe.is_raw and family_offer(analysis.rows.table)
        hint = "The bounds hold for this comparison alone. For all at once, use --combine family."
        return {"hint": hint} if others else {}
    found: dict[str, Any] = {}
    if rows.contrast_column:
        by_set = analysis.contrasts().iterrows()
        found["contrasts"] = [{"set": name, "bounds": row.to_dict()} for name, row in by_set]
    if rows.studies:
        found["studies"] = analysis.studies().to_dict("index")
    if rows.history:
        history = analysis.history(top=top)[["look", "bound"]]
        if history["look"].dtype.kind == "M":
            history["look"] = history["look"].astype("str")
        found["history"] = history.to_dict("records")
    return found


def tables(found: dict[str, Any]) -> Iterator[Table]:
    """The summary as captions, each with its rows of text."""
    if hint := found.get("hint"):
        yield hint, []
    if contrasts := found.get("contrasts"):
        rows = [[row["set"], *map("{:,}".format, row["bounds"].values())] for row in contrasts]
        caption = "True discoveries in each contrast, at least, for all of them at once:"
        yield caption, [["set", *contrasts[0]["bounds"]], *rows]
    if studies := found.get("studies"):
        keys = ["bound", "tests", "listed", "shared"]
        rows = [[name, s["method"], *(f"{s[k]:,}" for k in keys)] for name, s in studies.items()]
        yield "Each study alone, for comparison:", [["study", "method", *keys], *rows]
    if history := found.get("history"):
        before = [None, *(look["bound"] for look in history[:-2]), None]
        shown = [look for look, old in zip(history, before, strict=False) if look["bound"] != old]
        rows = [[str(look["look"]), f"{look['bound']:,}"] for look in shown]
        yield (
            "The first look, the last, and each at which the bound rose:",
            [["look", "bound"], *rows],
        )

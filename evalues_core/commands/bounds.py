"""`evalues bounds`: how many of a file's results are real."""

from __future__ import annotations

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import click

from evalues_core.commands.options import load, table_options
from evalues_core.commands.terminal import working
from evalues_core.support import progress

if TYPE_CHECKING:
    from evalues_core.api import Exploration

Summary = dict[str, Any]


@click.command()
@table_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def bounds(as_json: bool, **options: Any) -> None:
    """Bound the number of true discoveries in a table.

    FILE is CSV, TSV, aligned text, a bare list, gzip, Excel, Parquet or a saved analysis; - is
    standard input. With --samples or --raw it is a matrix, with a column for each sample.
    """
    analysis = load(**options)
    files = analysis.files
    # Among millions of rows, these two take as long as the bounds.
    with working("Bounding"), ThreadPoolExecutor(2) as pool:
        repeated = pool.submit(lambda: analysis.rows.repeated_ids)
        digest = pool.submit(lambda: files.table.digest if files and as_json else None)
        summary = _summary(analysis, options["top"])
        summary |= {"repeated_ids": repeated.result(), "sha256": digest.result()}
    click.echo(json.dumps(summary, indent=2) if as_json else "\n".join(_lines(analysis, summary)))


def _summary(analysis: Exploration, top: int | None) -> Summary:
    """`bounds` is for the top R if R is given, `all` for all. The method in use comes first."""
    from evalues_core.analysis.rules import Top

    rows, display, settled = analysis.rows, analysis.display, analysis.settled
    totals, tops = {}, {}
    for method in progress.each(display.methods):
        totals[method.name] = analysis.count(method=method)
        tops[method.name] = analysis.count(Top(size=top), method) if top else totals[method.name]
    summary = {
        "file": rows.name,
        "column": rows.value_column,
        "kind": rows.kind,
        **({"plan": settled.plan.model_dump()} if settled.plan else settled.options()),
        "hypotheses": analysis.hypotheses,
        "values": len(rows.values),
        "missing": rows.missing,
        "method": analysis.method.name,
        "alpha": analysis.alpha,
        "top": top,
        "bounds": tops,
        "all": totals,
        "valid_under": {method.name: analysis.assumption(method) for method in display.methods},
        "notes": [f"{rows.conversion} {analysis.details(display.compared)}".strip(), *rows.notes],
        "warnings": analysis.warnings,
    }
    if matches := analysis.gene_sets:
        summary["notes"].append(matches.summary)
    shown = analysis.recipe.changed(
        sets=[s for s in analysis.recipe.sets if not top or s.rule != Top(size=top)]
    )
    if matches or shown.sets:
        found = analysis.having(recipe=shown).sets(compared=display.compared)
        found = found.rename(columns={"bound": analysis.method.name})
        summary["sets"] = {
            name: {"size": row["size"], "bounds": {method: row[method] for method in totals}}
            for name, row in found.to_dict("index").items()
        }
    return summary


def _lines(analysis: Exploration, summary: Summary) -> Iterator[str]:
    from evalues_core.inference.claims import CAUTION

    top, total, assumptions = summary["top"], summary["hypotheses"], summary["valid_under"]
    method, bound = next(iter(summary["bounds"].items()))
    level = f"confidence {100 - 100 * summary['alpha']:.12g}% (alpha = {summary['alpha']:g})"
    scope = f"the top {top:,}" if top else f"all {total:,} hypotheses"
    yield f"True discoveries among {scope}: at least {bound:,}"
    yield f"with {level}, by {method}, valid under {assumptions[method]}."
    yield from map(_printable, summary["warnings"])
    yield ""
    columns = {f"top {top:,}": summary["bounds"]} if top else {}
    columns[f"all {total:,}"] = summary["all"]
    rows = [[name, *(f"{found[name]:,}" for found in columns.values())] for name in assumptions]
    under = [assumptions[m.name] + analysis.display.role(m) for m in analysis.display.methods]
    aligned = _aligned([["method", *columns], *rows])
    yield from map("{}  {}".format, aligned, ["valid under", *under])
    if sets := summary.get("sets"):
        yield f"\nTrue discoveries in each set, at least, with {level} for all sets at once."
        yield f"The bound is by {method}" + "; the rest are for comparison" * (len(under) > 1) + ":"
        rows = [
            [_printable(name), *(f"{n:,}" for n in (found["size"], *found["bounds"].values()))]
            for name, found in sets.items()
        ]
        yield from _aligned([["set", "size", *assumptions], *rows])
        yield from map(_printable, summary["notes"][-1:] if analysis.gene_sets else [])
    account = f"{analysis.account()} {analysis.details(analysis.display.compared)}"
    yield f"\n{_printable(account.strip())}\n\n{CAUTION}"


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Names to the left and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])


def _printable(text: str) -> str:
    """Keep a name from sending control codes to the terminal."""
    return text if text.isprintable() else repr(text)

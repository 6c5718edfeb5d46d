"""`evalues bounds`: how many of a file's results are real."""

from __future__ import annotations

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, Any

import click

from evalues_core.commands import several
from evalues_core.commands.options import load, table_options
from evalues_core.commands.terminal import working
from evalues_core.support import progress

if TYPE_CHECKING:
    from evalues_core.api import Exploration

Summary = dict[str, Any]
# Among more values, up and down would take longer than all the rest, so they need --signed.
_SPLIT_UP_TO = 1_000_000
_OF_A_SET = ("size", "up", "down", "random")


@click.command()
@table_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@click.option("--fdr", type=float, metavar="Q", help="Also list which may be reported at this FDR.")
def bounds(as_json: bool, fdr: float | None, **options: Any) -> None:
    """Bound the number of true discoveries in a table.

    FILE is CSV, TSV, aligned text, a bare list, gzip, Excel, Parquet or a saved analysis; - is
    standard input. With --samples or --raw it is a matrix, with a column for each sample.
    Further files are further studies, or the rows of later looks.
    """
    analysis = load(**options)
    from evalues_core.analysis.rules import Discoveries

    files = analysis.files
    # Among millions of rows, these two take as long as the bounds.
    with working("Bounding"), ThreadPoolExecutor(2) as pool:
        repeated = pool.submit(lambda: analysis.rows.repeated_ids)
        digest = pool.submit(lambda: files.table.digest if files and as_json else None)
        summary = _summary(analysis, options["top"])
        summary |= several.summary(analysis, options["top"])
        if fdr is not None:
            listed = analysis.rows.ids.iloc[Discoveries(fdr=fdr).positions(analysis)].tolist()
            summary["discoveries"] = {"fdr": fdr, "ids": listed}
        summary |= {"repeated_ids": repeated.result(), "sha256": digest.result()}
    click.echo(json.dumps(summary, indent=2) if as_json else "\n".join(_lines(analysis, summary)))


def _summary(analysis: Exploration, top: int | None) -> Summary:
    """`bounds` is for the top R if R is given, `all` for all. The method in use comes first."""
    from evalues_core.analysis import answers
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
    if (len(rows.values) <= _SPLIT_UP_TO or analysis.recipe.signed) and analysis.signs:
        chosen = Top(size=top).positions(analysis) if top else None
        halves = answers.up_and_down(analysis, chosen)
        summary |= {name: analysis.count(half) for name, half in halves.items()}
        summary["direction"] = answers.direction_sentence(analysis, chosen)
    if matches := analysis.gene_sets:
        summary["notes"].append(matches.summary)
    shown = analysis.recipe.changed(
        sets=[s for s in analysis.recipe.sets if not top or s.rule != Top(size=top)]
    )
    if matches or shown.sets:
        found = analysis.having(recipe=shown).sets(compared=display.compared)
        found = found.rename(columns={"bound": analysis.method.name})
        summary["sets"] = {
            name: {key: row[key] for key in _OF_A_SET if key in row}
            | {"bounds": {method: row[method] for method in totals}}
            for name, row in found.to_dict("index").items()
        }
    return summary


def _lines(analysis: Exploration, summary: Summary) -> Iterator[str]:
    from evalues_core.analysis import answers
    from evalues_core.inference.claims import CAUTION

    top, total, assumptions = summary["top"], summary["hypotheses"], summary["valid_under"]
    method, bound = next(iter(summary["bounds"].items()))
    level = f"confidence {100 - 100 * summary['alpha']:.12g}% (alpha = {summary['alpha']:g})"
    scope = f"the top {top:,}" if top else f"all {total:,} hypotheses"
    sign = " in the direction seen" * analysis.recipe.signed
    yield f"True discoveries{sign} among {scope}: at least {bound:,}"
    yield f"with {level}, by {method}, valid under {assumptions[method]}."
    yield from map(_printable, filter(None, [*summary["warnings"], summary.get("direction")]))
    yield ""
    columns = {f"top {top:,}": summary["bounds"]} if top else {}
    columns[f"all {total:,}"] = summary["all"]
    rows = [[name, *(f"{found[name]:,}" for found in columns.values())] for name in assumptions]
    under = [assumptions[m.name] + analysis.display.role(m) for m in analysis.display.methods]
    aligned = _aligned([["method", *columns], *rows])
    yield from map("{}  {}".format, aligned, ["valid under", *under])
    for caption, cells in several.tables(summary):
        yield f"\n{caption}"
        yield from _aligned([list(map(_printable, row)) for row in cells])
    if sets := summary.get("sets"):
        yield f"\nTrue discoveries in each set, at least, with {level} for all sets at once."
        yield f"The bound is by {method}" + "; the rest are for comparison" * (len(under) > 1) + ":"
        more = [key for key in _OF_A_SET[1:] if key in next(iter(sets.values()))]
        rows = [
            [
                _printable(name),
                *map("{:,}".format, [s["size"], *s["bounds"].values(), *map(s.get, more)]),
            ]
            for name, s in sets.items()
        ]
        yield from _aligned([["set", "size", *assumptions, *more], *rows])
        yield "random is what a random set of that size gets: a yardstick, not a test."
        yield from map(_printable, summary["notes"][-1:] if analysis.gene_sets else [])
    if found := summary.get("discoveries"):
        yield f"\n{answers.list_sentence(analysis, found['fdr'])}"
        yield from map(_printable, found["ids"])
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

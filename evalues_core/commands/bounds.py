"""`evalues bounds`: how many of a file's results are real."""

import json
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import click

from evalues_core.commands.options import Request, load, progress_bar, table_options
from evalues_core.support import progress

Summary = dict[str, Any]


@click.command()
@table_options
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
def bounds(as_json: bool, **options: Any) -> None:
    """Bound the number of true discoveries in a results table.

    FILE is CSV, TSV, aligned text, a bare list, gzip, Excel or Parquet; - is standard input.
    """
    with progress_bar("Reading"):
        request = load(**options)
    summary = _facts(request)
    results = request.analysis.results
    # Among millions of rows, these two take as long as the bounds.
    with ThreadPoolExecutor(2) as pool:
        repeated = pool.submit(lambda: results.repeated_ids)
        digest = pool.submit(lambda: results.table.digest if as_json else None)
        for method in request.methods:
            with progress_bar(method.label):
                _add_bounds(summary, request, method.name)
    summary["repeated_ids"] = repeated.result()
    summary["sha256"] = digest.result()
    click.echo(json.dumps(summary, indent=2) if as_json else "\n".join(_lines(summary)))


def _facts(request: Request) -> Summary:
    """Everything but the bounds. `bounds` is for the top R if R is given, `all` for all."""
    results, matches = request.analysis.results, request.matches
    notes = [request.analysis.conversion(request.methods), *results.notes]
    summary = {
        "file": results.table.name,
        **results.choices.model_dump(exclude={"total"}),
        "hypotheses": results.hypotheses,
        "values": len(results.values),
        "missing": results.missing,
        "alpha": request.alpha,
        "calibrator": request.analysis.calibrator,
        "top": request.top,
        "bounds": {},
        "all": {},
        "valid_under": {method.name: method.assumption for method in request.methods},
        "notes": notes,
    }
    if matches is not None:
        missed = f"Not found in the table: {len(matches.unmatched):,} of the sets' IDs."
        notes.append(matches.advice or missed)
        summary["sets"] = {
            name: {"size": len(rows), "bounds": {}} for name, rows in matches.positions.items()
        }
    return summary


def _add_bounds(summary: Summary, request: Request, method: str) -> None:
    test, alpha = request.analysis.evidence.test(method), request.alpha
    summary["bounds"][method] = summary["all"][method] = int(test.bound(alpha=alpha))
    if request.top is not None:
        summary["bounds"][method] = int(test.curve(alpha, rows=[request.top])[0])
    sets = request.matches.positions if request.matches else {}
    for done, (name, rows) in enumerate(sets.items()):
        summary["sets"][name]["bounds"][method] = int(test.bound(rows, alpha))
        progress.report(done / len(sets))


def _lines(summary: Summary) -> Iterator[str]:
    from evalues_core.figures.wording import CAUTION
    from evalues_core.tables import KINDS

    top, total, assumptions = summary["top"], summary["hypotheses"], summary["valid_under"]
    method, bound = next(iter(summary["bounds"].items()))
    level = f"confidence {100 - 100 * summary['alpha']:.12g}% (alpha = {summary['alpha']:g})"
    scope = f"the top {top:,}" if top else f"all {total:,} hypotheses"
    yield f"True discoveries among {scope}: at least {bound:,}"
    yield f"with {level}, by {method}, valid under {assumptions[method]}."
    yield ""
    columns = {f"top {top:,}": summary["bounds"]} if top else {}
    columns[f"all {total:,}"] = summary["all"]
    rows = [[name, *(f"{found[name]:,}" for found in columns.values())] for name in assumptions]
    aligned = _aligned([["method", *columns], *rows])
    for line, assumption in zip(aligned, ["valid under", *assumptions.values()], strict=True):
        yield f"{line}  {assumption}"
    if sets := summary.get("sets"):
        yield f"\nTrue discoveries in each set, at least, with {level} for all sets at once:"
        ranked = sorted(sets.items(), key=lambda item: -item[1]["bounds"][method])
        rows = [
            [_printable(name), *(f"{n:,}" for n in (found["size"], *found["bounds"].values()))]
            for name, found in ranked
        ]
        yield from _aligned([["set", "size", *assumptions], *rows])
    yield ""
    yield (
        f"Read column {summary['column']!r} ({KINDS[summary['kind']].label}): "
        f"{summary['values']:,} used, {summary['missing']:,} missing and left out."
    )
    if summary["id_column"] is not None:
        yield (
            f"IDs are from {summary['id_column']!r}: {summary['repeated_ids']:,} repeated. "
            "Each row is a hypothesis of its own."
        )
    yield from summary["notes"]
    yield f"\n{CAUTION}"


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    """Names to the left and numbers to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for name, *numbers in rows:
        yield "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])


def _printable(text: str) -> str:
    """Keep a name from sending control codes to the terminal."""
    return text if text.isprintable() else repr(text)

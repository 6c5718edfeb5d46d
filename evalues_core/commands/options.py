"""The options and the loading that commands on a user's file share."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.support import progress

if TYPE_CHECKING:
    from evalues_core.analysis import Analysis
    from evalues_core.inference.methods import Method
    from evalues_core.tables import Matches, TableHypotheses

# Spelled out, because the modules that define them load numerical libraries.
KINDS = ["p", "neglog10p", "e", "loge", "bf", "z", "t"]
SIDES = ["two-sided", "greater", "less"]
CALIBRATORS = list(CALIBRATOR_WORDS)
# Of a larger file, only the columns that the bounds need are read.
LARGE_FILE = 50 * 2**20

_OPTIONS = [
    click.argument("file", type=click.Path(dir_okay=False, allow_dash=True, path_type=Path)),
    click.option("--column", metavar="C", help="The column of evidence. [default: recognised]"),
    click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="What it holds."),
    click.option("--df", type=float, help="The degrees of freedom of t statistics."),
    click.option("--side", type=click.Choice(SIDES), help="For z and t. [default: two-sided]"),
    click.option(
        "--total",
        type=click.IntRange(1),
        metavar="N",
        help="How many tests were run in all, if the file lists only some.",
    ),
    click.option(
        "--alpha",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        default=0.05,
        show_default=True,
        metavar="A",
        help="The chance that any bound is too high.",
    ),
    click.option(
        "--method",
        "methods",
        multiple=True,
        metavar="M",
        help="May be repeated. [default: hommel, grid-harmonic, u1, simes, u2] "
        "R's hommel() is simes here.",
    ),
    click.option(
        "--calibrator",
        type=click.Choice(CALIBRATORS),
        default="gaussian",
        show_default=True,
        help="How p-values become e-values for u1, u2 and the like.",
    ),
    click.option("--top", type=click.IntRange(1), metavar="R", help="Bound the strongest R."),
    click.option(
        "--sets",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE.gmt",
        help="Bound each set in a GMT file.",
    ),
    click.option("--id-column", metavar="C", help="The column of IDs. [default: recognised]"),
    click.option("--sheet", metavar="S", help="A workbook's sheet. [default: first with results]"),
]


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command FILE and the shared options, which it passes on to `load`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Request:
    """A file as it was read, and what was asked about it. The headline method comes first."""

    analysis: Analysis
    methods: list[Method]
    alpha: float
    top: int | None
    matches: Matches | None


def load(
    file: Path,
    *,
    alpha: float,
    methods: tuple[str, ...],
    calibrator: str,
    top: int | None,
    sets: Path | None,
    **choices: Any,
) -> Request:
    """Read the file and the sets. An open question becomes an error that names its option."""
    from evalues_core import tables
    from evalues_core.analysis import Analysis, Recipe
    from evalues_core.inference.methods import DEFAULT, TALK, get_method
    from evalues_core.support.types import MAX_HYPOTHESES
    from evalues_core.tables import MAX_UPLOAD

    # Mistakes in the options are reported before a large file is read.
    chosen = {method.name: method for method in map(get_method, methods or TALK)}
    if choices["df"] is not None and not 0 < choices["df"] < float("inf"):
        raise ValueError(f"--df must be a positive number, not {choices['df']}.")
    if (choices["total"] or 0) > MAX_HYPOTHESES:
        raise ValueError(f"--total is over the limit of {MAX_HYPOTHESES:,} hypotheses.")
    lists = tables.read_gmt(sets) if sets else None
    try:
        given = tables.Choices(**choices)
        if file.suffix == ".evalues":
            raise ValueError("This is a saved analysis. Open it in the dashboard: evalues app.")
        source = sys.stdin.buffer.read(MAX_UPLOAD + 1) if str(file) == "-" else file
        large = isinstance(source, Path) and source.stat().st_size > LARGE_FILE
        table = tables.read_table(source, sheet=given.sheet, only_for=given if large else None)
        analysis = Analysis(table, Recipe(choices=given).changed(calibrator=calibrator))
        results = analysis.results
        matches = _match(results, lists, choices["id_column"]) if lists else None
    except tables.Question as question:
        raise ValueError(f"{question} Use --{question.option.replace('_', '-')}.") from question
    if top is not None and top > len(results.values):
        raise ValueError(f"--top is {top:,}, but the file has only {len(results.values):,} values.")
    ordered = sorted(
        chosen.values(), key=lambda m: (m.name != DEFAULT[results.scale], not m.any_dependence)
    )
    return Request(analysis, ordered, alpha, top, matches)


def _match(results: TableHypotheses, lists: dict[str, list[str]], id_column: str | None) -> Matches:
    from evalues_core.tables import Question, match_sets

    matches = match_sets(results, lists)
    nothing = len(matches.unmatched) == matches.wanted
    if nothing or (matches.better_column and id_column is None):
        raise Question(matches.advice or "The sets hold no IDs.", "id_column")
    return matches


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """Show the progress of slow work on standard error, if that is a terminal."""
    from tqdm import tqdm

    shape = "{desc}: {percentage:3.0f}%|{bar}| {elapsed}"
    with (
        tqdm(desc=label, total=1, bar_format=shape, delay=1, leave=False, disable=None) as bar,
        progress.watching(lambda share: bar.update(share - bar.n)),
    ):
        yield

"""The options and the loading that commands on a user's file share."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from evalues_core.commands import several
from evalues_core.commands.terminal import working
from evalues_core.inference.names import CALIBRATOR_WORDS

if TYPE_CHECKING:
    from evalues_core.api import Exploration
    from evalues_core.tables import Question

# Spelled out, because the modules that define them load numerical libraries.
KINDS = ["p", "neglog10p", "log10p", "neglnp", "lnp", "e", "loge", "bf", "z", "t"]
ANSWERS = {
    "side": ["two-sided", "greater", "less"],
    "rows": ["separate", "copies", "looks"],
    "clusters": ["independent", "same-data"],
    "placeholders": ["drop", "keep"],
    "design": ["groups", "trait", "one-sample"],
    "values": ["counts", "log", "as-is"],
    "test": ["permutation", "model"],
}


def _answer(name: str, words: str) -> Callable[..., Any]:
    return click.option(f"--{name}", type=click.Choice(ANSWERS[name]), help=words)


_OPTIONS = [
    click.argument(
        "file",
        nargs=-1,
        required=True,
        type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    ),
    click.option("--column", metavar="C", help="The column of evidence. [default: recognised]"),
    click.option("--kind", type=click.Choice(KINDS, case_sensitive=False), help="What it holds."),
    click.option("--df", type=float, help="The degrees of freedom of t statistics."),
    _answer("side", "For z and t. [default: two-sided]"),
    click.option(
        "--total",
        type=click.IntRange(1),
        metavar="N",
        help="How many tests were run in all, if the file lists only some.",
    ),
    click.option("--complete", is_flag=True, default=None, help="The file lists all the tests."),
    _answer("rows", "What rows that share an ID are, if you are asked."),
    _answer("clusters", "Where a marker table's groups came from."),
    _answer("placeholders", "What to do with rows that have p = 0 beside no effect."),
    click.option(
        "--alpha",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        metavar="A",
        help="The chance that any bound is too high. [default: 0.05]",
    ),
    click.option(
        "--method",
        multiple=True,
        metavar="M",
        help="The method; if repeated, the rest are for comparison. R's hommel() is simes here. "
        "[default: one valid under any dependence, compared with the talk's five]",
    ),
    click.option(
        "--calibrator",
        type=click.Choice(CALIBRATOR_WORDS),
        help="How p-values become e-values for u1, u2 and the like. [default: gaussian]",
    ),
    click.option("--top", type=click.IntRange(1), metavar="R", help="Bound the strongest R."),
    click.option(
        "--sets",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="FILE.gmt",
        help="Bound each set in a GMT file.",
    ),
    click.option(
        "--annotation",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="TABLE",
        help="Other names for the IDs, such as symbols, to match sets by.",
    ),
    click.option("--signed", is_flag=True, default=None, help="Certify each effect's sign too."),
    click.option("--id-column", metavar="C", help="The column of IDs. [default: recognised]"),
    click.option("--sheet", metavar="S", help="A workbook's sheet. [default: first with results]"),
    click.option(
        "--samples",
        type=click.Path(dir_okay=False, path_type=Path),
        metavar="SHEET",
        help="FILE is a matrix of raw samples, and this has a row for each sample.",
    ),
    click.option("--raw", is_flag=True, default=None, help="The same, with groups from the names."),
    click.option("--group", metavar="C", help="The sheet's column to test. [default: recognised]"),
    click.option("--compare", nargs=2, metavar="A B", help="Two groups. The effect is A minus B."),
    click.option("--block", metavar="C", help="The sheet's column of pairs or batches."),
    click.option("--no-block", is_flag=True, default=None, help="There are no pairs or batches."),
    _answer("design", "What is tested. [default: recognised]"),
    _answer("values", "Counts, values to be logged, or ready to test. [default: recognised]"),
    _answer("test", "[default: permutation, if there are enough samples]"),
    click.option("--relabellings", type=int, metavar="N", help="[default: 5000]"),
    click.option("--seed", type=int, metavar="S", help="For the relabellings. [default: 1]"),
    *several.OPTIONS,
]
_PLACES = {
    "results": "Give it as FILE.",
    "saved analysis": "Give it as FILE.",
    "gene sets": "Give it as --sets, after a results table.",
    "samples": "Give its sample sheet as --samples, or add --raw to take the groups from the "
    "columns' names. If it does hold results, name their --column.",
    "sample sheet": "Give it as --samples, after its matrix.",
}


def table_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command FILE and the shared options, which it passes on to `load`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def load(file: tuple[Path, ...], **options: Any) -> Exploration:
    """`analyse` with the options that were given. A question becomes an error naming its flags."""
    with working("Reading"):
        from evalues_core import tables
        from evalues_core.api import analyse

        given = {name: value for name, value in options.items() if value not in (None, ())}
        source: list[Any] = [
            sys.stdin.buffer.read(tables.MAX_UPLOAD + 1) if name == "-" else name
            for name in map(str, file)
        ]
        try:
            analysis = analyse(source, few_columns=True, **given)
            matches = analysis.gene_sets if "sets" in given else None
            if matches and len(analysis.checked(matches).unmatched) == matches.wanted:
                raise tables.Question(matches.summary, "id_column")
        except tables.Question as question:
            raise ValueError(f"{question} {_remedy(question)}") from question
        except tables.Misplaced as misplaced:
            raise ValueError(f"{misplaced} {_PLACES[misplaced.holds]}") from misplaced
        except ValueError as error:
            # A message about a keyword starts with its name.
            flag = re.match(r"(?:\w+\.)?(\w+)(?=:| is )", message := str(error))
            if flag and flag[1] in given:
                raise ValueError(_flags({flag[1]: True}) + message[flag.end() :]) from error
            raise
    return analysis


def _flags(changes: Mapping[str, object]) -> str:
    words = []
    for name, value in changes.items():
        if value is not None and value is not False:
            values = value if isinstance(value, tuple) else () if value is True else (value,)
            words += [f"--{name.replace('_', '-')}", *map(str, values)]
    return shlex.join(words)


def _remedy(question: Question) -> str:
    answers = [f"\n  {_flags(changes)}: {words}" for words, changes in question.answers.items()]
    flag = _flags({question.option: True})
    return "".join([f"Use {flag}, or answer with:", *answers]) if answers else f"Use {flag}."

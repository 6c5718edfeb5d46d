"""From a table and the user's choices to hypotheses, or to a question."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats
from evalues_core.tables import family, names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.hypotheses import TableHypotheses
from evalues_core.tables.kinds import KINDS, convert, describe
from evalues_core.tables.recognition import choose_column, choose_id_column, choose_kind
from evalues_core.tables.table import Table
from evalues_core.tables.values import read_values, without_rounded_zeros

_NO_CHOICES = Choices()


def suggest(table: Table, choices: Choices = _NO_CHOICES) -> Choices:
    """The given choices, with as many of the rest filled in as is safe. Never raises."""
    with suppress(Question):
        for step in _resolve(table, choices):
            choices = step
    with suppress(Question):
        choices = choices.model_copy(update={"id_column": choose_id_column(table, choices)})
    return choices


def _resolve(table: Table, choices: Choices) -> Iterator[Choices]:
    """The choices after each decision in turn."""
    if choices.sheet not in (None, table.sheet):
        message = f"Sheet {quoted(choices.sheet)} is not the one that was read. Read it first."
        raise Question(message, "sheet", table.sheets)
    yield (choices := choices.model_copy(update={"sheet": table.sheet}))
    column = choose_column(table, choices)
    yield (choices := choices.model_copy(update={"column": column}))
    kind = choose_kind(table, column, choices)
    side = (choices.side or "two-sided") if kind in ("z", "t") else None
    df = choices.df if kind == "t" else None
    yield (choices := choices.model_copy(update={"kind": kind, "side": side, "df": df}))
    yield choices.model_copy(update={"id_column": choose_id_column(table, choices)})


def interpret(table: Table, choices: Choices = _NO_CHOICES) -> TableHypotheses:
    """The table's p-values or e-values. Raises a `Question` rather than risk a wrong bound."""
    *_, resolved = _resolve(table, choices)
    column, scale = str(resolved.column), KINDS[str(resolved.kind)].scale
    if resolved.kind == "t" and resolved.df is None:
        raise Question(f"{quoted(column)} holds t statistics. Give their degrees of freedom.", "df")
    covariates, covariate_notes = family.covariate_rows(table)
    untested, untested_notes = family.untested_rows(table)
    used = ~(covariates | untested)
    numbers, bound_notes = read_values(table, resolved, used)
    rows = np.flatnonzero(used & ~np.isnan(numbers))
    if not len(rows):
        message = f"Every value in {quoted(column)} is missing. Choose another column."
        raise Question(message, "column", table.numeric_columns)
    values = convert(numbers if len(rows) == len(numbers) else numbers[rows], resolved)
    if resolved.kind == "p":
        values, rounding_notes = without_rounded_zeros(values)
        bound_notes += rounding_notes
    values.flags.writeable = False

    others = [name for name in table.numeric_columns if name != column]
    adjusted = next(filter(names.is_adjusted, others), None)
    implied = None
    if adjusted and resolved.kind == "p" and resolved.total is None:
        corrected = table.frame[adjusted].to_numpy(np.float64)[rows]
        implied = family.implied_total(values, corrected, len(numbers))
    total = family.count_hypotheses(values, scale, resolved.total, implied)
    notes = [*table.notes, *covariate_notes, *untested_notes, *bound_notes]
    effect = names.effect_column(others)
    if effect is None and (unread := names.effect_column(list(table.frame))) not in (None, column):
        notes.append(
            f"{quoted(unread)} has cells that are not plain numbers, so it is kept as text."
        )
    return TableHypotheses(
        name=table.name,
        table=table,
        value_column=column,
        kind=resolved.kind or "p",
        id_column=resolved.id_column,
        choices=resolved.model_copy(update={"total": total}),
        scale=scale,
        values=values,
        rows=rows,
        hypotheses=total,
        missing=len(numbers) - int(covariates.sum()) - len(rows),
        conversion=describe(resolved),
        notes=(*notes, *_assumptions(values, resolved, choices, total)),
        effect_column=effect,
        adjusted_column=adjusted,
    )


def _assumptions(values: Floats, resolved: Choices, given: Choices, total: int) -> Iterator[str]:
    column = str(resolved.column)
    if names.is_adjusted(column):
        yield (
            f"{quoted(column)} looks already adjusted. That weakens the bounds, and q-values "
            "below their p-values can make them too high."
        )
    elif given.kind is None and names.kind_of(column) is None:
        yield f"{quoted(column)} is taken to hold p-values, as all its values lie between 0 and 1."
    if resolved.kind == "p" and (zeros := int(np.count_nonzero(values == 0))):
        yield f"p = 0 in {counted(zeros, 'row')} counts as certain evidence."
    if total > len(values):
        weakest = "p = 1" if KINDS[str(resolved.kind)].scale == "p" else "e = 0"
        yield f"Counted {counted(total - len(values), 'test')} without a value as {weakest}."

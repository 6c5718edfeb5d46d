"""From a table and the user's choices to hypotheses, or to a question."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Ints
from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Misplaced, Question
from evalues_core.tables.hypotheses import TableHypotheses
from evalues_core.tables.interpreting import cautions, companions, units
from evalues_core.tables.interpreting.completeness import Listed, count_hypotheses
from evalues_core.tables.interpreting.kinds import KINDS, as_p, convert, describe
from evalues_core.tables.interpreting.pairs import find_pairs
from evalues_core.tables.interpreting.recognition import (
    choose_column,
    choose_kind,
    has_other_meaning,
)
from evalues_core.tables.interpreting.rows import (
    covariate_rows,
    intercept_rows,
    placeholder_rows,
    untested_rows,
)
from evalues_core.tables.interpreting.values import read_values
from evalues_core.tables.interpreting.zeros import without_zeros
from evalues_core.tables.reading.columns import parse_column
from evalues_core.tables.repeats import mostly_repeats
from evalues_core.tables.table import Table, require_column

_NO_CHOICES = Choices()


def suggest(table: Table, choices: Choices = _NO_CHOICES) -> Choices:
    """The given choices, with as many of the rest filled in as is safe. Never raises."""
    with suppress(Question, Misplaced):
        for step in _resolve(table, choices):
            choices = step
    # Until a column is chosen, IDs are safe to suggest only if there is one list of them.
    alone = sum(names.kind_of(name) == "p" for name in table.frame) < 2
    if choices.column is None and choices.id_column is None and alone:
        choices = choices.model_copy(update={"id_column": _id_column(table, choices)})
    return choices


def _resolve(table: Table, choices: Choices) -> Iterator[Choices]:
    """The choices after each decision in turn. The IDs wait for the column that they go with."""
    if choices.sheet not in (None, table.sheet):
        message = f"Sheet {quoted(choices.sheet)} is not the one that was read. Read it first."
        raise Question(message, "sheet", table.sheets)
    yield (choices := choices.model_copy(update={"sheet": table.sheet}))
    column = choose_column(table, choices)
    yield (choices := choices.model_copy(update={"column": column}))
    yield (choices := choices.model_copy(update={"id_column": _id_column(table, choices)}))
    kind = choose_kind(table, column, choices)
    side = (choices.side or "two-sided") if kind in ("z", "t") else None
    df = choices.df if kind == "t" else None
    yield choices.model_copy(update={"kind": kind, "side": side, "df": df})


def _id_column(table: Table, choices: Choices) -> str | None:
    if choices.id_column is not None:
        return require_column(table, choices.id_column, "id_column")
    return companions.choose_id_column(table, choices.column)


def listed_values(table: Table, choices: Choices) -> int:
    """How many cells of the column are not missing, PLINK's and Cuffdiff's other rows apart."""
    cells = parse_column(table.frame[choose_column(table, choices)])
    used = ~(covariate_rows(table)[0] | untested_rows(table)[0])
    return int(np.count_nonzero(used & (~np.isnan(cells.values) | cells.not_significant)))


def interpret(table: Table, choices: Choices = _NO_CHOICES) -> TableHypotheses:
    """The table's p-values or e-values. Raises a `Question` rather than risk a wrong bound."""
    *_, resolved = _resolve(table, choices)
    column, scale = str(resolved.column), KINDS[str(resolved.kind)].scale
    if resolved.kind == "t" and resolved.df is None:
        raise Question(f"{quoted(column)} holds t statistics. Give their degrees of freedom.", "df")
    notes = list(table.notes)
    listed = _listed(table, resolved, notes)
    values, zero_notes = (
        without_zeros(listed.values, column) if scale == "p" else (listed.values, [])
    )
    values.flags.writeable = False
    total, warnings = count_hypotheses(listed)

    effect = companions.effect_column(table, listed.own)
    if effect is None and (unread := names.effect_column(list(listed.own))):
        notes.append(
            f"{quoted(unread)} has cells that are not plain numbers, so it is kept as text."
        )
    numeric = set(table.numeric_columns)
    ids = [name for name in table.frame if name == resolved.id_column or names.is_id(name)]
    return TableHypotheses(
        name=table.name,
        table=table,
        value_column=column,
        kind=resolved.kind or "p",
        id_column=resolved.id_column,
        choices=resolved,
        scale=scale,
        values=values,
        rows=listed.rows,
        hypotheses=total,
        missing=listed.missing,
        conversion=describe(resolved),
        notes=(*notes, *zero_notes, *_assumptions(values, resolved, choices, total)),
        warnings=(
            *warnings,
            *cautions.about_values(table, resolved),
            *cautions.about_ids(table, ids),
        ),
        effect_column=effect,
        adjusted_column=next(
            (c for c in listed.own if c in numeric and names.is_adjusted(c)), None
        ),
    )


def _listed(table: Table, choices: Choices, notes: list[str]) -> Listed:
    """The rows that are hypotheses. Adds to `notes` what became of the others."""
    column = str(choices.column)
    own = companions.own_columns(table, column)
    if markers := units.is_marker_table(own):
        units.check_clusters(choices)
    texts = companions.text_columns(table, list(own))
    covariates, covariate_notes = covariate_rows(table)
    intercepts, intercept_notes = intercept_rows(table, texts)
    untested, untested_notes = untested_rows(table)
    other = covariates | intercepts
    used = ~(other | untested)
    typed, bounded, bound_notes = read_values(table, choices, used)
    notes += covariate_notes + intercept_notes + untested_notes + bound_notes
    rows = np.flatnonzero(used & ~np.isnan(typed))
    if not len(rows):
        raise Question(
            f"Every value in {quoted(column)} is missing. Choose another column.", "column"
        )
    values = convert(_at(typed, rows), choices)
    p = as_p(values, KINDS[str(choices.kind)].scale)
    left_out = int(other.sum())
    missing = len(typed) - left_out - len(rows)

    spare = np.zeros(len(rows), dtype=bool)
    if pairs := find_pairs(table, rows, p, texts):
        spare |= pairs.spare
        notes += pairs.notes
    sizes = _signed_columns(table, own)
    places = np.flatnonzero(~spare) if spare.any() else slice(None)
    empty, empty_notes = placeholder_rows(table, rows[places], p[places], sizes, choices)
    if len(empty):
        spare[np.flatnonzero(~spare)[empty]] = True
    notes += empty_notes

    repeating = None
    if not (markers or (pairs and pairs.distinct)):
        repeating = _repeating_ids(table, choices, rows[~spare] if spare.any() else rows)
    doubted = repeating
    if not (repeating or pairs or markers) and (name := choices.id_column):
        has_copies = choices.rows or units.has_strong_copies(
            table.frame[name], rows, p, _at(bounded, rows)
        )
        doubted = name if has_copies else None
    if doubted and choices.rows != "separate":
        places = np.flatnonzero(~spare)
        ids = table.frame[doubted].iloc[rows[places]]
        spare[places], copy_notes = units.copied_rows(ids, values[places], choices, bool(repeating))
        notes += copy_notes
    if spare.any():
        rows, values = rows[~spare], values[~spare]
    adjusted = any(map(names.is_adjusted, own))
    return Listed(
        table=table,
        choices=choices,
        rows=rows,
        typed=_at(typed, rows),
        values=values,
        bounded=_at(bounded, rows),
        missing=missing + len(empty),
        left_out=left_out + int(spare.sum()) - len(empty),
        own=own,
        sizes=sizes,
        groups=units.groups(table, rows, repeating) if adjusted else [],
        by_group=bool(markers or repeating),
    )


def _at(column: np.ndarray, rows: Ints) -> np.ndarray:
    return column if len(rows) == len(column) else column[rows]


def _signed_columns(table: Table, own: dict[str, str]) -> list[str]:
    """The effect, and then the statistics, whose size is 0 when there is no evidence."""
    numeric = [name for name in table.numeric_columns if name in own]
    effect = companions.effect_column(table, own)
    signed = [c for c in numeric if names.kind_of(own[c]) in ("z", "t")]
    signed += [c for c in numeric if names.key(own[c]) in names.SLOPES]
    return ([effect] if effect else []) + [c for c in signed if not has_other_meaning(table, c)]


def _repeating_ids(table: Table, choices: Choices, rows: Ints) -> str | None:
    """A column of IDs that mostly repeat, or of looks, if no column tells the rows apart."""
    candidates = [*filter(None, [choices.id_column]), *companions.id_columns(table, choices.column)]
    candidates = companions.naming_columns(table, list(dict.fromkeys(candidates)))
    if not candidates:
        return names.find(table.frame, *names.LOOKS)
    columns = (table.frame[name] for name in candidates)
    repeats = (mostly_repeats(ids if len(rows) == len(ids) else ids.iloc[rows]) for ids in columns)
    return candidates[0] if all(repeats) else None


def _assumptions(values: Floats, resolved: Choices, given: Choices, total: int) -> Iterator[str]:
    column = str(resolved.column)
    if given.kind is None and names.kind_of(column) is None and not names.is_adjusted(column):
        yield f"{quoted(column)} is taken to hold p-values, as all its values lie between 0 and 1."
    if total > len(values):
        weakest = "p = 1" if KINDS[str(resolved.kind)].scale == "p" else "e = 0"
        yield f"Counted {counted(total - len(values), 'test')} without a value as {weakest}."

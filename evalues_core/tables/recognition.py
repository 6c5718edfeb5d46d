"""Choosing the columns and the kind, or asking when the table does not settle them."""

import numpy as np

from evalues_core.support.phrases import listed, quoted
from evalues_core.tables import names
from evalues_core.tables.cells import MISSING, is_number
from evalues_core.tables.choices import Choices, KindName, Question
from evalues_core.tables.kinds import KINDS
from evalues_core.tables.table import Table
from evalues_core.tables.values import parse_column

# A statistic is used only when the table holds nothing already computed from it.
_PREFERENCE: list[set[KindName]] = [{"p", "e"}, {"neglog10p", "loge"}, {"z", "t"}]


def require_column(table: Table, name: str, option: str) -> str:
    """The column that a user means, forgiving letter case."""
    columns = list(table.frame)
    alike = [name] if name in columns else [c for c in columns if c.lower() == name.lower()]
    if len(alike) != 1:
        message = f"There is no column {quoted(name)}. Choose one of {listed(columns, 30)}."
        raise Question(message, option, columns)
    return alike[0]


def value_columns(table: Table) -> list[str]:
    """The columns with numbers in them, even among other cells."""
    numeric = set(table.numeric_columns)
    return [
        name
        for name in table.frame
        if name in numeric
        or (not names.is_id(name) and any(map(is_number, _first_cells(table, name))))
    ]


def _first_cells(table: Table, name: str) -> list[str]:
    cells = table.frame[name].iloc[:10_000].dropna()
    return cells[~cells.isin(MISSING)].iloc[:200].tolist()


def _named_kind(table: Table, name: str) -> KindName | None:
    kind = names.kind_of(name)
    rivals = names.OTHER_MEANINGS.get(str(kind))
    return None if rivals and names.find(table.frame, *rivals) else kind


def _all_fractions(table: Table, name: str) -> bool:
    values = parse_column(table.frame[name]).values
    return bool(np.isfinite(values).any() and not ((values < 0) | (values > 1)).any())


def choose_column(table: Table, choices: Choices) -> str:
    """The column of evidence."""
    if choices.column is not None:
        return require_column(table, choices.column, "column")
    columns = [name for name in value_columns(table) if name != choices.id_column]
    kinds = {name: _named_kind(table, name) for name in columns}
    for wanted in [{choices.kind}] if choices.kind else _PREFERENCE:
        best = [name for name in columns if kinds[name] in wanted]
        if len(best) == 1:
            return best[0]
        if best:
            message = f"Several columns could be used: {listed(best)}. Choose one."
            raise Question(message, "column", best)
    if not columns:
        raise Question(
            f"No column holds numbers; the columns are {listed(list(table.frame))}. "
            "Give a table with a column of p-values, e-values or test statistics.",
            "column",
            table.frame,
        )
    if adjusted := [name for name in columns if names.is_adjusted(name)]:
        raise Question(
            f"The only p-values here are already adjusted ({listed(adjusted)}), and the bounds "
            "need unadjusted ones. Add those to the table, or choose a column yourself.",
            "column",
            [name for name in columns if name not in adjusted] + adjusted,
        )
    if len(columns) == 1 and (choices.kind or not table.has_header or kinds[columns[0]]):
        return columns[0]
    likely = [name for name in columns if kinds[name] or _all_fractions(table, name)] or columns
    message = (
        f"No column is named like a p-value or an e-value. Choose one, such as {listed(likely)}."
    )
    raise Question(message, "column", likely)


def choose_kind(table: Table, column: str, choices: Choices) -> KindName:
    """What the column holds: by its name, or p-values if nothing else is plausible."""
    if choices.kind == "bf" and names.key(column).endswith("01"):
        raise Question(
            f"{quoted(column)} measures evidence for the null. Choose its reciprocal, BF10.",
            "column",
            [name for name in value_columns(table) if name != column],
        )
    if choices.kind is not None:
        return choices.kind
    kind = _named_kind(table, column)
    if kind == "bf":
        raise Question(
            f"{quoted(column)} holds Bayes factors, which are e-values only when the null "
            "hypothesis is simple. If it is, say that the column holds Bayes factors (bf).",
            "kind",
            ["bf"],
        )
    if kind is not None:
        return kind
    doubtful = "log" in names.key(column) or names.kind_of(column)
    if not doubtful and _all_fractions(table, column):
        return "p"
    values = parse_column(table.frame[column]).values
    possible = [
        name
        for name, kind in KINDS.items()
        if not ((values < kind.low) | (values > kind.high)).any()
    ]
    raise Question(
        f"The name and numbers of {quoted(column)} do not show what it holds. "
        f"Choose the kind: {', '.join(possible)}.",
        "kind",
        possible,
    )


def choose_id_column(table: Table, choices: Choices) -> str | None:
    """The first column named like IDs, or else the first of text."""
    if choices.id_column is not None:
        return require_column(table, choices.id_column, "id_column")
    others = [name for name in table.frame if name != choices.column]
    numeric = set(table.numeric_columns)
    named = (name for name in others if names.is_id(name))
    texts = (name for name in others if name not in numeric and not _has_fractions(table, name))
    return next(named, None) or next(texts, None)


def _has_fractions(table: Table, name: str) -> bool:
    return any(is_number(cell) and not cell.isdigit() for cell in _first_cells(table, name))

"""Choosing among the sheets of a workbook, or the files of a zip archive."""

from collections.abc import Callable, Collection
from dataclasses import replace

from evalues_core.support.phrases import listed, quoted
from evalues_core.tables import names
from evalues_core.tables.choices import Question
from evalues_core.tables.reading.columns import value_columns
from evalues_core.tables.table import Table


def choose_sheet(
    sheets: tuple[str, ...],
    wanted: str | None,
    read: Callable[[str], Table],
    hidden: Collection[str] = (),
) -> Table:
    """The wanted sheet, or else the best. A hidden one is read only when it is wanted."""
    if wanted is None:
        wanted, table = _best([name for name in sheets if name not in hidden] or [*sheets], read)
    elif wanted in sheets:
        table = read(wanted)
    else:
        message = f"There is no sheet {quoted(wanted)}. Choose one of {listed(sheets)}."
        raise Question(message, "sheet", sheets)
    notes = [f"Read sheet {quoted(wanted)}, one of {len(sheets)}."] if sheets[1:] else []
    return replace(table, sheet=wanted, sheets=sheets, notes=(*notes, *table.notes))


def _best(sheets: list[str], read: Callable[[str], Table]) -> tuple[str, Table]:
    """Pass over legends: prefer named results, then fractions, then any numbers."""
    tables = {}
    for sheet in sheets:
        try:
            tables[sheet] = read(sheet)
        except ValueError:
            continue
        if any(map(names.kind_of, value_columns(tables[sheet]))):
            return sheet, tables[sheet]
    if not tables:
        raise ValueError("No visible sheet holds a table. Give one row for each hypothesis.")
    return max(
        tables.items(),
        key=lambda item: (any(item[1].frame.dtypes == "float64"), bool(item[1].numeric_columns)),
    )

"""Reading users' files, deciding what they hold, and writing exports."""

from typing import TYPE_CHECKING

from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.tables.annotation import annotated
    from evalues_core.tables.choices import MAX_UPLOAD, Choices, Misplaced, Question, about_column
    from evalues_core.tables.export import to_csv
    from evalues_core.tables.hypotheses import TableHypotheses
    from evalues_core.tables.interpreting.interpretation import interpret, listed_values, suggest
    from evalues_core.tables.interpreting.kinds import KINDS, Kind
    from evalues_core.tables.matching import Matches, match_ids, match_sets, parse_ids
    from evalues_core.tables.nouns import noun
    from evalues_core.tables.reading.columns import parse_column, value_columns
    from evalues_core.tables.reading.formats import read_table
    from evalues_core.tables.reading.gmt import read_gmt
    from evalues_core.tables.table import Table

__all__ = [
    "KINDS",
    "MAX_UPLOAD",
    "Choices",
    "Kind",
    "Matches",
    "Misplaced",
    "Question",
    "Table",
    "TableHypotheses",
    "about_column",
    "annotated",
    "interpret",
    "listed_values",
    "match_ids",
    "match_sets",
    "noun",
    "parse_column",
    "parse_ids",
    "read_gmt",
    "read_table",
    "suggest",
    "to_csv",
    "value_columns",
]
__getattr__ = lazy.exports(
    __name__,
    {
        "annotation": "annotated",
        "nouns": "noun",
        "choices": "MAX_UPLOAD Choices Misplaced Question about_column",
        "export": "to_csv",
        "hypotheses": "TableHypotheses",
        "interpreting.interpretation": "interpret listed_values suggest",
        "interpreting.kinds": "KINDS Kind",
        "matching": "Matches match_ids match_sets parse_ids",
        "reading.columns": "parse_column value_columns",
        "reading.formats": "read_table",
        "reading.gmt": "read_gmt",
        "table": "Table",
    },
)

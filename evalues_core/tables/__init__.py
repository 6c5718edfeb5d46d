"""Reading users' files, deciding what they hold, and writing exports."""

from typing import TYPE_CHECKING

from evalues_core.support import lazy

if TYPE_CHECKING:
    from evalues_core.tables.choices import Choices, Question
    from evalues_core.tables.export import to_csv
    from evalues_core.tables.gmt import read_gmt
    from evalues_core.tables.hypotheses import TableHypotheses
    from evalues_core.tables.interpretation import interpret, suggest
    from evalues_core.tables.kinds import KINDS, Kind
    from evalues_core.tables.matching import Matches, match_ids, match_sets, parse_ids
    from evalues_core.tables.reading import read_table
    from evalues_core.tables.source import MAX_UPLOAD
    from evalues_core.tables.table import Table

__all__ = [
    "KINDS",
    "MAX_UPLOAD",
    "Choices",
    "Kind",
    "Matches",
    "Question",
    "Table",
    "TableHypotheses",
    "interpret",
    "match_ids",
    "match_sets",
    "parse_ids",
    "read_gmt",
    "read_table",
    "suggest",
    "to_csv",
]
__getattr__ = lazy.exports(
    __name__,
    {
        "choices": "Choices Question",
        "export": "to_csv",
        "gmt": "read_gmt",
        "interpretation": "interpret suggest",
        "kinds": "KINDS Kind",
        "matching": "Matches match_ids match_sets parse_ids",
        "reading": "read_table",
        "hypotheses": "TableHypotheses",
        "table": "Table",
        "source": "MAX_UPLOAD",
    },
)

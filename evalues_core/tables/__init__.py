"""Reading users' files, deciding what they hold, and writing exports."""

from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.export import to_csv
from evalues_core.tables.gmt import read_gmt
from evalues_core.tables.interpretation import interpret, suggest
from evalues_core.tables.kinds import KINDS, Kind
from evalues_core.tables.matching import Matches, match_ids, match_sets, parse_ids
from evalues_core.tables.reading import read_table
from evalues_core.tables.results import Results
from evalues_core.tables.table import Table

__all__ = [
    "KINDS",
    "Choices",
    "Kind",
    "Matches",
    "Question",
    "Results",
    "Table",
    "interpret",
    "match_ids",
    "match_sets",
    "parse_ids",
    "read_gmt",
    "read_table",
    "suggest",
    "to_csv",
]

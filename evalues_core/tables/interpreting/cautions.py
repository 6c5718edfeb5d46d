"""Reasons to doubt the chosen columns, which stand beside every bound."""

from collections.abc import Iterator

from evalues_core.support.phrases import counted, quoted
from evalues_core.tables import names
from evalues_core.tables.choices import Choices
from evalues_core.tables.interpreting.recognition import has_other_meaning
from evalues_core.tables.table import Table

_MONTH = r"(Mar|Mrz|Mär|Sept?|Oct|Okt|Dec|Dez|Feb|Nov|Apr)"
_DATE = (
    rf"(?i)\d\d?[-. /]+{_MONTH}(-\d+)?|{_MONTH}-\d\d"
    r"|\d{4}-\d\d-\d\d([T ].*)?|\d\d?/\d\d?/\d{2,4}"
)
_DAY_NUMBER = r"(3[6-9]|4\d)\d{3}"  # What a date becomes when its format is cleared.
_MOST_GENES = 100_000


def about_values(table: Table, choices: Choices) -> Iterator[str]:
    """Warnings that the chosen column is not what the bounds need."""
    column = str(choices.column)
    if names.is_adjusted(column):
        yield (
            f"{quoted(column)} looks already adjusted. That weakens the bounds, and q-values "
            "below their p-values can make them too high."
        )
    elif names.is_side_test(column):
        yield f"{quoted(column)} looks like a side test. The bounds are about that test alone."
    elif choices.kind == "e" and has_other_meaning(table, column):
        yield (
            f"The columns beside {quoted(column)} are those of a sequence search or of expected "
            "counts. If so, it holds no e-values and the bounds mean nothing."
        )


def about_ids(table: Table, columns: list[str]) -> Iterator[str]:
    """A warning if a spreadsheet has turned gene names into dates."""
    for name in columns:
        ids = table.frame[name].iloc[:_MOST_GENES]
        if ids.dtype.kind in "iuf":
            continue
        found = ids[ids.str.fullmatch(f"{_DATE}|{_DAY_NUMBER}").to_numpy(bool)]
        if not len(found):
            continue
        days = found.str.isdigit()
        if days.any() and ids.str.isdigit().sum() > days.sum():
            found = found[~days]  # Numbers are this column's own IDs.
        if 0 < 2 * len(found) <= len(ids):
            yield (
                f"{quoted(name)} has a date, such as {quoted(found.iloc[0])}, in "
                f"{counted(len(found), 'row')}. Excel does that to gene names like SEPT2 and "
                "MARCH1, and those genes will match no set."
            )
            return

"""The one way in, for a family, for studies and for looks."""

from collections.abc import Sequence

from evalues_core.several import family, parts, wording
from evalues_core.several.hypotheses import SeveralHypotheses
from evalues_core.several.looks import look_hypotheses
from evalues_core.several.settings import Several
from evalues_core.several.splitting import Reader
from evalues_core.several.studies import combined
from evalues_core.support import progress
from evalues_core.tables import Choices, Table


def several_hypotheses(
    table: Table, readers: Sequence[Reader], choices: Choices, several: Several, calibrator: str
) -> SeveralHypotheses:
    """`readers` read every file, the first of which has given `table`.

    Raises a `Question`, or a `TableQuestion` about one table, rather than risk a wrong bound.
    """
    if several.look:
        further = parts.further_tables(readers[1:], choices, several)
        return look_hypotheses([table, *further], choices, several)
    if several.combine is None:
        raise wording.which_rule()
    with progress.part(0, 0.5):
        found = parts.find(table, readers, choices, several)
    if not found.tables:
        return family.long_family(table, choices, found.several)
    with progress.part(0.5, 1):
        read = parts.read_parts(found, choices)
    return (
        family.stacked_family(read) if several.combine == "family" else combined(read, calibrator)
    )

"""A table that is read alone, with an offer of a family or of looks where it seems to hold them."""

from evalues_core import tables
from evalues_core.several import splitting
from evalues_core.several.look_columns import look_column, recognise
from evalues_core.several.settings import Several
from evalues_core.tables import Choices, Question, Table, TableHypotheses, names
from evalues_core.tables.repeats import mostly_repeats

Offers = dict[str, dict[str, object]]


def family_offer(table: Table) -> Offers:
    """For contrasts side by side, or on several sheets."""
    columns = splitting.evidence_columns(table)
    # Names such as p_wald and p_lrt are two tests of one hypothesis.
    if len(columns) > 1 and not all(map(names.plain_kind, columns)):
        return {f"Test all {len(columns)} contrasts as one family": {"combine": "family"}}
    if len(table.sheets) > 1:
        return {"Test all sheets as one family": {"combine": "family"}}
    return {}


def _look_offer(table: Table, choices: Choices) -> Offers:
    if (look := look_column(table)) is None:
        return {}
    offer: dict[str, object] = {"look": look}
    if choices.column and names.kind_of(choices.column) not in ("z", "e", "loge"):
        offer["column"] = None
    try:
        offer["size"] = recognise(table, Choices(), Several(look=look)).several.size
    except Question as question:
        if question.option == "column" and choices.column is None:
            return {}  # Nothing in the table looks like evidence of any kind.
    return {"Follow them as repeated looks, and stop whenever you like": offer}


def _offers(table: Table, choices: Choices, question: Question) -> Offers:
    if question.option == "column" and choices.column is None:
        wide = family_offer(table) if len(splitting.evidence_columns(table)) > 1 else {}
        return wide or _look_offer(table, choices)
    if question.option != "rows":
        return {}
    suggested = tables.suggest(table, choices)
    if suggested.id_column and not mostly_repeats(table.frame[suggested.id_column]):
        return {}  # It is about a few copied rows.
    by = splitting.contrast_column(table, suggested.id_column)
    family: Offers = {"Test all contrasts as one family": {"combine": "family", "by": by}}
    return _look_offer(table, suggested) | (family if by else {})


def interpret_one(table: Table, choices: Choices) -> TableHypotheses:
    """`interpret`, whose questions can also be answered with a family or with looks."""
    try:
        return tables.interpret(table, choices)
    except Question as question:
        question.answers = _offers(table, choices, question) | question.answers
        raise

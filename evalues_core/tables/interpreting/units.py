"""What a row is, when IDs repeat or the table lists the markers of clusters."""

import numpy as np
import pandas as pd

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Ints, Mask
from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.reading.cells import MISSING
from evalues_core.tables.repeats import mostly_repeats, taken
from evalues_core.tables.table import Table

_MOST_GROUPS = 200
_SMALL = 0.01


def is_marker_table(own: dict[str, str]) -> bool:
    """Whether the columns are those of Seurat, Scanpy, presto or scran."""
    plain = list(own.values())
    scanpy = names.find(plain, "names") and names.find(plain, "scores")
    seurat = names.find(plain, "avglog2fc", "avglogfc") and names.find(plain, "cluster")
    return bool(scanpy or seurat or names.find(plain, *names.MARKER_SIGNS))


def check_clusters(choices: Choices) -> None:
    """Refuse a marker table unless its groups were fixed without the data that was tested."""
    independent = {"The groups were known beforehand": {"clusters": "independent"}}
    if choices.clusters is None:
        raise Question(
            "This looks like a table of marker genes. Are its groups clusters that were found in "
            "the same data, or were they known beforehand, like treatments?",
            "clusters",
            ["same-data", "independent"],
            {"They are clusters from the same data": {"clusters": "same-data"}} | independent,
        )
    if choices.clusters == "same-data":
        raise Question(
            "Clusters differ in the data that they were found in, even in pure noise, so these "
            "p-values are invalid and no bound can be given. Find the clusters in one part of the "
            "counts and test in another (count splitting), or test them in new samples.",
            "clusters",
            ["independent"],
            independent,
        )


def has_strong_copies(ids: pd.Series, rows: Ints, p: Floats, bounded: Mask) -> bool:
    """Whether a small p-value stands twice under one ID, as a join leaves it. Each would count."""
    small = np.flatnonzero((p > 0) & (p <= _SMALL) & ~bounded)
    ordered = np.sort(p[small])
    tied = small[np.isin(p[small], ordered[1:][ordered[1:] == ordered[:-1]])]
    return bool(len(tied) and _copies(taken(ids, rows[tied]), p[tied]).any())


def _copies(ids: pd.Series, values: Floats) -> Mask:
    copies = pd.DataFrame({"id": ids.array, "value": values}).duplicated().to_numpy()
    return copies & (ids.notna() & ~ids.isin(MISSING)).to_numpy()


def copied_rows(
    ids: pd.Series, values: Floats, choices: Choices, mostly: bool
) -> tuple[Mask, list[str]]:
    """Ask what a row is, as IDs repeat, `mostly` or not. Returns the copies, if they are that."""
    separate = {"Each row is a different hypothesis": {"rows": "separate"}}
    copies = _copies(ids, values)
    are_copies = not mostly or (copies.any() and not mostly_repeats(ids[~copies]))
    if choices.rows == "copies" and are_copies:
        return copies, [f"Left out {counted(int(copies.sum()), 'row')} with a copied ID and value."]
    if choices.rows == "looks":
        raise Question(
            "Rows about one hypothesis would each count as a discovery, so no bound is given. "
            "Keep one row for each hypothesis, chosen without regard to its result, or analyse "
            "the table as repeated looks by naming the columns of the look and the sample size.",
            "rows",
            ["separate"],
            separate,
        )
    answers = separate | {"They are repeated looks at one hypothesis": {"rows": "looks"}}
    if are_copies:
        answers = {"They are copies: keep one of each": {"rows": "copies"}} | answers
    sign = (
        f"The table has no IDs, but a column {quoted(ids.name)}."
        if names.key(str(ids.name)) in names.LOOKS
        else f"Most IDs in {quoted(ids.name)} occur more than once: {len(ids):,} rows have "
        f"{counted(ids.nunique(), 'ID')}."
        if mostly
        else f"An earlier row's ID and value recur in {counted(int(copies.sum()), 'row')}."
    )
    raise Question(
        f"{sign} What is a row? It may be a hypothesis of its own, such as a gene in one of "
        "several comparisons, or one of several results for one hypothesis, such as an interim "
        "look.",
        "rows",
        [answer["rows"] for answer in answers.values()],
        answers,
    )


def groups(table: Table, rows: Ints, ids: str | None) -> list[Ints]:
    """The places in `rows` of each comparison of a long table; none if there is only one.

    `ids` is a column of IDs that repeat. A column that tells their rows apart is the comparison.
    """
    frame = table.frame
    named = [name for name in frame if names.key(name) in names.GROUPS]
    others = [name for name in frame if frame[name].dtype.kind != "f"][:20] if ids else []
    for name in dict.fromkeys(named + others):
        if name == ids or frame[name].iloc[:5000].nunique() > _MOST_GROUPS:
            continue
        codes, levels = pd.factorize(frame[name].iloc[rows], use_na_sentinel=False)
        if 1 < len(levels) <= _MOST_GROUPS:
            found = [np.flatnonzero(codes == level) for level in range(len(levels))]
            if name in named or not mostly_repeats(frame[ids].iloc[rows[found[0]]]):
                return found
    return []

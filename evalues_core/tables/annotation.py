"""Joining a table of other names for the same things, such as symbols for Ensembl IDs."""

from dataclasses import replace

import pandas as pd

from evalues_core.support.phrases import counted, listed, quoted
from evalues_core.tables.hypotheses import TableHypotheses
from evalues_core.tables.reading.cells import MISSING
from evalues_core.tables.table import Table

_VERSION = r"^(ENS[A-Z]*\d+|[NX][MRP]_\d+)\.\d+$"


def _keys(column: pd.Series) -> pd.Series:
    text = column.astype("str")
    text = text.str.removesuffix(".0") if column.dtype.kind == "f" else text
    return text.mask(text.isin(MISSING)).str.replace(_VERSION, r"\1", regex=True)


def annotated(rows: TableHypotheses, annotation: Table) -> TableHypotheses:
    """With the annotation's columns, joined on whichever of them holds most of the IDs.

    No row is added or dropped. An ID with several annotations takes the first that is not blank.
    """
    if rows.id_column is None:
        raise ValueError("The table has no IDs to join an annotation by. Choose its ID column.")
    frame, ids = rows.table.frame, _keys(rows.table.frame[rows.id_column])
    keys = {name: _keys(column) for name, column in annotation.frame.items()}
    found = {name: int(ids.isin(column.dropna()).sum()) for name, column in keys.items()}
    key = max(found, key=found.__getitem__)
    if not found[key] or len(keys) < 2:
        raise ValueError(
            f"The annotation needs a column of the IDs in {quoted(rows.id_column)}, such as "
            f"{listed(ids.dropna().head(3).tolist())}, and another. It has {listed(list(keys))}."
        )
    others = annotation.frame.drop(columns=key)
    others = others.rename(columns={name: f"{name} (annotation)" for name in frame})
    joined = others.groupby(keys[key]).first().reindex(ids).set_axis(frame.index)
    note = (
        f"Joined {listed(list(joined), 5)} from {quoted(annotation.name)} to {found[key]:,} of the "
        f"{counted(len(frame), 'row')}."
    )
    if several := int((others.groupby(keys[key]).nunique() > 1).any(axis=1).sum()):
        note += f" Of {counted(several, 'ID')} with several annotations, the first was taken."
    table = replace(rows.table, frame=frame.join(joined))
    return replace(rows, table=table, annotations=tuple(joined), notes=(*rows.notes, note))

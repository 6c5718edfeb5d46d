"""Tables that hold samples, not the results of tests."""

import numpy as np

from evalues_core.tables import names
from evalues_core.tables.choices import Misplaced
from evalues_core.tables.table import Table


def refuse_samples(table: Table) -> None:
    """Name a matrix or a sample sheet, given that no column is named like results."""
    if table.sample_facts is not None:
        raise Misplaced(
            "The file is a GEO series matrix of measurements, with no tests.", "samples"
        )
    if names.find(table.frame, *names.STATISTICS) or names.effect_column(list(table.frame)):
        return
    head = table.frame.iloc[:1000]
    numeric = table.numeric_columns
    if names.find(head, *names.SAMPLES, *names.CONDITIONS) and len(numeric) < 10:
        texts = [name for name in head if name not in numeric]
        grouped = any(1 < head[name].nunique() <= len(head) / 2 for name in texts)
        if grouped and not (len(numeric) > 3 and names.is_id(head.columns[0])):
            raise Misplaced("The file is a sample sheet, with no tests.", "sample sheet")
    if is_matrix(table):
        raise Misplaced(
            "The file is a matrix of counts or measurements, with a column for each sample "
            "and no tests.",
            "samples",
        )


def is_matrix(table: Table) -> bool:
    """Whether at least four columns, and most of those with numbers, are on one scale."""
    if len(numeric := table.numeric_columns) < 4:
        return False
    sizes = table.frame.iloc[:1000][numeric[:200]].abs().mean().dropna().to_numpy()
    middle = np.median(sizes) if len(sizes) else 0
    alike = np.count_nonzero((sizes > middle / 5) & (sizes < middle * 5))
    return int(alike) >= max(4, len(sizes) / 2)

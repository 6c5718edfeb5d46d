"""The permutation test's e-values and p-values as hypotheses."""

from dataclasses import replace

import numpy as np

from evalues_core.permutation.analysis import permutation_test
from evalues_core.permutation.design import Design
from evalues_core.tables import Table, TableHypotheses


def welch_hypotheses(samples: Table, design: Design) -> TableHypotheses:
    """They rank by their e-values. The table's other columns come along, to choose sets by."""
    tested = permutation_test(samples.frame, design)
    taken = [*design.first, *design.second, design.id_column, *tested.frame]
    others = samples.frame.drop(columns=taken, errors="ignore").iloc[tested.rows]
    lines = tested.rows + 1 if samples.lines is None else np.asarray(samples.lines)[tested.rows]
    frame = tested.frame.join(others.reset_index(drop=True))
    how = "all" if tested.enumerated else f"seed {design.seed} and"
    return TableHypotheses(
        name=samples.name,
        scale="e",
        values=frame["e"].to_numpy(),
        other=frame["p"].to_numpy(),
        hypotheses=len(frame),
        conversion=(
            f"Permutation e-values and p-values of |Welch t|^{design.power}"
            f"{' on log₂ values' if design.log2 else ''}, {len(design.first)} samples against "
            f"{len(design.second)}, with {how} {tested.relabellings:,} relabellings."
        ),
        notes=(*samples.notes, *tested.notes),
        table=replace(samples, frame=frame, lines=lines),
        rows=np.arange(len(frame)),
        value_column="e",
        kind="e",
        id_column="id",
        effect_column="difference",
    )

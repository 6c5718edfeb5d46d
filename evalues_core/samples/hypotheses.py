"""Raw samples as hypotheses: the steps in order, and the table of results."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

import numpy as np
import pandas as pd

from evalues_core.samples import wording
from evalues_core.samples.joint import relabelling_test
from evalues_core.samples.layout import Arrangement
from evalues_core.samples.moderation import moderated_test
from evalues_core.samples.plan import Plan
from evalues_core.samples.reading import Reading
from evalues_core.samples.relabelling import Labellings
from evalues_core.samples.values import Prepared, prepare
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints
from evalues_core.tables import Table, TableHypotheses

_DECISIONS: dict[str, Callable[[Reading], object]] = {
    "id_column": attrgetter("id_column"),
    "group": attrgetter("layout.group"),
    "design": attrgetter("layout.kind"),
    "compare": attrgetter("layout.compare"),
    "block": attrgetter("layout.block"),
    "values": attrgetter("values"),
    "test": attrgetter("test"),
}


def suggest_plan(table: Table, sheet: Table | None, plan: Plan) -> Plan:
    """The plan with all that can safely be recognised filled in. It gives the same hypotheses."""
    reading, found = Reading(table, sheet, plan), {}
    for field, decide in _DECISIONS.items():
        with suppress(ValueError):
            found[field] = decide(reading)
    return plan.changed(**{field: value for field, value in found.items() if value is not None})


def sample_hypotheses(table: Table, sheet: Table | None, plan: Plan) -> TableHypotheses:
    """A p-value for each feature of a matrix, and their joint null if there are enough samples.

    Raises a `Question` about any field of the plan that is needed and cannot be recognised.
    """
    reading = Reading(table, sheet, plan)
    layout = reading.layout
    arrangement = layout.arrangement
    design = arrangement.design
    prepared = prepare(
        reading.numbers[0], reading.values, arrangement.columns, design.smallest_group
    )
    prepared = _averaged(prepared, arrangement) if arrangement.is_averaged else prepared
    progress.report(0.0)
    labellings = Labellings(design, plan.relabellings, plan.seed)
    if reading.test == "model":
        tested = moderated_test(prepared.values, design, prepared.depths)
    else:
        tested = relabelling_test(prepared.values, labellings)

    rows, effect = reading.rows[prepared.kept], wording.effect_name(layout)
    results = {effect: tested.effect, wording.statistic_name(layout): tested.statistic}
    frame, id_column = _frame(reading, rows, results | {"p": tested.p})
    return TableHypotheses(
        name=table.name,
        scale="p",
        values=tested.p,
        hypotheses=len(rows),
        missing=len(frame) - len(rows),
        joint_null=tested.joint_null,
        conversion=wording.conversion(reading, prepared),
        model=wording.model(reading, prepared, labellings, tested),
        premise="the moderated linear model holds"
        if reading.test == "model"
        else "the t or F test is exact",
        notes=tuple(wording.notes(reading, prepared, tested)),
        warnings=tuple(wording.warnings(reading, prepared, tested)),
        if_none=wording.if_none(layout, labellings, tested),
        table=replace(reading.table, frame=frame),
        rows=rows,
        value_column="p",
        kind="p",
        id_column=id_column,
        effect_column=effect,
    )


def _averaged(prepared: Prepared, arrangement: Arrangement) -> Prepared:
    units = np.repeat(np.arange(len(arrangement.units)), list(map(len, arrangement.units)))

    def means(values: Floats) -> Floats:
        return pd.DataFrame(values).groupby(units).mean().to_numpy()

    depths = None if prepared.depths is None else means(prepared.depths)[:, 0]
    return replace(prepared, values=np.ascontiguousarray(means(prepared.values)), depths=depths)


def _frame(
    reading: Reading, rows: Ints, results: dict[str, Floats]
) -> tuple[pd.DataFrame, str | None]:
    """The IDs, the results and the annotations, for every row of the matrix; and the IDs' name."""
    frame, ids = reading.table.frame, reading.id_column
    renamed = {name: f"{name} (in the file)" for name in results}
    first = [] if ids is None else [ids]
    parts = [
        frame[first].rename(columns=renamed),
        pd.DataFrame(results, index=rows).reindex(frame.index),
        frame[reading.annotations].drop(columns=first).rename(columns=renamed),
    ]
    return pd.concat(parts, axis=1), ids and renamed.get(ids, ids)

"""From a file and a recipe to evidence and sets."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from evalues_core.analysis.recipe import Recipe
from evalues_core.analysis.volcano import Volcano, volcano
from evalues_core.figures.view import View
from evalues_core.inference.comparison import Comparison
from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import Method
from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.permutation import Design, permutation_test
from evalues_core.support import progress
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Floats, Ints, Scale
from evalues_core.tables import Choices, Table, TableHypotheses, interpret, read_table

MAX_GROUPS = 20_000


@dataclass(frozen=True, eq=False)
class DataFile:
    """A file's bytes, exactly as they were given."""

    name: str
    data: bytes = field(repr=False)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def table(self, sheet: str | None = None) -> Table:
        return read_table(self.data, name=self.name, sheet=sheet)


def _tested(samples: Table, design: Design) -> TableHypotheses:
    """Raw samples as a results table, which leads with its e-values."""
    tested = permutation_test(samples.frame, design)
    how = "all" if tested.enumerated else f"seed {design.seed} and"
    # The other columns come along, to choose sets by. They play no part in reading the values.
    taken = [*design.first, *design.second, design.id_column, *tested.frame]
    others = samples.frame.drop(columns=taken, errors="ignore").iloc[tested.rows]
    lines = tested.rows + 1 if samples.lines is None else np.asarray(samples.lines)[tested.rows]
    table = replace(samples, frame=tested.frame, lines=lines)
    choices = Choices(column="e", kind="e", id_column="id", total=len(tested.frame))
    return replace(
        interpret(table, choices),
        table=replace(table, frame=tested.frame.join(others.reset_index(drop=True))),
        conversion=(
            f"Permutation e-values and p-values of |Welch t|^{design.power}"
            f"{' on log₂ values' if design.log2 else ''}, {len(design.first)} samples against "
            f"{len(design.second)}, with {how} {tested.relabellings:,} relabellings."
        ),
        notes=(*samples.notes, *tested.notes),
        effect_column="difference",
    )


class Analysis:
    """The hypotheses in one table. Raises a `Question` where the recipe leaves something open."""

    def __init__(self, table: Table, recipe: Recipe) -> None:
        self.design, self.calibrator = recipe.design, recipe.calibrator
        results = _tested(table, self.design) if self.design else interpret(table, recipe.choices)
        self.results = results
        values: dict[Scale, Floats] = {results.scale: results.values}
        if self.design:
            values["p"] = self.numbers("p")
        self.evidence = Evidence(
            p=values.get("p"),
            e=values.get("e"),
            total=results.hypotheses,
            calibrator=self.calibrator,
            lead=results.scale,
        )
        self.comparison = Comparison([self.evidence])
        self._volcano: Volcano | None = None

    def conversion(self, methods: Iterable[Method]) -> str:
        """How the column became the values that these methods use."""
        converted = ", ".join(m.label for m in methods if self.evidence.converts(m.scale))
        how = CALIBRATOR_WORDS[self.calibrator] if self.results.scale == "p" else "p = min(1, 1/e)"
        return self.results.conversion + f" For {converted} they are converted by {how}." * bool(
            converted
        )

    def numbers(self, column: str) -> Floats:
        """A numeric column, aligned with the values."""
        results = self.results
        if column == results.choices.column and results.choices.kind in ("p", "e", "bf"):
            return results.values  # With cells such as "< 1e-30" already read.
        cells = results.column(column)
        if cells.dtype.kind not in "iuf":
            raise ValueError(f"Column {quoted(column)} does not hold plain numbers.")
        return cells.to_numpy(np.float64)

    @property
    def numeric_columns(self) -> list[str]:
        table, choices = self.results.table, self.results.choices
        own = choices.column if choices.kind in ("p", "e", "bf") else None
        numeric = set(table.numeric_columns)
        return [name for name in table.frame if name in numeric or name == own]

    def weights(self, column: str) -> Floats:
        weights = self.numbers(column)
        if len(bad := np.flatnonzero(~(np.isfinite(weights) & (weights >= 0)))):
            row, found = self.results.table.row_name(self.results.rows[bad[0]]), weights[bad[0]]
            raise ValueError(
                f"Weights must be finite and at least 0, but {quoted(column)} has "
                f"{'no value' if np.isnan(found) else found} in {row}."
            )
        return weights

    def weight_problem(self, column: str | None) -> str | None:
        """Why this column cannot be used as weights, if it cannot."""
        try:
            if column is not None:
                self.weights(column)
        except ValueError as error:
            return f"The weights are not used. {error}"
        return None

    def identified_by(self, column: str | None) -> TableHypotheses:
        """The same results with another ID column."""
        if column == self.results.choices.id_column:
            return self.results
        return replace(self.results, id_column=column)

    def volcano(self, effect: str | None) -> Volcano:
        """Against an effect column or, without one, the row's place in the table."""
        if self._volcano is None or self._volcano.effect != effect:
            x = (self.results.rows + 1).astype(float) if effect is None else self.numbers(effect)
            self._volcano = volcano(x, self.results.values, self.results.scale, effect)
        return self._volcano

    def groups(self, column: str) -> dict[str, Ints]:
        """The positions of each value of a column. Blank cells are in no group."""
        labels = self.results.labels(column)
        if (count := labels.nunique()) > MAX_GROUPS:
            raise ValueError(
                f"Column {quoted(column)} has {count:,} different values, over the limit of "
                f"{MAX_GROUPS:,} groups."
            )
        groups = {name: rows for name, rows in labels.groupby(labels).indices.items() if name}
        if not groups:
            raise ValueError(f"Column {quoted(column)} is empty, so it makes no groups.")
        return groups

    def likely_grouping(self) -> str | None:
        """The first column in which a few values are each repeated many times."""
        head = self.results.table.frame.iloc[:: 1 + len(self.results.rows) // 5000, :100]
        counts = head.nunique().drop(self.results.choices.column, errors="ignore")
        return next(iter(counts.index[(counts > 1) & (counts <= min(100, len(head) / 5))]), None)

    def ranked_sets(self, sets: Mapping[str, Ints], view: View) -> pd.DataFrame:
        """Each set's size and bounds, under the methods' names; the best headline bound first."""
        names, rows = [method.name for method in view.chosen], []
        tests = [self.evidence.test(name) for name in names]
        for done, (name, positions) in enumerate(sets.items()):
            rows.append([name, len(positions), *(t.bound(positions, view.alpha) for t in tests)])
            progress.report(done / len(sets))
        lead = self.comparison.headline(view).name
        return pd.DataFrame(rows, columns=["set", "size", *names]).sort_values(
            lead if lead in names else names[0], ascending=False, kind="stable", ignore_index=True
        )

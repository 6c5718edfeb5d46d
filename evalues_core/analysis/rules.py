"""Ways to choose a set. A rule is kept rather than its rows, so that it can be read and rerun."""

import operator
from collections.abc import Container
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from evalues_core import tables
from evalues_core.analysis.pool import Pool
from evalues_core.inference import claims, closed_fdr
from evalues_core.inference.fields import Alpha, MethodName, Row
from evalues_core.inference.methods import get_method
from evalues_core.support.settings import Settings
from evalues_core.support.types import Ints

MAX_CONDITIONS = 6
MAX_CORNERS = 200
MAX_IDS = 200_000
COMPARISONS = {"<": operator.lt, "≤": operator.le, ">": operator.gt, "≥": operator.ge}


class Top(Settings):
    kind: Literal["top"] = "top"
    size: Row

    def positions(self, pool: Pool) -> Ints:
        return pool.evidence.ranking().top(self.size)

    def describe(self) -> str:
        return f"the top {self.size:,}"


class Largest(Settings):
    """The largest top set in which one method certifies this proportion."""

    kind: Literal["largest"] = "largest"
    proportion: float = Field(gt=0, le=1)
    method: MethodName
    alpha: Alpha

    def positions(self, pool: Pool) -> Ints:
        rows = np.arange(1, pool.evidence.listed + 1)
        bounds = pool.matrices.bounds(get_method(self.method), self.alpha, rows)
        size = rows[bounds / rows >= self.proportion].max(initial=0)
        return pool.evidence.ranking().top(size)

    def describe(self) -> str:
        terms = claims.guarantee(get_method(self.method), self.alpha)
        return f"the largest top set that is at least {100 * self.proportion:g}% true ({terms})"


class Discoveries(Settings):
    """The largest top set that may be reported at this false discovery rate."""

    kind: Literal["discoveries"] = "discoveries"
    fdr: Alpha

    def positions(self, pool: Pool) -> Ints:
        size = closed_fdr.largest_top(pool.evidence.sorted("e"), self.fdr)
        return pool.evidence.ranking("e").top(size)

    def describe(self) -> str:
        return f"the closed e-BH list at FDR {100 * self.fdr:g}%"


class Condition(Settings):
    column: str
    absolute: bool = False
    comparison: Literal["<", "≤", ">", "≥"] = "<"
    value: float

    def describe(self) -> str:
        name = f"|{self.column}|" if self.absolute else self.column
        return f"{name} {self.comparison} {self.value:.15g}"


class Thresholds(Settings):
    """Rows that meet every condition. A missing cell meets none."""

    kind: Literal["thresholds"] = "thresholds"
    conditions: tuple[Condition, ...] = Field(min_length=1, max_length=MAX_CONDITIONS)

    def positions(self, pool: Pool) -> Ints:
        met = np.ones(pool.evidence.listed, bool)
        for condition in self.conditions:
            numbers = pool.numbers(condition.column)
            numbers = np.abs(numbers) if condition.absolute else numbers
            met &= COMPARISONS[condition.comparison](numbers, condition.value)
        return np.flatnonzero(met)

    def describe(self) -> str:
        return " and ".join(condition.describe() for condition in self.conditions)


class Listed(Settings):
    """Every row with one of these IDs in `column`; None is the row's number."""

    kind: Literal["listed"] = "listed"
    column: str | None
    ids: tuple[str, ...] = Field(max_length=MAX_IDS)

    def positions(self, pool: Pool) -> Ints:
        return tables.match_ids(pool.identified_by(self.column), self.ids)[0]

    def describe(self) -> str:
        shown = ", ".join(self.ids[:5]) + (", …" if len(self.ids) > 5 else "")
        return f"a list of {len(self.ids):,} in {self.column or 'the row numbers'}: {shown}"


class Group(Settings):
    kind: Literal["group"] = "group"
    column: str
    value: str

    def positions(self, pool: Pool) -> Ints:
        return np.flatnonzero(pool.rows.labels(self.column) == self.value)

    def describe(self) -> str:
        return f"{self.column} = {self.value}"


class Outline(Settings):
    """A box or lasso on the volcano plot whose horizontal axis is `effect`."""

    kind: Literal["outline"] = "outline"
    effect: str | None
    x: tuple[float, ...] = Field(min_length=3, max_length=MAX_CORNERS)
    y: tuple[float, ...]

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.x) != len(self.y):
            raise ValueError("an outline needs one y for each x")
        return self

    def positions(self, pool: Pool) -> Ints:
        return np.flatnonzero(pool.points(self.effect).inside(self.x, self.y))

    def describe(self) -> str:
        return (
            f"a region of the volcano, within {self.effect or 'rows'} {min(self.x):.4g} to "
            f"{max(self.x):.4g} and height {min(self.y):.4g} to {max(self.y):.4g}"
        )


Rule = Annotated[
    Top | Largest | Discoveries | Thresholds | Listed | Group | Outline, Field(discriminator="kind")
]


class NamedSet(Settings):
    name: str = Field(min_length=1, max_length=200)
    rule: Rule

    def named_apart(self, taken: Container[str]) -> Self:
        return self.changed(name=unused(self.name, taken))


def unused(name: str, taken: Container[str]) -> str:
    """The name, numbered if it is taken, so that one name means one thing."""
    wanted, number = name, 1
    while name in taken:
        name = f"{wanted[:190]} ({(number := number + 1)})"
    return name

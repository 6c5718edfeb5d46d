"""Every decision about a file. These fields are stored in links and saved analyses."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from evalues_core.analysis.rules import Listed, NamedSet, Outline, Rule, Thresholds, unused
from evalues_core.inference.fields import Alpha, CalibratorName, MethodName, Row
from evalues_core.permutation import Design
from evalues_core.support.settings import Settings
from evalues_core.tables.choices import Choices, about_column

MAX_SETS = 50
_OPTIONS = ("method", "alpha", "calibrator", "design")

Way = Literal["volcano", "top", "thresholds", "listed", "groups", "gmt", "largest"]


class Picker(Settings):
    """The set being chosen: the way in use, and what has been entered for each way."""

    way: Way = "top"
    top: Row = 100
    proportion: float = Field(default=0.9, ge=0.01, le=1)
    thresholds: Thresholds | None = None
    listed: Listed | None = None
    outline: Outline | None = None
    effect: str | None = None
    group_column: str | None = None
    member: str | None = None  # The group or gene set being looked at.


class Terms(Settings):
    """The one method, and its level. No method means the default, valid under any dependence."""

    method: MethodName | None = None
    alpha: Alpha = 0.05


class Recipe(Terms):
    choices: Choices = Choices()
    design: Design | None = None  # For raw samples.
    calibrator: CalibratorName = "gaussian"
    sets: tuple[NamedSet, ...] = Field(default=(), max_length=MAX_SETS)
    weight_column: str | None = None
    picker: Picker = Picker()

    @field_validator("sets")
    @classmethod
    def _named_apart(cls, sets: tuple[NamedSet, ...]) -> tuple[NamedSet, ...]:
        named: dict[str, Rule] = {}
        for kept in sets:
            named[unused(kept.name, named)] = kept.rule
        return tuple(NamedSet(name=name, rule=rule) for name, rule in named.items())

    @property
    def reading(self) -> tuple[object, ...]:
        """All that the hypotheses and their values depend on, besides the files."""
        return self.choices, self.design, self.calibrator

    @property
    def is_raw(self) -> bool:
        """Whether the table holds raw samples rather than results."""
        return self.design is not None

    def options(self) -> dict[str, Any]:
        """`reading` as the keywords of `analyse`, which are also the commands' options."""
        read = (
            {"sheet": self.choices.sheet, "design": self.design.model_dump()}
            if self.design
            else dict(self.choices)
        )
        return read | {"calibrator": self.calibrator}

    def with_options(self, options: Mapping[str, Any]) -> Self:
        own = {name: options[name] for name in _OPTIONS if name in options}
        choices = {name: options[name] for name in Choices.model_fields if name in options}
        if unknown := [name for name in options if name not in own | choices]:
            known = ", ".join([*Choices.model_fields, *_OPTIONS])
            raise TypeError(f"There is no option {unknown[0]!r}. The options are {known}.")
        if self.choices.column not in (None, choices.get("column", self.choices.column)):
            # What was said of one column is not true of another. A total can only lower bounds.
            choices = about_column() | {"total": self.choices.total} | choices
        return self.changed(choices=dict(self.choices) | choices, **own)

    def keeping(self, *sets: NamedSet) -> Self:
        """With these sets too, unless it has them already."""
        return self.changed(sets=(*self.sets, *(new for new in sets if new not in self.sets)))

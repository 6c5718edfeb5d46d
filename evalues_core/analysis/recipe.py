"""Every decision about a file. These fields are stored in links and saved analyses."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, field_validator

from evalues_core.analysis.rules import Listed, NamedSet, Outline, Rule, Thresholds, unused
from evalues_core.inference.fields import Alpha, CalibratorName, MethodName, Row
from evalues_core.permutation import Design
from evalues_core.samples.plan import Plan
from evalues_core.several.settings import Several
from evalues_core.support.settings import Settings
from evalues_core.tables.choices import Choices, about_column

MAX_SETS = 50
_OPTIONS = ("method", "alpha", "calibrator", "signed")

Way = Literal["volcano", "top", "thresholds", "listed", "groups", "gmt", "largest", "fdr"]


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
    by_proportion: bool = False  # How groups and gene sets are sorted.
    fdr: Alpha = 0.05


class Terms(Settings):
    """The one method, and its level. No method means the default, valid under any dependence."""

    method: MethodName | None = None
    alpha: Alpha = 0.05


class Recipe(Terms):
    choices: Choices = Choices()
    plan: Plan | None = None  # For raw samples.
    design: Design | None = None  # For Vovk and Wang's test of them, instead of the plan's.
    several: Several | None = None  # For contrasts, studies or looks.
    calibrator: CalibratorName = "gaussian"
    signed: bool = False  # Whether a discovery must also have the sign that was seen.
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
        return self.choices, self.plan, self.design, self.several, self.calibrator, self.signed

    @property
    def is_raw(self) -> bool:
        """Whether the table holds raw samples rather than results."""
        return bool(self.plan or self.design)

    def options(self) -> dict[str, Any]:
        """`reading` as the keywords of `analyse`, which are also the commands' options."""
        read: dict[str, Any] = {"sheet": self.choices.sheet} if self.is_raw else dict(self.choices)
        if self.design:
            read["welch"] = self.design.model_dump()
        elif self.plan:
            read |= {"raw": True, **dict(self.plan)}
        read |= self.several.options() if self.several else {}
        return read | {"calibrator": self.calibrator, "signed": self.signed}

    def with_options(self, options: Mapping[str, Any]) -> Self:
        known = [*Choices.model_fields, *Plan.model_fields, *Several.model_fields]
        known += [*_OPTIONS, "raw", "welch"]
        if unknown := [name for name in options if name not in known]:
            raise TypeError(
                f"There is no option {unknown[0]!r}. The options are {', '.join(known)}."
            )
        own = {name: options[name] for name in _OPTIONS if name in options}
        choices = {name: options[name] for name in Choices.model_fields if name in options}
        plan = {name: options[name] for name in Plan.model_fields if name in options}
        if self.several or any(map(options.get, Several.model_fields)):
            own["several"] = (self.several or Several()).with_options(options)
        if "welch" in options:
            own["design"] = options["welch"]
        elif options.get("raw") or plan.keys() - {"id_column"} or (self.plan and plan):
            own |= {"design": None, "plan": dict(self.plan or Plan()) | plan}
            choices.pop("id_column", None)
        if self.choices.column not in (None, choices.get("column", self.choices.column)):
            # What was said of one column is not true of another. A total can only lower bounds.
            choices = about_column() | {"total": self.choices.total} | choices
        changed = self.changed(choices=dict(self.choices) | choices, **own)
        if changed.is_raw and (idle := [n for n, v in choices.items() if v and n != "sheet"]):
            raise ValueError(f"{idle[0]} is for a table of results, not for raw samples.")
        if changed.is_raw and changed.several:
            raise ValueError("Only tables of results can be combined, not raw samples.")
        return changed

    def keeping(self, *sets: NamedSet) -> Self:
        """With these sets too, unless it has them already."""
        return self.changed(sets=(*self.sets, *(new for new in sets if new not in self.sets)))

"""From a matched sample sheet and a plan to a design, asking about whatever is open."""

from dataclasses import dataclass
from itertools import permutations

import numpy as np
import pandas as pd

from evalues_core.samples import factors
from evalues_core.samples.design import Design
from evalues_core.samples.plan import DesignName, Plan
from evalues_core.support.cached import cached_property
from evalues_core.support.phrases import counted, listed, quoted
from evalues_core.tables import Question

MAX_GROUPS = 50
_MOST_ANSWERS = 6
_ONE_SAMPLE = {"Test all samples against zero": {"design": "one-sample"}}
_NO_BLOCK = {"No pairs or batches": {"block": None, "no_block": True}}


@dataclass(frozen=True)
class Arrangement:
    """`units` are the design's samples. A unit of several columns is their mean."""

    design: Design
    units: list[list[str]]

    @property
    def columns(self) -> list[str]:
        return [name for unit in self.units for name in unit]

    @property
    def is_averaged(self) -> bool:
        return len(self.columns) > len(self.units)


class Layout:
    """Each property settles one decision, or raises the question that would."""

    def __init__(self, sheet: pd.DataFrame, plan: Plan) -> None:
        self.sheet = sheet
        self._plan = plan

    def _column(self, name: str, option: str) -> str:
        columns = list(self.sheet)
        alike = [name] if name in columns else [c for c in columns if c.lower() == name.lower()]
        if len(alike) != 1:
            choice = f"Choose one of {listed(columns, 30)}." if columns else "Add it."
            message = f"The sample sheet describes its samples by no column {quoted(name)}."
            raise Question(f"{message} {choice}", option, columns)
        return alike[0]

    @cached_property
    def group(self) -> str | None:
        """The column that is tested. Against zero, it only says which samples are left out."""
        if self._plan.group is not None:
            return self._column(self._plan.group, "group")
        if self._plan.design == "one-sample":
            return "group" if factors.levels(self.sheet.get("group", [])) else None
        possible = factors.possible_groups(self.sheet)
        wanted = set(self._plan.compare or ())
        holding = [name for name in possible if wanted and wanted <= set(self.sheet[name])]
        if found := holding[0] if len(holding) == 1 else factors.likely_group(self.sheet):
            return found
        if possible:
            message = f"Which column of the sample sheet is to be tested: {listed(possible)}?"
            raise Question(message, "group", possible)
        raise Question(
            "Nothing says which group each sample is in. Give a sample sheet with a row for each "
            "sample and a column of groups, or test all the samples against zero.",
            "group",
            answers=_ONE_SAMPLE,
        )

    @cached_property
    def kind(self) -> DesignName:
        plan = self._plan
        if plan.compare and plan.design not in (None, "groups"):
            raise Question(
                "Only groups can be compared, not a trait or one sample against zero.",
                "compare",
                answers={"Do not compare": {"compare": None}, "Use groups": {"design": "groups"}},
            )
        if plan.design == "one-sample":
            return plan.design
        column, name = self.sheet[self.group], quoted(self.group)
        found, is_numeric = factors.levels(column), factors.as_numbers(column) is not None
        if plan.design == "trait" and not is_numeric:
            words = [x for x in found if factors.as_numbers(pd.Series([x], dtype="str")) is None]
            raise Question(
                f"A trait must be numbers, but {name} holds {listed(words, 4)}. "
                "Correct that, or use its values as groups.",
                "design",
                ["groups"],
            )
        if plan.design or plan.compare or not is_numeric or len(found) <= 2:
            return plan.design or "groups"
        if (column != "").sum() < 2 * len(found) or len(found) > 2 * _MOST_ANSWERS:
            return "trait"
        raise Question(
            f"{name} holds the numbers {listed(found[::-1])}. Are they names of groups, or "
            "amounts of a trait such as dose or age?",
            "design",
            ["groups", "trait"],
            answers={"Names of groups": {"design": "groups"}, "Amounts": {"design": "trait"}},
        )

    @cached_property
    def groups(self) -> list[str]:
        """Those that are compared, with the baseline last."""
        if self.kind != "groups":
            return []
        found, compare = factors.levels(self.sheet[self.group]), self._plan.compare
        name = quoted(self.group)
        if len(found) < 2:
            raise Question(
                f"{name} has {'only ' + listed(found) if found else 'no groups'}, and a comparison "
                "needs two. Choose another column, or test the samples against zero.",
                "group",
                factors.possible_groups(self.sheet),
                answers=_ONE_SAMPLE,
            )
        if compare and (compare[0] == compare[1] or not set(compare) <= set(found)):
            pairs = list(permutations(found[:3], 2)) if len(found) <= 3 else []
            raise Question(
                f"Cannot compare {quoted(compare[0])} with {quoted(compare[1])}. Choose two "
                f"different groups of {name}: {listed(found)}.",
                "compare",
                found,
                answers={f"{a} minus {b}": {"compare": (a, b)} for a, b in pairs},
            )
        if not compare and len(found) > MAX_GROUPS:
            message = f"{name} has {len(found):,} groups, over the limit of {MAX_GROUPS}."
            raise Question(f"{message} Choose two to compare.", "compare", found)
        return list(compare or found)

    @property
    def compare(self) -> tuple[str, str] | None:
        return (self.groups[0], self.groups[1]) if len(self.groups) == 2 else None

    @cached_property
    def labelled(self) -> pd.DataFrame:
        """The rows that have a label to test."""
        if self.group is None:
            return self.sheet
        column = self.sheet[self.group]
        return self.sheet[column.isin(self.groups) if self.groups else column != ""]

    @cached_property
    def likely_blocks(self) -> list[str]:
        rows = self.labelled
        others = rows.drop(columns=self.group or [])
        return factors.likely_blocks(others, rows[self.group] if self.groups else None)

    @cached_property
    def block_columns(self) -> list[str]:
        given = self._plan.block
        if given is None:
            if self.likely_blocks and not self._plan.no_block:
                raise self._block_question(
                    f"The sample sheet has what looks like pairs or batches: "
                    f"{listed(self.likely_blocks)}. Should samples be compared only within them? "
                    "Ignoring real pairs or batches can void the guarantee."
                )
            return []
        parts = [given] if given in self.sheet else given.split("+")
        columns = [self._column(part.strip(), "block") for part in parts]
        if self.group in columns:
            raise self._block_question(
                f"{quoted(self.group)} cannot be both what is tested and the pairs or batches."
            )
        return columns

    @property
    def block(self) -> str | None:
        return "+".join(self.block_columns) or None

    def _block_question(self, message: str) -> Question:
        others = [name for name in self.likely_blocks if name != self._plan.block]
        answers = {f"Within each {name}": {"block": name} for name in others[:_MOST_ANSWERS]}
        return Question(message, "block", others, answers={**answers, **_NO_BLOCK})

    @cached_property
    def used(self) -> pd.DataFrame:
        """The rows that have a label, and a block if there are blocks."""
        return self.labelled[(self.labelled[self.block_columns] != "").all(axis=1)]

    @cached_property
    def arrangement(self) -> Arrangement:
        rows = self.used
        if self.kind == "groups":
            labels = rows[self.group].map(self.groups.index)
        elif self.kind == "trait":
            labels = pd.Series(factors.as_numbers(rows[self.group]), rows.index)
        else:
            labels = pd.Series(0, rows.index)
        label = labels.to_dict()
        blocks: dict[tuple[str, ...], list[str]] = {}
        for name, block in zip(rows.index, rows[self.block_columns].to_numpy(), strict=True):
            blocks.setdefault(tuple(block), []).append(name)
        lots = list(blocks.values())

        # Repeated samples of a subject with a single label count as one. Else there would be
        # nothing to relabel within blocks, and relabelling across them would be wrong.
        if self.block and all(len({label[name] for name in lot}) == 1 for lot in lots):
            units, sizes = lots, [len(lots)]
        else:
            units, sizes = [[name] for lot in lots for name in lot], list(map(len, lots))
        own = np.array([label[unit[0]] for unit in units], float)
        design = Design(self.kind, own, tuple(sizes))
        self._check(design)
        return Arrangement(design, units)

    def _check(self, design: Design) -> None:
        is_whole = design.samples > 0 and len(set(design.labels)) >= len(self.groups)
        if is_whole and design.is_estimable and design.residual_df > 0:
            return
        if self.block:
            raise self._block_question(
                f"The effect cannot be told apart from {quoted(self.block)}: too few of its pairs "
                "or batches hold samples to compare. If it is a real batch, no analysis can "
                "separate the two."
            )
        if is_whole and not design.is_estimable:
            message = f"{quoted(self.group)} is the same for every sample. Choose another column."
            raise Question(message, "group", factors.possible_groups(self.sheet))
        raise ValueError(
            f"With {counted(design.samples, 'sample')} there are no replicates, so nothing "
            "measures the noise. Add samples, or check the groups."
        )

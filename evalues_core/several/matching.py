"""Several studies side by side, matched by ID."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalues_core.several import directions
from evalues_core.several.parts import Parts
from evalues_core.support.phrases import counted
from evalues_core.support.types import Floats, Mask
from evalues_core.tables import Question, TableHypotheses
from evalues_core.tables.interpreting import companions
from evalues_core.tables.interpreting.kinds import as_p

MAX_CELLS = 50_000_000


@dataclass(frozen=True)
class Matched:
    """Arrays by study and feature. Where a study has no value, it is NaN and its sign 0."""

    ids: pd.Index
    values: Floats
    p: Floats  # The values as p-values.
    signs: Floats
    signed: Mask  # By study.
    filtered: Mask  # By study: it ran tests that it does not list.
    notes: tuple[str, ...]

    @property
    def present(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def hidden(self) -> Mask:
        """Where a value may be absent because it was weak."""
        return ~self.present & self.filtered[:, None]


def _ids(one: TableHypotheses, name: str, same_rows: bool) -> pd.Series:
    if one.id_column is None and not same_rows:
        raise Question("Studies are matched by ID. Which column holds the IDs?", "id_column")
    in_order = len(one.values) > 5 and (np.diff(as_p(one.values, one.scale)) >= 0).all()
    if one.id_column and in_order and not companions.naming_columns(one.table, [one.id_column]):
        raise Question(
            f"“{one.id_column}” only numbers the rows, which are sorted by their results, so it "
            "would match unrelated features. Which column holds the IDs?",
            "id_column",
        )
    if not (blank := one.ids == "").any():
        return one.ids
    return one.ids.mask(blank, f"{name}, row " + pd.Series(one.rows + 1).astype("str"))


def match(parts: Parts) -> Matched:
    """Every ID of any study is a feature, in the order in which they first appear."""
    lists = []
    for place, (name, one) in enumerate(parts.read.items()):
        with parts.about(place):
            lists.append(_ids(one, name, bool(parts.found.columns)))
    codes, ids = pd.factorize(pd.concat(lists, ignore_index=True))
    if len(ids) * len(lists) > MAX_CELLS:
        raise ValueError(f"Studies × features is over the limit of {MAX_CELLS:,}.")
    values, p = np.full((2, len(lists), len(ids)), np.nan)
    signs, signed, notes = np.zeros_like(p), np.zeros(len(lists), bool), []
    places = np.split(codes, np.cumsum(list(map(len, lists)))[:-1])
    for place, (name, one) in enumerate(parts.read.items()):
        at, kept = places[place], np.arange(len(one.values))
        if repeats := len(at) - int(np.count_nonzero(np.bincount(at))):
            # The first row of a sorted table would be the strongest, and so a biased choice.
            kept = np.argsort(one.values if one.scale == "e" else -one.values, kind="stable")
            kept = kept[np.unique(at[kept], return_index=True)[1]]
            left_out = counted(repeats, "row")
            notes.append(f"{name}: kept the weakest row of each ID, and left out {left_out}.")
        values[place, at[kept]] = one.values[kept]
        p[place] = as_p(values[place], one.scale)
        if (sign := directions.signs(one)) is not None:
            signs[place, at[kept]] = (
                -sign[kept] if parts.several.each[place].flipped else sign[kept]
            )
            signed[place] = True
    filtered = np.array([one.hypotheses > len(one.values) for one in parts.read.values()])
    return Matched(ids, values, p, signs, signed, filtered, tuple(notes))


def overlap(parts: Parts, matched: Matched) -> pd.DataFrame:
    """By study: its tests, its features, and how they meet the others'. Asks if they do not."""
    present, rows = matched.present, []
    shared = present.sum(axis=0) > 1
    for place, one in enumerate(parts.read.values()):
        common = int(np.count_nonzero(present[place] & shared))
        strong = alike = 0
        with parts.about(place):
            if not common:
                raise Question(
                    f"None of its IDs, such as “{one.ids.iloc[0]}”, is in another table. Choose a "
                    "column with the same kind of ID, in the same letter case.",
                    "id_column",
                )
            if place and matched.signed[0] and matched.signed[place]:
                own, first = ((matched.p[i], matched.signs[i]) for i in (place, 0))
                strong, alike = directions.agreement(*own, *first)
                if parts.several.each[place].flipped is None:
                    directions.check_agreement(strong, alike)
        rows.append((one.hypotheses, int(present[place].sum()), common, strong, alike))
    columns = ["tests", "listed", "shared", "strong_in_first_too", "same_direction"]
    return pd.DataFrame(rows, pd.Index(list(parts.read), name="study"), columns)

"""K, the number of tests. A table must show that it lists them all, or the user is asked."""

import re
from dataclasses import dataclass

import numpy as np

from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Ints, Mask
from evalues_core.tables import names
from evalues_core.tables.choices import Choices, Question
from evalues_core.tables.interpreting import shape
from evalues_core.tables.interpreting.adjusted import (
    SMALLEST,
    Implied,
    Rounded,
    implied_total,
    is_comparable,
    rounding,
    yekutieli,
)
from evalues_core.tables.interpreting.kinds import KINDS, as_p, convert
from evalues_core.tables.reading.columns import parse_column
from evalues_core.tables.table import Table

_NEGLIGIBLE = 1.02  # A few rows lost to annotation change no bound that matters.


@dataclass(frozen=True)
class Listed:
    """The rows with a value: each as typed, converted, and whether the cell only bounds it."""

    table: Table
    choices: Choices
    rows: Ints
    typed: Floats
    values: Floats
    bounded: Mask
    missing: int
    left_out: int  # Tests that are in the table, but are not hypotheses of interest.
    own: dict[str, str]
    sizes: list[str]  # Columns of signed effects or statistics, best first.
    groups: list[Ints]
    by_group: bool  # Whether each group was surely tested on its own.

    @property
    def p(self) -> Floats:
        return as_p(self.values, KINDS[str(self.choices.kind)].scale)


def count_hypotheses(listed: Listed) -> tuple[int, list[str]]:
    """K, with a warning if the user's answer contradicts an adjusted column."""
    count, choices = len(listed.values), listed.choices
    if choices.total is not None and choices.total < count:
        raise Question(
            f"The total of {choices.total:,} tests is less than the {count:,} values in the table. "
            f"Give at least {count:,}.",
            "total",
        )
    verdicts = {
        name: verdict
        for name in listed.own
        if is_comparable(name) and (verdict := _verdict(listed, name)) is not None
    }
    source = max(verdicts, key=lambda c: (bool(verdicts[c].exactly), verdicts[c].least), default="")
    implied = verdicts.get(source, Implied())
    if implied.least <= count:
        source = max(verdicts, key=lambda name: verdicts[name].least, default="")
        implied = verdicts.get(source, Implied())
    signs = _signs_of_a_cut(listed, any(verdict.recomputes for verdict in verdicts.values()))
    # Some programs count the rows that they could not test.
    room = listed.left_out + (0 if signs else listed.missing)
    more = implied.least > _NEGLIGIBLE * (count + room)
    if not (signs or more):
        return choices.total or count, []
    pointer = f"{quoted(source)} points to " + (
        f"about {implied.exactly:,} tests"
        if implied.exactly
        else f"at least {implied.least:,} tests"
    )
    if choices.total is None and not choices.complete:
        raise _question(listed, signs + [pointer] * more, implied.exactly if more else None)
    total = choices.total or count + listed.missing
    from_yekutieli = implied.by_rank and abs(implied.least / yekutieli(total) - 1) < 0.01
    if implied.least > _NEGLIGIBLE * (total + room) and not from_yekutieli:
        return total, [f"{pointer}, not {total:,}. If it is right, the bounds are too high."]
    return total, []


def _question(listed: Listed, signs: list[str], suggested: int | None) -> Question:
    known = {f"{suggested:,} tests were run": {"total": suggested}} if suggested else {}
    count, blanks = len(listed.values), ""
    if listed.missing:
        blanks = (
            f" If its {count + listed.missing:,} rows are all the tests, each row without a value "
            "counts as a weak result."
        )
    return Question(
        f"The list may be filtered: {', and '.join(signs)}. Bounds from a filtered list alone are "
        f"too high.{blanks} How many tests were run in all?",
        "total",
        [str(suggested)] if suggested else [],
        {**known, "These are all the tests": {"complete": True}},
    )


def _signs_of_a_cut(listed: Listed, recomputes: bool) -> list[str]:
    """Why the values do not show that the list is whole; nothing if they do."""
    count, is_e = len(listed.values), KINDS[str(listed.choices.kind)].scale == "e"
    weak = listed.values < 1 if is_e else listed.values > shape.WEAK
    found, sample = int(np.count_nonzero(weak)), shape.sampled(count)
    p = listed.p[sample]
    # Where most results are strong, the blanks may be the other weak ones.
    rows = count if 3 * found > count else count + listed.missing
    fair = found >= shape.fewest_weak(rows) and p.max() > 0.5
    # A column that was adjusted after the cut recomputes too, so it cannot vouch for noise.
    if not (fair or (recomputes and not shape.could_be_noise(p))):
        values = counted(count, "e-value" if is_e else "p-value")
        if not is_e and listed.values.max() <= 0.5:
            return [f"its largest p-value is only {listed.values.max():.2g}"]
        side = "below 1" if is_e else f"above {shape.WEAK}"
        return [f"only {found:,} of its {values} {'is' if found == 1 else 'are'} {side}"]
    signs = []
    censored = np.count_nonzero(listed.bounded & weak) >= shape.fewest_weak(count)
    if not (is_e or censored) and (edge := shape.cliff(p, recomputes)):
        signs.append(f"its p-values stop abruptly at about {edge:.2g}")
    if found >= 2:
        signs += _signs_in_effects(listed, sample, weak[sample])
    return signs if recomputes else signs + _signs_beside(listed, sample)


def _signs_beside(listed: Listed, sample: Ints) -> list[str]:
    """Rows kept for being significant in any of several comparisons look complete in each."""
    frame = listed.table.frame
    beside = [c for c in listed.table.numeric_columns if names.kind_of(c) == "p"]
    if listed.choices.column not in beside or len(beside) < 2:
        return []
    p = frame[beside].iloc[listed.rows[sample]]
    p = p.loc[:, (p > shape.WEAK).any() & ~(p > 1).any()]
    edge = float(p.min(axis=1).max())
    # The rows that would be weak in every column, were the columns independent.
    expected = len(p) * float((p > edge).mean().prod())
    if p.shape[1] < 2 or edge > 0.1 or expected < 3:
        return []
    return [f"every row has p ≤ {edge:.2g} in one of its {p.shape[1]} columns of p-values"]


def _signs_in_effects(listed: Listed, sample: Ints, weak: Mask) -> list[str]:
    ratio = next((c for c in listed.own if names.key(listed.own[c]) in names.RATIOS), None)
    name = next(iter(listed.sizes), ratio)
    if listed.choices.side == "two-sided" and name is None:
        name = listed.choices.column
    if name is None:
        return []
    effects = parse_column(listed.table.frame[name].iloc[listed.rows[sample]]).values
    if not len(middling := effects[weak & np.isfinite(effects)]):
        return []
    key = names.key(listed.own.get(name, name))
    # An estimate may be a ratio, for which no effect is 1.
    around_one = not (effects <= 0).any() and 0.8 < np.median(middling) < 1.25
    if name == ratio or (around_one and key in ("estimate", "effect", "effectsize")):
        sizes = np.where(effects != 0, np.abs(effects), np.nan)
        effects = np.sign(effects) * np.log(sizes)
    if shape.gap(effects):
        return [f"{quoted(name)} has a gap where the smallest effects should be"]
    if not re.search("size|abs", key) and shape.one_sided(effects[weak]):
        return [f"{quoted(name)} points one way only"]
    return []


def _verdict(listed: Listed, name: str) -> Implied | None:
    """What one adjusted column implies, for the whole table or else for each comparison in it."""
    column = listed.table.frame[name]
    cells = parse_column(column if len(column) == len(listed.rows) else column.iloc[listed.rows])
    q, loose = cells.values, cells.below | cells.above
    p = listed.p
    if "fdr" in names.key(name) and not names.is_logarithm(name) and (q > 1.01).any():
        return None  # DAVID gives a percentage.

    def among(places: Ints | None) -> Implied | None:
        known = ~np.isnan(q if places is None else q[places])
        if places is None and len(p) > 20 * SMALLEST:
            # Narrowing by a sampled threshold is much faster than a partition.
            limit = np.quantile(p[shape.sampled(len(p))], 4 * SMALLEST / len(p) + 0.002)
            rows = np.flatnonzero(known & (p <= limit))
        else:
            rows = np.flatnonzero(known) if places is None else places[known]
        if not len(rows):
            return None
        if len(rows) > SMALLEST:
            rows = rows[p[rows] <= np.partition(p[rows], SMALLEST)[SMALLEST]]
        ranges = _q_ranges(q[rows], loose[rows], name)
        order = np.lexsort((ranges.high, p[rows]))
        count = int(np.count_nonzero(known))
        found = implied_total(_p_ranges(listed, rows[order]), ranges[order], count, name)
        if found is None or not found.least:
            return found
        # DESeq2 leaves rows with low counts out of the adjustment.
        rest = len(known) - count
        return Implied(found.least, found.exactly and found.exactly + rest, False, found.by_rank)

    whole = among(None)
    settled = whole is not None and (whole.recomputes or whole.by_rank or not listed.by_group)
    if settled or not listed.groups:
        return whole
    parts = [among(places) or Implied() for places in listed.groups]
    sizes = [len(places) for places in listed.groups]
    if not any(part.least > size for part, size in zip(parts, sizes, strict=True)):
        return Implied(recomputes=all(part.recomputes for part in parts))
    known = [part.exactly for part in parts if part.exactly]
    least = sum(max(part.least, size) for part, size in zip(parts, sizes, strict=True))
    # A comparison whose values all underflow most likely had as many tests as the others.
    exactly = sum(
        size if part.recomputes else part.exactly or max(*known, part.least, size, 0)
        for part, size in zip(parts, sizes, strict=True)
    )
    return Implied(least, exactly if known else None)


def _p_ranges(listed: Listed, places: Ints) -> Rounded:
    typed, scale = listed.typed[places], KINDS[str(listed.choices.kind)]
    half = rounding(typed)
    ends = [
        as_p(convert(np.clip(typed + shift, scale.low, scale.high), listed.choices), scale.scale)
        for shift in (-half, half)
    ]
    p = listed.p[places]  # A two-sided z of 0.00 is weaker than either of its ends.
    unknown = listed.bounded[places] | (p == 0)
    return Rounded(np.where(unknown, 0, np.minimum(*ends)), np.max([*ends, p], axis=0))


def _q_ranges(q: Floats, loose: Mask, name: str) -> Rounded:
    half = rounding(q)
    low, high = np.maximum(np.abs(q) - half, 0), np.abs(q) + half
    if names.is_logarithm(name):
        low, high = 10.0**-high, 10.0**-low
    return Rounded(np.where(loose, 0, np.minimum(low, 1)), np.where(loose, 1, np.minimum(high, 1)))

"""Several contrasts as one family: every row of each stays a hypothesis."""

from dataclasses import fields, replace
from itertools import islice

import numpy as np
import pandas as pd

from evalues_core import tables
from evalues_core.several.hypotheses import SeveralHypotheses
from evalues_core.several.parts import Parts
from evalues_core.several.settings import MAX_PARTS, Several
from evalues_core.support.phrases import quoted
from evalues_core.support.types import MAX_HYPOTHESES, Scale
from evalues_core.tables import Choices, Question, Table, TableHypotheses
from evalues_core.tables.interpreting.kinds import as_p
from evalues_core.tables.interpreting.units import has_strong_copies
from evalues_core.tables.repeats import mostly_repeats

_JOINT = "The {} contrasts are one family, so the bounds hold for all of them at once."


def _repeats_within(one: TableHypotheses, contrasts: pd.Series) -> bool:
    keys, p = (one.ids + "\t" + contrasts).mask(one.ids == ""), as_p(one.values, one.scale)
    exact = np.zeros(len(p), bool)
    return mostly_repeats(keys) or has_strong_copies(keys, np.arange(len(p)), p, exact)


def _check_whole(one: TableHypotheses, labels: pd.Series) -> None:
    """A complete contrast must not vouch for another that lists only its hits."""
    groups = labels.groupby(labels.to_numpy(), sort=False).indices
    for name, rows in islice(groups.items(), MAX_PARTS):
        alone = Table(pd.DataFrame({one.scale: one.values[rows]}))
        try:
            tables.interpret(alone, Choices(kind=one.scale))
        except Question as question:
            if question.option == "total":
                message = f"In contrast {quoted(name)}: {question} Count those of every contrast."
                whole = {"These are all the tests": {"complete": True}}
                raise Question(message, "total", answers=whole) from question


def long_family(table: Table, choices: Choices, several: Several) -> SeveralHypotheses:
    """A long table is a family as it stands, unless IDs repeat even within a contrast."""
    if any(part.said for part in several.each):
        raise ValueError("each is for separate tables. A long family is read as one table.")
    one = tables.interpret(table, choices.model_copy(update={"rows": choices.rows or "separate"}))
    labels = one.labels(str(several.by))
    if choices.rows is None and one.id_column and _repeats_within(one, labels):
        raise Question(
            f"IDs occur more than once even within one value of “{several.by}”. If those rows are "
            "copies or repeated results, each would count as a discovery, so remove them.",
            "rows",
            ["separate"],
            {"Each row is a different hypothesis": {"rows": "separate"}},
        )
    if not (choices.total or choices.complete):
        _check_whole(one, labels)
    one = replace(one, conversion=f"{_JOINT.format(labels.nunique())} {one.conversion}")
    return SeveralHypotheses(
        **{field.name: getattr(one, field.name) for field in fields(one)},
        contrast_column=several.by,
        settled={"choices": one.choices, "several": several},
    )


def _rows(name: str, one: TableHypotheses, scale: Scale) -> pd.DataFrame:
    """One contrast, under names that all share, and then its other columns."""
    values = as_p(one.values, one.scale) if scale == "p" else one.values
    columns = {"id": one.ids, "contrast": name, scale: values}
    one_sided = one.choices and one.choices.side in ("greater", "less")
    roles = {"effect": None if one_sided else one.effect_column, "adjusted": one.adjusted_column}
    columns |= {role: one.column(column) for role, column in roles.items() if column}
    used = {*columns, *roles, *roles.values(), one.id_column, one.value_column}
    return pd.DataFrame(columns | {c: one.column(c) for c in one.table.frame if c not in used})


def stacked_family(parts: Parts) -> SeveralHypotheses:
    every = list(parts.read.values())
    scale: Scale = "e" if all(one.scale == "e" for one in every) else "p"
    if (total := sum(one.hypotheses for one in every)) > MAX_HYPOTHESES:
        raise ValueError(f"{total:,} hypotheses are over the limit of {MAX_HYPOTHESES:,}.")
    blocks = [_rows(name, one, scale) for name, one in parts.read.items()]
    turned = []
    for name, block, part in zip(parts.read, blocks, parts.several.each, strict=True):
        if part.flipped and "effect" in block:
            block["effect"] = -tables.parse_column(block["effect"]).values
            turned.append(f"The effects of {name} are turned round.")
    kinds = [{(c, dtype.kind in "iuf") for c, dtype in block.dtypes.items()} for block in blocks]
    shared = {name for name, _ in set.intersection(*kinds)} | {"effect", "adjusted"}
    frame = pd.concat([b[[c for c in b if c in shared]] for b in blocks], ignore_index=True)
    mixed = any(one.scale != scale for one in every)
    conversions = [_JOINT.format(len(every)), *dict.fromkeys(one.conversion for one in every)]
    return SeveralHypotheses(
        name=parts.name,
        scale=scale,
        values=frame[scale].to_numpy(),
        hypotheses=total,
        missing=sum(one.missing for one in every),
        conversion=" ".join(conversions + ["Each e-value becomes p = min(1, 1/e)."] * mixed),
        notes=(*turned, *parts.found.notes, *parts.remarks("notes")),
        warnings=parts.remarks("warnings"),
        table=Table(frame, parts.name),
        rows=np.arange(len(frame)),
        value_column=scale,
        kind=scale,
        id_column="id",
        effect_column="effect" if "effect" in frame else None,
        adjusted_column="adjusted" if "adjusted" in frame else None,
        contrast_column="contrast",
        settled=parts.settled,
    )

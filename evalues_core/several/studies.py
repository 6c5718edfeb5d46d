"""Several studies of the same features, as one hypothesis for each feature."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from evalues_core.inference.calibration import CALIBRATORS
from evalues_core.inference.names import CALIBRATOR_WORDS
from evalues_core.inference.running import History
from evalues_core.several import rules, wording
from evalues_core.several.directions import STRONG
from evalues_core.several.hypotheses import SeveralHypotheses
from evalues_core.several.matching import Matched, match, overlap
from evalues_core.several.parts import Parts
from evalues_core.support.phrases import counted
from evalues_core.support.types import Floats, Scale
from evalues_core.tables import Question, Table

_SAMPLE = 2000


def _sizes(parts: Parts) -> Floats:
    sizes = [part.samples for part in parts.several.each]
    if any(sizes) and None in sizes:
        with parts.about(sizes.index(None)):
            message = "Give its number of samples too, or give none to weigh all studies alike."
            raise Question(message, "each")
    return np.array([size or 1.0 for size in sizes])


def _alike(one: Floats, other: Floats) -> bool:
    """Whether two lists of p-values are copies, however rounded, or two tests of the same data."""
    both = np.flatnonzero((one < 1) & (other < 1))
    one, other = (p[both[:: 1 + len(both) // _SAMPLE]] for p in (one, other))
    same = np.abs(one - other) <= 0.05 * one
    if len(np.unique(one[same])) >= 3 and same.mean() > 0.9:
        return True
    # Real effects make separate studies agree on the strong results, but not on the weak.
    weak = (one > STRONG) & (other > STRONG)
    varied = min(len(np.unique(p[weak])) for p in (one, other)) >= 20
    return varied and np.corrcoef(one[weak], other[weak])[0, 1] > 0.8


def _check_fresh(parts: Parts, matched: Matched) -> None:
    """Refuse to count the same results twice."""
    names = list(parts.read)
    for one, other in combinations(range(len(names)), 2):
        if _alike(matched.p[one], matched.p[other]):
            raise wording.other_rule(
                f"Tables {one + 1} and {other + 1}, “{names[one]}” and “{names[other]}”, hold "
                "nearly the same results, which would be counted twice. Remove one.",
                "averaged",
            )


def _check_unselected(parts: Parts, matched: Matched) -> None:
    """Refuse to pool a study that followed up another's hits, as if it had been planned."""
    present, names = matched.present, list(parts.read)
    for later in np.flatnonzero(~matched.filtered & ~present.all(axis=1)):
        for earlier, p in enumerate(matched.p):
            taken, left = (
                p[present[later] & present[earlier]],
                p[~present[later] & present[earlier]],
            )
            if min(len(taken), len(left)) < 5:
                continue
            if np.median(taken) < min(STRONG, np.quantile(left, 0.05)):
                raise wording.other_rule(
                    f"Table {later + 1}, “{names[later]}”, holds mostly the strongest features of "
                    f"“{names[earlier]}”. If those results decided what it tested, the studies "
                    "cannot be pooled as if that had been fixed in advance. If it is a filtered "
                    "list, give its total.",
                    "continued",
                )


def _total(parts: Parts, matched: Matched) -> int:
    """K. Only an average gives evidence to a feature that a filtered list lacks. For the other
    rules any one such list's tests hold all the evidence, so their union need not be known."""
    every = parts.read.values()
    if parts.several.combine == "averaged":
        return len(matched.ids) + sum(one.hypotheses - len(one.values) for one in every)
    filtered = (one.hypotheses for one in every if one.hypotheses > len(one.values))
    return max([len(matched.ids), *filtered])


def _notes(parts: Parts, matched: Matched, on_e: bool) -> Iterator[str]:
    names, rule = np.array(list(parts.read)), str(parts.several.combine)
    everywhere = int(matched.present.all(axis=0).sum())
    yield f"{everywhere:,} of the {counted(len(matched.ids), 'feature')} are in every table."
    if matched.filtered.any():
        lacking = "e = 0 there" if rule == "averaged" else "no evidence from then on"
        lacking = lacking if rule in ("averaged", "continued") else "no evidence at all"
        yield (
            f"A feature that a filtered list lacks ({', '.join(names[matched.filtered])}) was "
            f"tested and weak, so it gets {lacking}. The whole table would give higher bounds."
        )
    if rule != "averaged" and not (on_e or matched.signed.all()):
        yield (
            "Directions are not compared, since there is no signed effect of a two-sided test in "
            f"{', '.join(names[~matched.signed])}."
        )
    elif rule != "averaged" and not on_e:
        yield "Each p-value is taken to be a two-sided test of its effect."
    if flipped := [n for n, part in zip(names, parts.several.each, strict=True) if part.flipped]:
        yield f"The effects of {', '.join(flipped)} are turned round."
    if rule == "continued" and not matched.present[0].all():
        yield "Features that only later studies have count from the start, with e = 1."


def combined(parts: Parts, calibrator: str) -> SeveralHypotheses:
    rule, scales = str(parts.several.combine), [one.scale for one in parts.read.values()]
    matched, sizes, on_e = match(parts), _sizes(parts), "p" not in scales
    shared, total = overlap(parts, matched), _total(parts, matched)
    if rule in ("pooled", "continued") and len(set(scales)) > 1:
        message = "Some tables hold p-values and some e-values. Give the same kind for all."
        raise wording.other_rule(message, "averaged")
    if rule != "averaged":
        _check_fresh(parts, matched)

    scale: Scale = "e" if on_e or rule in ("continued", "averaged") else "p"
    columns, history, how = {}, None, wording.formula(rule, on_e, sizes)
    if rule == "continued":
        e = rules.products(matched) if on_e else rules.continued(matched, sizes)
        history, values = History(e, total), e[-1]
    elif rule == "replicated":
        values = rules.replicated(matched, on_e=on_e)
    elif rule == "averaged":
        made = CALIBRATORS[calibrator](np.nan_to_num(matched.p, nan=1))
        e = np.where((np.array(scales) == "e")[:, None], matched.values, made)
        values = rules.averaged(e, matched, sizes)
        how += f" P-values are converted by {CALIBRATOR_WORDS[calibrator]}." * (not on_e)
    elif on_e:
        values = rules.products(matched)[-1]
    else:
        _check_unselected(parts, matched)
        columns["pooled z"], values = rules.stouffer(matched, sizes)
    columns |= {scale: values, "studies": matched.present.sum(axis=0)}
    for place, name in enumerate(parts.read):
        columns[f"{scales[place]} in {name}"] = matched.values[place]
    return SeveralHypotheses(
        name=parts.name,
        scale=scale,
        values=values,
        hypotheses=total,
        conversion=f"{len(scales)} studies. {wording.RULES[rule].claim} {how}",
        premise=wording.RULES[rule].premise,
        notes=(
            *_notes(parts, matched, on_e),
            *matched.notes,
            *parts.found.notes,
            *parts.remarks("notes"),
        ),
        warnings=parts.remarks("warnings"),
        table=Table(pd.DataFrame({"id": matched.ids} | columns), parts.name),
        rows=np.arange(len(values)),
        value_column=scale,
        kind=scale,
        id_column="id",
        effect_column="pooled z" if "pooled z" in columns and matched.signed.all() else None,
        studies=parts.read,
        overlap=shared,
        history=history,
        looks=pd.Index(list(parts.read)) if history else None,
        settled=parts.settled,
    )

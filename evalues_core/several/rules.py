"""One value for each feature from its values in several studies. Arrays are by study and feature.

A feature that a complete table lacks was not measured there, and that study is passed over. One
that a filtered list lacks gets the weakest result that it could have had.
"""

import numpy as np
from scipy import special

from evalues_core.inference.sequential import LARGEST, e_process
from evalues_core.several.matching import Matched
from evalues_core.support.types import Floats, Mask

_TINY = float(np.finfo(np.float64).tiny)


def _scores(matched: Matched) -> Floats:
    """Standard normal under the null. Without directions, only large ones are evidence."""
    p = np.maximum(matched.p, _TINY)
    z = -special.ndtri(p / 2) * matched.signs if matched.signed.all() else -special.ndtri(p)
    return np.where(matched.present, z, 0)


def stouffer(matched: Matched, sizes: Floats) -> tuple[Floats, Floats]:
    """Σ√n·z / √Σn, and its p-value."""
    z = (np.sqrt(sizes)[:, None] * _scores(matched)).sum(axis=0)
    z /= np.sqrt((sizes[:, None] * matched.present).sum(axis=0))
    p = 2 * special.ndtr(-np.abs(z)) if matched.signed.all() else special.ndtr(-z)
    unknown = matched.hidden.any(axis=0)
    return np.where(unknown, np.nan, z), np.where(unknown, 1, np.maximum(p, _TINY))


def _while_listed(e: Floats, matched: Matched) -> Floats:
    """0 from the first filtered list that lacks a feature.

    Nor may a later filtered list bring in a feature, since its other newcomers cannot be counted.
    """
    new = np.zeros_like(matched.present)
    new[1:] = matched.present[1:] & ~np.logical_or.accumulate(matched.present)[:-1]
    lost = np.logical_or.accumulate(matched.hidden | (new & matched.filtered[:, None]))
    return np.where(lost, 0, e)


def products(matched: Matched) -> Floats:
    """The product of the e-values after each study."""
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(np.where(matched.present, np.minimum(matched.values, LARGEST), 1))
        return _while_listed(np.minimum(np.exp(logs.cumsum(axis=0)), LARGEST), matched)


def continued(matched: Matched, sizes: Floats) -> Floats:
    """The e-process after each study, each being a look that adds its share of information."""
    added = (sizes / sizes[0])[:, None] * matched.present
    sums = (np.sqrt(added) * _scores(matched)).cumsum(axis=0)
    e = e_process(sums, added.cumsum(axis=0), two_sided=bool(matched.signed.all()))
    return _while_listed(e, matched)


def replicated(matched: Matched, *, on_e: bool) -> Floats:
    """The weakest result, and no evidence at all if the signs differ."""
    void = ~matched.present.all(axis=0)
    if on_e:
        return np.where(void | _opposed(matched), 0, matched.values.min(axis=0))
    return np.where(void | _opposed(matched), 1, matched.p.max(axis=0))


def _opposed(matched: Matched) -> Mask:
    return matched.signs.min(axis=0) * matched.signs.max(axis=0) < 0


def averaged(e: Floats, matched: Matched, sizes: Floats) -> Floats:
    """The weighted mean of the e-values."""
    weights = sizes[:, None] * (matched.present | matched.hidden)
    e = np.where(matched.present, np.minimum(e, LARGEST), 0)
    return (weights / weights.sum(axis=0) * e).sum(axis=0)

"""The test for few samples: variances moderated across features, as in limma.

The model is that of Smyth (2004), and the weights for counts those of voom (Law et al. 2014).
"""

from typing import TypeGuard

import numpy as np
from scipy import optimize, special

from evalues_core.samples.design import Design
from evalues_core.samples.linear import SMALLEST_P, Fit, centre, fit
from evalues_core.samples.tested import Tested
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints, Mask

_TREND_POINTS, _MOST_SMOOTHED = 60, 50_000
# With fewer features than this, a trend would follow their noise.
_MIN_TREND_FEATURES = 50


def follows_trend(depths: Floats | None, usable: Mask) -> TypeGuard[Floats]:
    """Whether values are weighted by their size."""
    return depths is not None and usable.sum() >= _MIN_TREND_FEATURES


def moderated_test(values: Floats, design: Design, depths: Floats | None = None) -> Tested:
    """`depths` turn the values back into log₂ counts, whose variance follows their size."""
    found = fit(centre(values, design), design)
    usable = (found.centred.df > 0) & (found.centred.total > 0)
    if follows_trend(depths, usable):
        weights = _precisions(values + depths[:, None], found, usable, design)
        found = fit(centre(values, design, weights), design)
    if not found.residual[usable].any():
        raise ValueError(
            "No feature varies among replicates, so there is no noise to judge an effect by. "
            "Check that the samples are not copies of each other."
        )
    df = np.maximum(found.centred.df, 1)
    prior_df, prior = _prior(found.residual[usable] / df[usable], df[usable])
    variance = prior + (found.residual - df * prior) / (df + prior_df)
    total_df = np.minimum(df + prior_df, df[usable].sum())
    f = found.explained / design.effects / np.where(usable, variance, 1)
    p = special.fdtrc(design.effects, total_df, f)
    return Tested.of(found, variance, np.maximum(p, SMALLEST_P), usable)


def _prior(variances: Floats, df: Ints) -> tuple[float, float]:
    """The degrees of freedom and scale of the variances' prior, from the moments of their logs."""
    if len(variances) == 1:
        return 0.0, float(variances[0])
    floored = np.maximum(variances, 1e-5 * np.median(variances[variances > 0]))
    logs = np.log(floored) - special.digamma(df / 2) + np.log(df / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, df / 2).mean()
    if excess < 1e-8:  # No more spread than sampling explains: one variance for all.
        return np.inf, float(floored.mean())
    half = optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-4, 1e9)
    return 2 * half, float(np.exp(logs.mean() + special.digamma(half) - np.log(half)))


def _precisions(counts: Floats, found: Fit, usable: Mask, design: Design) -> Floats:
    """A weight for each log count: the inverse of the variance that its fitted size predicts."""
    spread = (found.residual[usable] / found.centred.df[usable]) ** 0.25
    sizes, trend = _smooth(np.nanmean(counts[:, usable], axis=0), spread)
    effects = np.einsum("nq,kq->nk", design.basis, found.coordinates)
    effects = centre(np.where(np.isnan(counts), np.nan, effects), design).values
    fitted = counts - found.centred.values + effects
    return np.interp(fitted, sizes, np.maximum(trend, max(spread.mean() / 10, 1e-6))) ** -4.0


def _smooth(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Cleveland's robust local lines through the nearest half of the points, on a grid."""
    grid = np.linspace(x.min(), x.max(), _TREND_POINTS)
    x, y = (values[:: 1 + len(values) // _MOST_SMOOTHED] for values in (x, y))
    trust, curve = np.ones(len(x)), np.empty(len(grid))
    offsets = [np.median(np.abs(x - point)) + 1e-9 for point in grid]
    for _ in range(4):
        for i, (point, reach) in enumerate(zip(grid, offsets, strict=True)):
            near = np.flatnonzero(np.abs(x - point) < reach)
            gap, own = x[near] - point, y[near]
            weights = trust[near] * (1 - np.abs(gap / reach) ** 3) ** 3 + 1e-12
            weights /= weights.sum()
            middle = (weights * gap).sum()
            lever = weights * (gap - middle)
            slope = (lever * own).sum() / ((lever * gap).sum() + 1e-9)
            curve[i] = (weights * own).sum() - slope * middle
        progress.report(0.0)
        errors = np.abs(y - np.interp(x, grid, curve))
        trust = (1 - np.minimum(errors / (6 * np.median(errors) + 1e-12), 1) ** 2) ** 2
    return grid, curve

"""One linear model for each feature: block means, and the design's effects on top of them.

Values have a row for each sample and a column for each feature. Missing ones are NaN.
"""

from dataclasses import dataclass

import numpy as np

from evalues_core.samples.design import Design
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints, Mask

# A feature with less than this share of the design's information on an effect has none.
NO_INFORMATION = 1e-9
# A p-value of 0 would be certain at every level, whatever the relabellings show.
SMALLEST_P = 1e-300
_ROUNDING = 1e-14
_WORK_AT_ONCE = 2**23


@dataclass(frozen=True)
class Centred:
    """Features less their block means. Nothing here depends on which sample has which label."""

    values: Floats  # 0 where missing.
    weights: Floats  # 0 where missing.
    total: Floats  # The weighted sum of squares. Exactly 0 for a constant feature.
    df: Ints  # Left for the residuals.


@dataclass(frozen=True)
class Fit:
    centred: Centred
    coordinates: Floats  # Of the fitted effects in the design's basis, by feature and effect.
    explained: Floats
    residual: Floats
    effect: Floats  # NaN if missing values hide it. Of several groups, the range of their means.

    def statistic(self, variance: Floats) -> Floats:
        """t for one effect and F for several, given each feature's variance."""
        effects = self.coordinates.shape[1]
        with np.errstate(divide="ignore", invalid="ignore"):
            f = self.explained / effects / variance
        return f if effects > 1 else np.sqrt(f) * np.sign(self.effect)


def centre(values: Floats, design: Design, weights: Floats | None = None) -> Centred:
    present: Mask = ~np.isnan(values)
    weights = present.astype(float) if weights is None else np.where(present, weights, 0.0)
    progress.report(0.0)
    centred = values.copy()
    df = present.sum(axis=0) - design.effects
    for block in design.slices:
        # Taking off one of the values first leaves a constant block exactly 0.
        centred[block] -= np.fmax.reduce(values[block], axis=0)
        np.copyto(centred[block], 0.0, where=~present[block])
        weight = weights[block].sum(axis=0)
        sums = np.einsum("nk,nk->k", weights[block], centred[block])
        centred[block] -= sums / np.where(weight > 0, weight, 1)
        df -= weight > 0
        progress.report(0.0)
    np.copyto(centred, 0.0, where=~present)
    return Centred(centred, weights, np.einsum("nk,nk,nk->k", weights, centred, centred), df)


def fit(centred: Centred, design: Design) -> Fit:
    """Weighted least squares, on the samples that have a value."""
    basis = design.basis
    sums = np.einsum("nq,nk,nk->kq", basis, centred.weights, centred.values)
    coordinates, known = np.empty(sums.shape), np.empty(sums.shape, bool)
    width = 1 + _WORK_AT_ONCE // (design.samples * design.effects**2)
    for start in range(0, len(sums), width):
        part = slice(start, start + width)
        sizes, axes = np.linalg.eigh(_information(centred.weights[:, part], design))
        known[part] = sizes > NO_INFORMATION * centred.weights[:, part].max(axis=0)[:, None]
        along = np.einsum("kqa,kq->ka", axes, sums[part]) / np.where(known[part], sizes, np.inf)
        coordinates[part] = np.einsum("kqa,ka->kq", axes, along)
        progress.report(0.0)
    explained = np.minimum(np.einsum("kq,kq->k", coordinates, sums), centred.total)
    residual = centred.total - explained
    residual[residual < _ROUNDING * centred.total] = 0.0

    effects = np.einsum("eq,kq->ke", np.linalg.inv(basis.T @ design.regressors), coordinates)
    spread = effects.max(axis=1, initial=0) - effects.min(axis=1, initial=0)
    effect = np.where(known.all(axis=1), spread if design.effects > 1 else effects[:, 0], np.nan)
    return Fit(centred, coordinates, explained, residual, effect)


def _information(weights: Floats, design: Design) -> Floats:
    """For each feature, the weighted cross-products of the basis about its block means."""
    basis = design.basis
    information = np.einsum("nqr,nk->qrk", basis[:, :, None] * basis[:, None, :], weights)
    for block in design.slices:
        sums = np.einsum("nq,nk->qk", basis[block], weights[block])
        weight = weights[block].sum(axis=0)
        information -= sums[:, None] * sums / np.where(weight > 0, weight, 1)
    return information.transpose(2, 0, 1)

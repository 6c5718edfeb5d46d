"""The test by relabelling: each feature's p-value, and the joint null of all of them.

t and F are functions of R², the share of a feature's variation that the labels explain, so one
matrix product serves all labellings. It is done in single precision and then rounded *up* by more
than its error. A relabelling can therefore only seem stronger than it is, which is safe.
"""

from collections.abc import Iterator

import numpy as np
from scipy import special

from evalues_core.inference.methods.permutation import JointNull, Template
from evalues_core.samples.design import Design
from evalues_core.samples.gaps import Gaps, Singles
from evalues_core.samples.linear import SMALLEST_P, Centred, centre, fit
from evalues_core.samples.relabelling import Labellings
from evalues_core.samples.tested import Tested
from evalues_core.support import progress
from evalues_core.support.types import Floats, Ints, Mask

# Features × samples × effects × labellings.
MAX_WORK = 10**13
# With fewer residual degrees of freedom, tied values often fit a relabelling perfectly, and one
# such feature would drown all the others.
MIN_DF = 3

_EPSILON = float(np.finfo(np.float32).eps)
_BATCH, _BATCH_VALUES = 64, 2**23
# BLAS does a product this small on one thread. Its threads wait for each other at every call,
# which is many times slower on a busy machine.
_SMALL_PRODUCT = 500_000
_TABLE = 1024


def relabelling_test(values: Floats, labellings: Labellings) -> Tested:
    """`values` are by sample and feature."""
    design = labellings.design
    if (work := values.size * design.effects * labellings.count) > MAX_WORK:
        raise ValueError(
            f"This is too much work: features × samples × effects × relabellings comes to "
            f"{work:,}, and the limit is {MAX_WORK:,}. Use fewer relabellings or fewer features."
        )
    centred = centre(values, design)
    found = fit(centred, design)
    usable = (centred.total > 0) & (centred.df >= min(MIN_DF, design.residual_df))
    with np.errstate(divide="ignore", invalid="ignore"):
        unexplained = (found.residual / centred.total) ** _powers(centred.df, design)
        variance = found.residual / centred.df

    template = Template(values.shape[1])
    batches = _least_unexplained(centred, usable, labellings, template.places)
    null = JointNull(template, np.concatenate(list(_pivots(batches, template, labellings))))
    return Tested.of(found, variance, _p_values(unexplained, design), usable, null)


def _p_values(unexplained: Floats, design: Design) -> Floats:
    """The p-value of t or F, from 1 − R²."""
    p = special.betainc(design.residual_df / 2, design.effects / 2, unexplained)
    return np.maximum(p, SMALLEST_P)


def _powers(df: Ints, design: Design) -> Floats:
    """Raised to this, 1 − R² of a feature with missing values is on the scale of the rest.

    It equates Bartlett's corrected likelihood ratios.
    """
    shift = design.effects / 2 - 1
    return (df + shift) / (design.residual_df + shift)


def _least_unexplained(
    centred: Centred, usable: Mask, labellings: Labellings, places: Ints
) -> Iterator[Floats]:
    """The k-th smallest 1 − R² for each k in `places`, for a batch of labellings at a time."""
    design = labellings.design
    missing = centred.weights == 0
    gapped = np.flatnonzero(usable & missing.any(axis=0))
    order = np.append(gapped, np.flatnonzero(usable & ~missing.any(axis=0)))
    gaps = Gaps(missing[:, gapped], design)
    powers = _powers(centred.df[gapped], design).astype(np.float32)
    slack = (design.samples + 16) * _EPSILON

    size = int(np.clip(_BATCH_VALUES // (len(usable) * design.effects), 1, _BATCH))
    tiles = _tiles(centred, order, size)
    count, _, width = tiles.shape
    products = np.empty((size, design.effects, count * width), np.float32)
    shares = np.empty((size, count * width), np.float32)
    for bases in labellings.batches(size):
        sums, explained = products[: len(bases)], shares[: len(bases)]
        for effect, basis in enumerate(bases.transpose(2, 0, 1).astype(np.float32, order="C")):
            by_tile = sums[:, effect].reshape(len(bases), count, width).transpose(1, 0, 2)
            np.matmul(basis, tiles, out=by_tile)
        np.einsum("bqk,bqk->bk", sums, sums, out=explained)
        if len(gapped):
            gaps.explain(sums, bases, slack, explained)
            _rescale(explained[:, : len(gapped)], powers)
        # Only the larger half is needed. Floats from 0 up have the order of their bits.
        bits = explained.view(np.int32)
        bits.partition(-places[-1], axis=1)
        bits[:, -places[-1] :].sort(axis=1)
        r = np.sqrt(explained[:, -places], dtype=float) + slack * np.sqrt(design.effects)
        yield np.maximum(1 - r**2 - 8 * _EPSILON, 0)


def _tiles(centred: Centred, order: Ints, batch: int) -> Singles:
    """These features at unit length, then zeros for all others: by tile, sample and feature."""
    samples, features = centred.values.shape
    width = int(np.clip(_SMALL_PRODUCT // (batch * samples) // 16 * 16, 16, 256))
    units = np.zeros((samples, -(-features // width) * width), np.float32)
    units[:, : len(order)] = centred.values[:, order] / np.sqrt(centred.total[order])
    progress.report(0.0)
    return np.ascontiguousarray(units.reshape(samples, -1, width).transpose(1, 0, 2))


def _rescale(explained: Singles, powers: Singles) -> None:
    """R² becomes 1 − (1 − R²)^power."""
    work = np.float32(1 - _EPSILON) - explained
    np.maximum(work, 0, out=work)
    with np.errstate(divide="ignore"):
        np.log(work, out=work)
    work *= powers
    np.subtract(1, np.minimum(np.exp(work, out=work), 1, out=work), out=explained)


def _pivots(
    batches: Iterator[Floats], template: Template, labellings: Labellings
) -> Iterator[Floats]:
    """Each labelling's pivot. A table brackets the scores, so that few need an exact p-value."""
    design, done = labellings.design, 0
    table = _p_values(1 - np.linspace(0, 1, _TABLE + 1) ** 2, design)
    for unexplained in batches:
        cell = np.minimum(np.sqrt(1 - unexplained) * _TABLE, _TABLE - 1).astype(np.int64)
        p = table[cell]
        contends = template.scores(table[cell + 1]) <= template.scores(p).min(axis=1, keepdims=True)
        p[contends] = _p_values(unexplained[contends], design)
        yield template.scores(p).min(axis=1)
        done += len(p)
        progress.report(done / labellings.count)

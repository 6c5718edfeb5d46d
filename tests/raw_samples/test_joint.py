"""The relabelled statistics against plain least squares, in every design."""

from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from evalues_core import Evidence
from evalues_core.samples.design import Design
from evalues_core.samples.joint import relabelling_test
from evalues_core.samples.relabelling import Labellings
from evalues_core.support import progress


def design(kind, labels, sizes=None):
    return Design(kind, np.array(labels, float), sizes or (len(labels),))


DESIGNS = {
    "equal groups": design("groups", [0, 1] * 4),
    "unequal groups": design("groups", [0, 1, 1, 0, 1, 1, 1, 0]),
    "pairs": design("groups", [0, 1, 1, 0] * 3, (2,) * 6),
    "batches": design("groups", [0, 0, 1, 0, 1, 1, 1, 0, 0, 1], (3, 4, 2, 1)),
    "three groups": design("groups", [0, 1, 2, 0, 1, 2, 2]),
    "four groups in blocks": design("groups", [0, 1, 2, 3, 3, 1, 0, 0, 2, 3], (4, 3, 3)),
    "trait": design("trait", [1, 1, 2.5, 2.5, 2.5, 7, 7]),
    "trait in blocks": design("trait", [1, 2, 3, 5, 7, 9, 4, 4], (3, 3, 2)),
    "one sample": design("one-sample", [0] * 7),
}
every_design = pytest.mark.parametrize("shape", DESIGNS.values(), ids=DESIGNS)


def all_labels(shape):
    if shape.kind == "one-sample":
        return [np.array(signs) for signs in product([1.0, -1.0], repeat=shape.samples)]
    ways = [set(permutations(shape.labels[block])) for block in shape.slices]
    return [np.concatenate(parts) for parts in product(*ways)]


def unexplained(shape, labels, y):
    """1 − R² and the residual degrees of freedom of one feature, by least squares."""
    keep = ~np.isnan(y)
    blocks = shape.blocks[:, None] == np.arange(len(shape.slices))
    own = labels[:, None] == np.arange(shape.effects) if shape.kind == "groups" else labels[:, None]

    def residual(x):
        x = x[keep].astype(float)
        return np.sum((y[keep] - x @ np.linalg.lstsq(x, y[keep], rcond=1e-10)[0]) ** 2)

    df = keep.sum() - blocks[keep].any(axis=0).sum() - shape.effects
    return residual(np.hstack([blocks, own])) / max(residual(blocks), 1e-300), df


def p_value(shape, labels, y):
    share, df = unexplained(shape, labels, y)
    if df < min(3, shape.residual_df):
        return 1.0
    shift, half = shape.effects / 2 - 1, shape.effects / 2
    share = min(share, 1) ** ((df + shift) / (shape.residual_df + shift))
    return stats.beta.cdf(share, shape.residual_df / 2, half)


@every_design
@pytest.mark.parametrize("missing", [0, 0.15])
def test_pivots_are_those_of_least_squares_and_never_above(shape, missing):
    random = np.random.default_rng(3)
    values = 50 + random.standard_t(3, (shape.samples, 6)) - 50 * (shape.kind == "one-sample")
    values[random.random(values.shape) < missing] = np.nan
    tested = relabelling_test(values, Labellings(shape, 10_000, 1))
    template = tested.joint_null.template
    table = np.sort([[p_value(shape, way, y) for y in values.T] for way in all_labels(shape)])
    expected = np.sort(template.scores(table[:, template.places - 1]).min(axis=1))
    pivots = np.sort(tested.joint_null.pivots)

    assert len(pivots) == shape.labellings
    assert (pivots <= expected).all() and pivots == pytest.approx(expected, abs=0.05)
    observed = np.ones(shape.samples) if shape.kind == "one-sample" else shape.labels
    assert tested.p == pytest.approx([p_value(shape, observed, y) for y in values.T])
    if not missing:
        ties = np.isclose(expected, expected[0], rtol=0, atol=1e-7).sum()
        assert shape.labellings // ties == shape.distinct_labellings


@pytest.mark.parametrize("name", ["equal groups", "pairs", "three groups", "one sample"])
def test_no_level_is_exceeded_over_all_labellings_of_awkward_values(name):
    """With no signal each labelling is as likely to be the observed one, so this is exact."""
    shape, random = DESIGNS[name], np.random.default_rng(5)
    values = random.poisson(1.5, (shape.samples, 30)) - random.poisson(1, (shape.samples, 1)) * 1.0
    values[random.random(values.shape) < 0.1] = np.nan
    found = []
    for labels in all_labels(shape):
        flips = shape.kind == "one-sample"
        own = shape if flips else Design(shape.kind, labels, shape.block_sizes)
        seen = values * labels[:, None] if flips else values
        tested = relabelling_test(seen, Labellings(own, 10_000, 1))
        found.append(Evidence(p=tested.p, joint_null=tested.joint_null).test().vector()[0])
    assert all(np.mean(np.array(found) <= level) <= level + 1e-9 for level in found)


def test_statistics_are_the_usual_ones():
    random = np.random.default_rng(1)
    x = 1e6 + random.standard_normal((12, 5))
    trait, two, three = random.random(12), np.arange(12) % 2, np.arange(12) % 3
    gapped = np.where(np.eye(12, 5), np.nan, x)
    cases = [
        (design("groups", two), x, stats.ttest_ind(x[::2], x[1::2])),
        (design("groups", two, (2,) * 6), x, stats.ttest_rel(x[::2], x[1::2])),
        (design("groups", three), x, stats.f_oneway(*(x[i::3] - 1e6 for i in range(3)))),
        (design("one-sample", [0] * 12), x - 1e6, stats.ttest_1samp(x - 1e6, 0)),
    ]
    for shape, values, expected in cases:
        tested = relabelling_test(values, Labellings(shape, 9, 1))
        assert tested.statistic == pytest.approx(expected.statistic, abs=1e-6)
        assert tested.p == pytest.approx(expected.pvalue, abs=1e-6)
    tested = relabelling_test(x, Labellings(design("trait", trait), 9, 1))
    lines = [stats.linregress(trait, y) for y in x.T]
    assert tested.effect == pytest.approx([line.slope for line in lines])
    assert tested.p == pytest.approx([line.pvalue for line in lines])
    tested = relabelling_test(gapped, Labellings(design("groups", two), 9, 1))
    expected = stats.ttest_ind(gapped[::2], gapped[1::2], nan_policy="omit")
    assert tested.statistic == pytest.approx(expected.statistic, abs=1e-6)
    assert tested.p == pytest.approx(expected.pvalue, rel=0.01)


@every_design
def test_random_labellings_are_among_the_real_ones_and_evenly_drawn(shape):
    def counted(labellings):
        bases = np.concatenate(list(labellings.batches(50))).round(9) + 0.0
        return np.unique(bases, axis=0, return_counts=True)

    real, once = counted(Labellings(shape, 10_000, 1))
    assert (once == 1).all()
    draws = [Labellings(shape, shape.labellings - 2, seed) for seed in range(20)]
    drawn = np.concatenate([next(draw.batches(10_000))[1:] for draw in draws]).round(9) + 0.0
    seen, counts = np.unique(drawn, axis=0, return_counts=True)
    assert np.array_equal(seen, real) and stats.chisquare(counts).pvalue > 1e-3


def test_a_seed_always_gives_the_same_labellings_in_any_batches():
    labellings = Labellings(design("groups", [0] * 5 + [1] * 5), 3, 1)
    bases = np.concatenate(list(labellings.batches(3)))
    assert np.array_equal(bases, next(labellings.batches(64)))
    chosen = [np.flatnonzero(basis * bases[0, 0] > 0).tolist() for basis in bases]
    assert chosen == [[0, 1, 2, 3, 4], [3, 4, 7, 8, 9], [2, 3, 6, 7, 9], [2, 4, 6, 7, 8]]


def test_a_perfect_fit_is_not_certain():
    shape = DESIGNS["equal groups"]
    values = np.column_stack([shape.labels, np.full(8, 0.1), np.full(8, np.nan)])
    tested = relabelling_test(values, Labellings(shape, 100, 1))
    test = Evidence(p=tested.p, joint_null=tested.joint_null).test()
    assert test.adjusted() == pytest.approx([1 / 35, 1, 1]) and test.bound(alpha=0.02) == 0


def test_a_watcher_hears_of_progress_and_can_stop_it():
    heard = []

    def watch(share):
        heard.append(share)
        if len(heard) == 3:
            raise KeyboardInterrupt

    values = np.random.default_rng(1).standard_normal((40, 50))
    with progress.watching(watch), pytest.raises(KeyboardInterrupt):
        relabelling_test(values, Labellings(design("groups", [0, 1] * 20), 1_000_000, 1))
    assert heard == sorted(heard) and heard[-1] < 0.001

"""The linear model against limma 3.54.1, which gave these numbers on these made-up values."""

import numpy as np
import pytest
from scipy import stats

from evalues_core.samples.design import Design
from evalues_core.samples.moderation import moderated_test

VALUES = np.array(
    [
        [10.91, 7.75, 10.02, 8.22, 9.57, 8.0],
        [10.0, 5.6, 11.39, 8.82, 9.14, 7.77],
        [10.72, 7.63, 9.65, 5.92, 10.79, 8.18],
        [8.12, 7.34, 8.71, 8.07, 7.83, 8.87],
        [7.97, np.nan, 7.74, 6.56, 8.66, 7.74],
        [7.38, 8.9, 6.62, 8.45, 6.27, 7.45],
        [7.47, 8.64, 8.77, 7.86, 8.37, 7.92],
        [8.08, 7.89, 7.75, 7.74, 8.06, 8.32],
        [8.21, 7.59, 9.51, 8.19, 8.08, 8.2],
        [7.88, 7.71, 6.66, 8.47, 7.91, 9.12],
        [7.75, 6.73, 7.93, 9.14, 7.74, 7.4],
        [7.69, 7.72, 7.92, 7.69, 8.39, 7.93],
    ]
).T
TWO = np.array([0.0, 1.0] * 3)
PAIRS = Design("groups", TWO, (2, 2, 2))
# eBayes(lmFit(x - 8, design)): t or F, then p, of the features 0, 3 and 4.
LIMMA = {
    "two groups": (
        Design("groups", TWO, (6,)),
        [4.34680007, 0.23965472, 1.64709955],
        [0.00087833935, 0.81450771754, 0.12675508731],
    ),
    "pairs, with an infinite prior": (
        PAIRS,
        [4.42560175, 0.25753885, 1.74310710],
        [0.00019487952, 0.79905303756, 0.09467050723],
    ),
    "trait": (
        Design("trait", np.array([1.0, 2, 4, 8, 3, 0]), (6,)),
        [-0.32088037, -0.28600979, -1.60233155],
        [0.75913615, 0.78444700, 0.16967221],
    ),
    "three groups": (
        Design("groups", np.array([0.0, 0, 1, 1, 2, 2]), (6,)),
        [0.084852676, 0.730636601],
        [0.91998597, 0.52815201],
    ),
    "one sample": (
        Design("one-sample", np.zeros(6), (6,)),
        [2.36912399, 0.64765675, -0.82815413],
        [0.048029749, 0.536922669, 0.437625556],
    ),
}


@pytest.mark.parametrize(("design", "statistic", "p"), LIMMA.values(), ids=LIMMA)
def test_it_agrees_with_limma(design, statistic, p):
    tested, features = moderated_test(VALUES - 8, design), [0, 3, 4][: len(p)]
    assert tested.statistic[features] == pytest.approx(statistic, rel=1e-6)
    assert tested.p[features] == pytest.approx(p, rel=1e-6)


def test_counts_are_weighted_as_by_voom():
    random, depths = np.random.RandomState(7), np.array([1, 1.5, 0.6, 1, 2, 0.8])
    means = np.exp(random.uniform(2, 8, (400, 1))) * depths
    counts = random.poisson(means * random.gamma(20, 1 / 20, means.shape))
    tested = moderated_test(np.log2((counts + 0.5) / depths).T, PAIRS, np.log2(depths))
    voom = [-0.199, -1.241, 0.405, -0.153, 0.125, 0.332, 0.594, -0.052]
    assert tested.statistic[:8] == pytest.approx(voom, abs=0.01)


def test_one_feature_has_the_ordinary_t_and_copies_are_refused():
    expected = stats.ttest_rel(VALUES[::2, 0], VALUES[1::2, 0]).pvalue
    assert moderated_test(VALUES[:, :1], PAIRS).p == pytest.approx([expected])
    with pytest.raises(ValueError, match="copies of each other"):
        moderated_test(np.tile(VALUES[:2, :3], (3, 1)), PAIRS)

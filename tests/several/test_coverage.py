"""Each rule with correlated features, and a researcher who goes on only while it suits."""

import numpy as np
import pandas as pd
import pytest
from scipy import special

from evalues_core import closed_test, gaussian_calibrator
from evalues_core.inference.running import History
from evalues_core.several import rules
from evalues_core.several.matching import Matched

ALPHA, RUNS, FEATURES, REAL = 0.2, 400, 12, 4


def draw(random, count, *, shared=False):
    z = 0.6 * random.normal(size=(count, FEATURES)) + 0.8 * random.normal(size=(count, 1))
    return (z[[0] * count] if shared else z) + 3 * (np.arange(FEATURES) < REAL)


def matched(z, *, filtered=False):
    p = 2 * special.ndtr(-abs(z))
    cut = filtered & (np.arange(len(z)) > 0)
    p[cut[:, None] & (z < 0.5)] = np.nan  # Only those that look up.
    signs = np.sign(z) * ~np.isnan(p)
    return Matched(pd.RangeIndex(FEATURES), p, p, signs, np.ones(len(z), bool), cut, ())


def pooled(random, filtered):
    studies = matched(draw(random, 3), filtered=filtered)
    return closed_test(p=rules.stouffer(studies, np.array([1.0, 2, 5]))[1]).bound(alpha=ALPHA)


def continued(random, filtered):
    """Stopping at the first false claim errs exactly when the best of all looks does."""
    e = rules.continued(matched(draw(random, 30), filtered=filtered), random.uniform(1, 3, 30))
    return History(e, FEATURES).bounds(None, ALPHA).max()


def replicated(random, filtered):
    z = draw(random, 2)
    z[1] += 5  # Real in one study only.
    p = rules.replicated(matched(z, filtered=filtered), on_e=False)
    return closed_test(p=p).bound(alpha=ALPHA)


def averaged(random, filtered):
    studies = matched(draw(random, 3, shared=True), filtered=filtered)
    e = rules.averaged(gaussian_calibrator(studies.p), studies, np.ones(3))
    return closed_test(e=e).bound(alpha=ALPHA)


@pytest.mark.parametrize("filtered", [False, True])
@pytest.mark.parametrize("rule", [pooled, continued, replicated, averaged])
def test_bounds_seldom_exceed_the_truth(rule, filtered):
    random = np.random.default_rng(5)
    bounds = np.array([rule(random, filtered) for _ in range(RUNS)])
    assert (bounds > REAL).mean() <= ALPHA
    assert bounds.mean() > 0.5

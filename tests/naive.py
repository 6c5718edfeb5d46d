"""The definitions, with no shortcuts, in exact arithmetic wherever that is possible."""

import math
from fractions import Fraction
from functools import cache, partial
from itertools import combinations

from scipy import stats

from evalues_core.inference.methods import get_method
from evalues_core.inference.methods.u_statistics import parse_weights


def exact(value):
    """The number as it would be typed: 0.05 is 1/20."""
    return value if value == math.inf else Fraction(repr(float(value)))


@cache
def harmonic(n):
    return sum(Fraction(1, k) for k in range(1, n + 1))


def simes(p):
    return min(len(p) * x / k for k, x in enumerate(sorted(p), start=1))


def hommel(p):
    return min(1, harmonic(len(p)) * simes(p))


def grid_harmonic(p):
    n, ell = len(p), harmonic(len(p))
    if min(p) == 0:
        return 0
    for level in sorted({n * ell * x / k for x in p for k in range(1, n + 1)}):
        if level > 1:
            break
        if sum(Fraction(1, math.ceil(n * ell * x / level)) for x in p if ell * x <= level) >= 1:
            return level
    return 1


def fisher(p):
    if len(p) == 1 or min(p) == 0:
        return min(p)
    return stats.chi2.sf(-2 * sum(math.log(x) for x in p), 2 * len(p))


def u_statistic(e, m):
    m = min(m, len(e))
    return Fraction(sum(math.prod(group) for group in combinations(e, m)), math.comb(len(e), m))


def mixture(weights, e):
    return sum(exact(weight) * u_statistic(e, m) for m, weight in enumerate(weights) if weight)


def betting(e):
    return sum(math.prod(1 + (x - 1) / 2**k for x in e) for k in range(1, 17)) / 16


MERGES = {
    "simes": simes,
    "hommel": hommel,
    "grid-harmonic": grid_harmonic,
    "fisher": fisher,
    "betting": betting,
}


class BruteForce:
    """Closed testing over all 2^K sets."""

    def __init__(self, method, values):
        merge = MERGES.get(method) or partial(mixture, parse_weights(method))
        self.is_p = get_method(method).scale == "p"
        numbers = [exact(value) for value in values]
        self.order = sorted(range(len(values)), key=numbers.__getitem__, reverse=not self.is_p)
        self.merged = {}
        for size in range(1, len(values) + 1):
            for group in combinations(range(len(values)), size):
                own = [numbers[k] for k in group]
                self.merged[frozenset(group)] = math.inf if math.inf in own else merge(own)

    def vector(self, members):
        members, weakest = set(members), max if self.is_p else min
        return [
            weakest(value for group, value in self.merged.items() if len(members - group) <= j)
            for j in range(len(members))
        ]

    def bound(self, members, alpha):
        level = exact(alpha)
        return sum(v <= level if self.is_p else v >= 1 / level for v in self.vector(members))

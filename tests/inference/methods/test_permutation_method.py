"""The permutation method against closed testing over all sets, and its place in the registry."""

from itertools import combinations

import numpy as np
import pytest

from evalues_core import METHODS, Evidence, closed_test, get_method
from evalues_core.inference.hypotheses import Hypotheses
from evalues_core.inference.methods.permutation import JointNull, Template

LEVELS = (0.01, 0.025, 0.05, 0.1, 0.3, 0.75, 1 - 1e-15)


def pivot(template, p):
    p = np.sort(p)
    return template.scores(p[template.places[template.places <= len(p)] - 1]).min()


def made(size, seed, labellings=40):
    """Rounded p-values, so that labellings tie with each other and with the observed one."""
    random = np.random.default_rng(seed)
    table = np.ceil(200 * random.random((labellings, size))) / 200
    table[0] = table[0] ** random.choice([1, 2, 4], size)
    table[1] = table[0][::-1] if seed % 2 else table[1]
    template = Template(size)
    return table[0], JointNull(template, np.array([pivot(template, row) for row in table]))


@pytest.mark.parametrize("size", [1, 2, 3, 5, 8])
@pytest.mark.parametrize("seed", range(6))
def test_it_is_closed_testing(size, seed):
    p, null = made(size, seed)
    test = Evidence(p=p, joint_null=null).test()
    sets = [set(s) for n in range(1, size + 1) for s in combinations(range(size), n)]
    local = [np.mean(null.pivots <= pivot(null.template, p[list(s)])) for s in sets]

    def vector(members):
        return np.array(
            [
                max(v for s, v in zip(sets, local, strict=True) if len(members - s) <= j)
                for j in range(len(members))
            ]
        )

    for members in sets:
        expected = vector(members)
        assert test.vector(members) == pytest.approx(expected)
        assert [test.bound(members, a) for a in LEVELS[:-1]] == [
            np.sum(expected <= a) for a in LEVELS[:-1]
        ]
    order = np.argsort(p, kind="stable").tolist()
    for r, row in enumerate(test.matrix(), start=1):
        assert row[:r] == pytest.approx(vector(set(order[:r])))
    assert test.adjusted() == pytest.approx([vector({k})[0] for k in range(size)])
    assert test.weighted_bound(np.full(size, 2.0), alpha=0.3) == 2 * test.bound(alpha=0.3)


@pytest.mark.parametrize("alpha", LEVELS)
def test_curves_and_cells_agree_where_only_some_places_are_scored(alpha):
    p, null = made(700, 1, labellings=200)
    test = Evidence(p=p, joint_null=null).test()
    assert len(null.template.places) < 350
    rows = range(1, 701, 9)
    limit = 1 if alpha > 0.99 else alpha
    assert (test.curve(alpha, rows=rows) == (test.matrix(rows) <= limit).sum(axis=1)).all()


def test_it_is_the_default_only_with_a_joint_null():
    p, null = made(8, 0)
    method = get_method("permutation")
    given = {"name": "", "scale": "p", "values": p, "hypotheses": 8, "conversion": ""}
    evidence = Hypotheses(**given, joint_null=null).evidence()
    assert evidence.default is method and evidence.test().method == method
    assert evidence.test() is evidence.test("permutation")
    assert method.any_dependence and "permutation" not in METHODS
    assert Hypotheses(**given).evidence().default.name == "grid-harmonic"
    assert Evidence(e=[2.0]).default.name == "u1"
    with pytest.raises(ValueError, match="relabels raw samples"):
        closed_test(p=p, method="permutation")


@pytest.mark.parametrize("given", [{"p": [0.1] * 7}, {"p": [0.1] * 8, "total": 9}, {"e": [1] * 8}])
def test_a_joint_null_is_refused_for_other_values(given):
    with pytest.raises(ValueError, match="holds only for"):
        Evidence(**given, joint_null=made(8, 0)[1])

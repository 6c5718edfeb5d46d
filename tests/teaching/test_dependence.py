import numpy as np
import pytest
from scipy import stats

from evalues_core.teaching.dependence import burst_p_values, records


@pytest.mark.parametrize(
    ("dependence", "broken"),
    [("independent", set()), ("0.3", {"fisher"}), ("bursts", {"simes", "u2", "fisher"})],
)
def test_only_methods_whose_assumption_fails_break(dependence, broken):
    assert {name for name, record in records(dependence).items() if record.broken} == broken


def test_independence_buys_discoveries():
    bound = {name: record.mean_bound for name, record in records("independent").items()}
    assert bound["u2"] > bound["u1"] + 10
    assert bound["simes"] > bound["hommel"] + 10


def test_each_p_value_in_a_burst_is_uniform():
    generator = np.random.RandomState(1)
    first = np.array([burst_p_values(10, 0.2, generator)[0] for _ in range(20_000)])
    assert stats.kstest(first, "uniform").pvalue > 0.01
    assert stats.kstest(first[first <= 0.2] / 0.2, "uniform").pvalue > 0.01

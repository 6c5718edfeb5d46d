import numpy as np
import pytest
from scipy import stats

from evalues_core.simulation.model import Simulation

PLACES = np.arange(6)
PATTERNS = {
    "equal": np.full((6, 6), 0.6),
    "block": 0.6 * (PLACES[:, None] // 4 == PLACES // 4),
    "ar1": 0.6 ** np.abs(PLACES[:, None] - PLACES),
}


def test_the_toy_is_the_papers():
    x = np.random.RandomState(1).standard_normal(200) - 3 * (np.arange(200) < 100)
    evidence = Simulation().evidence()
    np.testing.assert_array_equal(Simulation().observations(), x)
    np.testing.assert_allclose(evidence.ranking("e").given, np.exp(-3 * x - 4.5))
    np.testing.assert_allclose(evidence.ranking("p").given, stats.norm.cdf(x))


@pytest.mark.parametrize("run", [0, 7])
def test_sliders_keep_the_draws(run):
    noise = Simulation(signals=0).observations(run)
    moved = Simulation(size=300, signals=40, mean=2, alternative=1).observations(run)
    np.testing.assert_allclose(moved[:200], noise + 2 * (np.arange(200) < 40))
    common = [
        (Simulation(signals=0, correlation=rho).observations(run) - np.sqrt(1 - rho) * noise)
        / np.sqrt(rho)
        for rho in (0.2, 0.9)
    ]
    np.testing.assert_allclose(common, common[0][0])


def test_every_seed_and_run_draws_afresh():
    firsts = {Simulation(seed=s).observations(run)[0] for s in range(10) for run in range(10)}
    assert len(firsts) == 100


@pytest.mark.parametrize("flip", [False, True])
@pytest.mark.parametrize("dependence", PATTERNS)
def test_covariances(dependence, flip):
    simulation = Simulation(
        size=6, signals=0, correlation=0.6, dependence=dependence, block=4, flip_last=flip
    )
    signs = np.where(flip & (PLACES == 5), -1, 1)
    expected = PATTERNS[dependence] * np.outer(signs, signs)
    np.fill_diagonal(expected, 1)
    draws = np.array([simulation.observations(run) for run in range(4000)])
    np.testing.assert_allclose(np.cov(draws.T), expected, atol=0.08)
    np.testing.assert_allclose(draws.mean(axis=0), 0, atol=0.06)


def test_p_values_follow_the_direction_of_the_alternative():
    simulation = Simulation(mean=-2, alternative=1)
    p = simulation.evidence().ranking("p").given
    np.testing.assert_allclose(p, stats.norm.sf(simulation.observations()))


def test_signals_of_mean_zero_are_nulls():
    assert Simulation(mean=0).false_nulls == 0

import numpy as np
import pytest
from scipy import integrate, stats

from evalues_core import e_to_p, integrated_calibrator, likelihood_ratio
from evalues_core.figures.colours import EXTENDED_FISHER, FISHER, JEFFREYS
from evalues_core.inference import fdr
from evalues_core.inference.calibration import CALIBRATORS
from evalues_core.simulation.model import Simulation


@pytest.mark.parametrize("options", [{}, {"two_sided": True}, {"eta": 0.5}])
def test_a_likelihood_ratio_has_mean_one_under_the_null(options):
    mean, _ = integrate.quad(
        lambda x: likelihood_ratio(x, -3, **options) * stats.norm.pdf(x), -15, 15
    )
    assert mean == pytest.approx(1)


def test_the_generalised_ratio_scales_the_alternative():
    assert likelihood_ratio(-2, -3, eta=2) == pytest.approx(np.exp(12 - 18))


@pytest.mark.parametrize("name", CALIBRATORS)
def test_a_calibrator_decreases_and_integrates_to_one(name):
    calibrate = CALIBRATORS[name]
    area, _ = integrate.quad(lambda x: calibrate(np.exp(-x)) * np.exp(-x), 0, 600, points=[1, 30])
    # The integrated calibrator's tail beyond p = exp(−600) is 1/600.
    assert area + (name == "integrated") / 600 == pytest.approx(1)
    e = calibrate(np.concatenate([[0], np.geomspace(1e-300, 0.9, 500), [1 - 1e-9, 1]]))
    assert e[0] == np.inf
    assert np.isfinite(e[1:]).all()
    assert np.all(np.diff(e) <= 0)


def test_the_integrated_calibrator_does_not_cancel_near_one():
    assert integrated_calibrator([1 - 1e-12, 1]).tolist() == pytest.approx([0.5, 0.5])


def test_e_to_p_takes_the_minimum_with_one():
    assert e_to_p([0, 0.5, 20, np.inf]).tolist() == [1, 1, 0.05, 0]


def test_a_value_on_a_threshold_takes_the_stronger_colour():
    assert [JEFFREYS.band(e, "e").shade for e in (0.99, 1, 10**0.5, 10, 10**1.5, 100)] == list(
        range(6)
    )
    assert [FISHER.band(p, "p").shade for p in (0.051, 0.05, 0.01, 0)] == [1, 2, 3, 3]
    assert [EXTENDED_FISHER.band(e, "e").shade for e in (19, 20, 100, 200, 1000)] == [1, 2, 3, 4, 5]


def test_the_published_false_discovery_rate_rejections():
    bh, by, e_bh = fdr.PROCEDURES
    toy, weak = Simulation().evidence(), Simulation(size=10_000, signals=1000, mean=-2).evidence()
    cases = [(procedure, alpha) for procedure in (bh, by) for alpha in (0.05, 0.01)]
    assert [procedure.rejections(toy, alpha) for procedure, alpha in cases] == [87, 61, 55, 28]
    assert [procedure.rejections(weak, alpha) for procedure, alpha in cases] == [84, 18, 10, 0]
    assert e_bh.rejections(toy, 0.05) == 47

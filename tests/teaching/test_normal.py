import numpy as np
import pytest
from scipy import integrate, stats

from evalues_core.figures.colours import stated
from evalues_core.inference.calibration import CALIBRATORS, likelihood_ratio
from evalues_core.teaching import normal
from evalues_core.teaching.numbers import short
from evalues_core.teaching.round_trip import round_trip

LEVELS = (0.001, 0.01, 0.05, 0.2)


def test_published_half_widths():
    widths = [normal.half_width(10**-power, "e") for power in (0.5, 1, 1.5, 2)]
    assert np.round(widths, 2).tolist() == [2.11, 2.50, 2.88, 3.27]
    assert round(normal.half_width(0.01, "p"), 2) == 2.58


@pytest.mark.parametrize("alpha", LEVELS)
def test_intervals_end_where_the_tests_reject(alpha):
    by_p, by_e = normal.half_width(alpha, "p"), normal.half_width(alpha, "e")
    assert likelihood_ratio(by_e, 3, two_sided=True) == pytest.approx(1 / alpha)
    assert normal.miss_chance(by_p) == pytest.approx(alpha)
    assert by_e > by_p


@pytest.mark.parametrize("alpha", LEVELS)
def test_cutoffs_invert_the_evidence(alpha):
    assert normal.evidence(normal.cutoff(alpha, "p"), "p") == pytest.approx(alpha)
    assert normal.evidence(normal.cutoff(alpha, "e"), "e") == pytest.approx(1 / alpha)


@pytest.mark.parametrize("alpha", LEVELS)
def test_a_critical_region_is_a_fair_bet(alpha):
    region = normal.CriticalRegion(alpha)
    assert integrate.quad(normal.density, region.start, np.inf)[0] == pytest.approx(alpha)
    assert region.holds(stats.norm.isf(alpha) + 1e-9)
    assert not region.holds(stats.norm.isf(alpha) - 1e-9)
    assert [region.value(scale, inside=False) for scale in "pe"] == [1, 0]
    assert region.mean_e == pytest.approx(1)


def test_a_round_trip_always_loses():
    trip = round_trip(0.01, "power")
    assert (trip.e, trip.back, trip.loss) == pytest.approx((5, 0.2, 20))
    for name in CALIBRATORS:
        assert all(round_trip(p, name).loss > 1 for p in np.geomspace(1e-5, 0.5, 30))


def test_printed_numbers():
    assert [short(x) for x in (0, -1.5, 1e-5, 540_000, 1e12)] == [
        "0",
        "−1.5",
        "0.00001",
        "540,000",
        "1e+12",
    ]
    assert stated(9.996, "e") == "e = 9.996"

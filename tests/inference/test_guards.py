"""Arguments that would silently give a bound on something else."""

import numpy as np
import pandas as pd
import pytest

from evalues_core import closed_test
from evalues_core.inference.calibration import CALIBRATORS

# The strong results come first but carry the last labels.
SERIES = pd.Series([1e-9] * 4 + [0.9] * 4, index=[7, 6, 5, 4, 3, 2, 1, 0])


def test_an_index_holds_labels_even_when_they_are_integers():
    test = closed_test(p=SERIES)
    assert test.bound(SERIES.index[SERIES > 0.5]) == 0
    assert test.bound(SERIES.index[SERIES < 0.5]) == 4
    assert test.weighted_bound(np.ones(8), SERIES.index[SERIES > 0.5]) == 0


@pytest.mark.parametrize("plain", [list, np.array, set, pd.Series])
def test_numbers_that_could_be_labels_or_positions_are_refused(plain):
    with pytest.raises(ValueError, match="positions or the values' labels"):
        closed_test(p=SERIES).bound(plain(SERIES.index[SERIES > 0.5]))


def test_positions_that_cannot_be_mistaken_still_work():
    for labels in (range(8), range(100, 108), list("abcdefgh")):
        assert closed_test(p=SERIES.set_axis(labels)).bound([0, 1, 7]) == 2
    assert closed_test(p=SERIES).bound(range(3)) == 3


@pytest.mark.parametrize(
    "calibrator",
    [lambda p: 1 / p**2, lambda p: 1 / p, lambda p: 0.51 / np.sqrt(p), lambda p: 21 * (p < 0.05)],
)
def test_a_calibrator_with_too_large_an_integral_is_refused(calibrator):
    with pytest.raises(ValueError, match="integral"):
        closed_test(p=np.linspace(0.001, 1, 1000), method="u1", calibrator=calibrator)


@pytest.mark.parametrize(
    "calibrator", [*CALIBRATORS.values(), lambda p: 20 * (p <= 0.05), lambda p: 2 * (1 - p)]
)
def test_true_calibrators_pass(calibrator):
    assert closed_test(p=[0.5, 0.7], method="u1", calibrator=calibrator).bound() == 0

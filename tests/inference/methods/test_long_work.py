"""What each question costs and how soon it stops, by counting work instead of timing it."""

import tracemalloc

import numpy as np
import pytest

from evalues_core import METHODS, closed_test, get_method
from evalues_core.support import meter, progress
from tests.inference.methods.test_at_scale import sample

SIZE = 3000
HALF = np.arange(0, SIZE, 2)
QUESTIONS = {
    "steps": lambda test: test.steps(),
    "steps at a high level": lambda test: test.steps(0.6),
    "total": lambda test: test.bound(),
    "bound": lambda test: test.bound(HALF),
    "top": lambda test: test.curve(rows=[SIZE // 2]),
    "matrix": lambda test: test.matrix([100, 900], range(0, 900, 30)),
    "vector": lambda test: test.vector(HALF),
    "adjusted": lambda test: test.adjusted(),
    "weighted": lambda test: test.weighted_bound(np.arange(SIZE) % 5),
    "largest top": lambda test: test.largest_top(0.5),
}


class Stop(BaseException):
    pass


def stop(share):
    raise Stop


def prepared(name, size=SIZE):
    scale = get_method(name).scale
    return closed_test(**{scale: sample("dense", size, scale)}, method=name)


@pytest.fixture
def gauges(monkeypatch):
    """Every gauge that is made from here on."""
    made, new = [], meter._new
    monkeypatch.setattr(meter, "_new", lambda limit: made.append(new(limit)) or made[-1])
    return made


def spent(gauges, ask, *arguments):
    gauges.clear()
    ask(*arguments)
    return sum(gauge[meter.SPENT] for gauge in gauges)


@pytest.mark.parametrize("question", QUESTIONS)
@pytest.mark.parametrize("name", METHODS)
def test_work_that_is_stopped_anywhere_leaves_later_answers_right(
    name, question, gauges, monkeypatch
):
    ask = QUESTIONS[question]
    with progress.watching(stop):  # So little work must not report.
        expected = ask(prepared(name))
    whole = spent(gauges, ask, prepared(name))
    assert whole > 0
    for share in (0.02, 0.2, 0.4):
        test, shares = prepared(name), []
        with monkeypatch.context() as patch:
            patch.setattr(meter, "QUICK", share * whole)
            with pytest.raises(Stop), progress.watching(stop):
                ask(test)
            with progress.watching(shares.append):
                np.testing.assert_array_equal(ask(test), expected)
        assert shares == sorted(shares)


@pytest.mark.parametrize(
    ("name", "question"),
    [
        *((name, "steps") for name in ("grid-harmonic", "u2", "u4", "betting", "fisher")),
        *((name, "adjusted") for name in ("grid-harmonic", "u1", "u2", "u4", "betting")),
        *((name, "vector") for name in ("grid-harmonic", "u2")),
        ("fisher", "steps at a high level"),
    ],
)
def test_kernels_leave_soon_after_their_allowance_ends(name, question, gauges, monkeypatch):
    ask = QUESTIONS[question]
    whole = spent(gauges, ask, prepared(name))
    for share in (0.6, 0.7, 0.8):
        test = prepared(name)
        with monkeypatch.context() as patch, pytest.raises(Stop), progress.watching(stop):
            patch.setattr(meter, "QUICK", share * whole)
            gauges.clear()
            ask(test)
        assert gauges[0][meter.SPENT] < (share + 0.09) * whole


@pytest.mark.parametrize("name", METHODS)
def test_a_small_set_and_the_top_hundred_need_nothing_of_the_lists_length(name, gauges):
    size = 200_000
    test, members = prepared(name, size), np.arange(0, size, 1000)
    test.bound(members)
    tracemalloc.start()
    work = spent(gauges, lambda: (test.bound(members + 1), test.curve(rows=[100])))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size
    assert work < size
    assert "order" not in vars(test._ranking)


def test_grid_harmonics_adjusted_values_take_few_passes_over_the_list(gauges):
    test = prepared("grid-harmonic", 100_000)
    below_one = np.count_nonzero(prepared("grid-harmonic", 100_000).adjusted() < 1)
    assert spent(gauges, test.adjusted) < below_one * test.hypotheses

"""Reports and stopping, on a kernel that runs until it is stopped."""

import signal
import threading

import pytest

from evalues_core.inference.methods.pieces import Pieces
from evalues_core.support import meter, progress
from evalues_core.support.cached import cached_property
from evalues_core.support.jit import kernel
from evalues_core.support.meter import exhausted, reached

ENDLESS = 10**10  # Many seconds of turns, so that a fault fails a test rather than hangs it.


@kernel
def spin(gauge, turns):
    turn = 0
    while turn < turns and not exhausted(gauge, 1e4):
        reached(gauge, 0.5)
        turn += 1
    return turn


@meter.stoppable
def work(turns):
    with meter.stage(0.2, 0.6):
        return meter.run(spin, turns)


@meter.stoppable
def endless_pieces():
    return Pieces().staircase(10_000, 0.05, lambda *_: meter.run(spin, ENDLESS), lambda j: 1e4 * j)


class Stop(BaseException):
    pass


def stop(share):
    raise Stop


def interrupt(share):
    signal.raise_signal(signal.SIGINT)


def test_quick_work_reports_nothing():
    with progress.watching(stop):
        assert work(1000) == 1000


def test_slow_work_gives_its_whole_result_and_reports_from_start_to_end():
    shares = []
    with progress.watching(shares.append):
        assert work(1_000_000) == 1_000_000
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


def test_a_kernels_share_is_placed_within_its_stage():
    def watch(share):
        if share:
            raise Stop(share)

    with pytest.raises(Stop) as caught, progress.watching(watch):
        work(ENDLESS)
    assert caught.value.args[0] == pytest.approx(0.4)


@pytest.mark.parametrize("endless", [lambda: work(ENDLESS), endless_pieces])
@pytest.mark.parametrize(("end", "error"), [(stop, Stop), (interrupt, KeyboardInterrupt)])
def test_stopping_leaves_no_thread_behind(endless, end, error):
    before, reports = set(threading.enumerate()), iter([print, end])
    with pytest.raises(error), progress.watching(lambda share: next(reports)(share)):
        endless()
    assert set(threading.enumerate()) <= before


def test_python_inside_slow_work_stops_at_its_next_report():
    @meter.stoppable
    def endless():
        meter.spend(2 * meter.QUICK)
        while True:
            progress.report(0.25)

    with pytest.raises(Stop), progress.watching(lambda share: share and stop(share)):
        endless()


def test_an_error_inside_slow_work_reaches_the_caller():
    @meter.stoppable
    def failing():
        meter.spend(2 * meter.QUICK)
        raise ValueError("inside")

    with pytest.raises(ValueError, match="inside"):
        failing()


def test_one_objects_cached_property_does_not_wait_for_anothers():
    both = threading.Barrier(2, timeout=30)

    class Visitor:
        @cached_property
        def result(self):
            return both.wait()

    other = threading.Thread(target=lambda: Visitor().result)
    other.start()
    assert Visitor().result in (0, 1)
    other.join()

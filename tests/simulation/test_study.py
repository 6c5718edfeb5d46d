import numpy as np
import pytest
from scipy import stats

from evalues_core import closed_test, get_method
from evalues_core.simulation import study_wording
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import LabStudy, Pathway, Study, Sweep
from evalues_core.simulation.study_presets import EVERY_METHOD, STUDIES
from evalues_core.simulation.study_results import Estimate, mean_fraction, run_study, share
from evalues_core.simulation.study_runs import run_for

SMALL = Simulation(size=30, signals=8, mean=-2.5, correlation=0.5, seed=4)


@pytest.mark.parametrize("given", [None, "p", "e"])
@pytest.mark.parametrize("alternative", [None, 0, 1.5])
def test_records_follow_the_definitions(given, alternative):
    simulation = SMALL.changed(alternative=alternative)
    pathway = Pathway(signal_share=0.5, null_share=0.5)
    study = Study(
        simulation=simulation,
        methods=EVERY_METHOD,
        alpha=0.3,
        repeats=30,
        given=given,
        pathway=pathway,
    )
    results = run_study(study)
    assert alternative is not None or 0 < results.records["covered"].mean() < 1
    for run in range(study.repeats):
        drawn = {scale: simulation.evidence(run).ranking(scale).given for scale in "pe"}
        p = np.minimum(1, 1 / drawn["e"]) if given == "e" else drawn["p"]
        listed = np.flatnonzero(stats.false_discovery_control(p) <= 0.3)
        picked = listed[(listed >= 4) & (listed < 19)]
        for outcome in results.outcomes():
            scale = given or outcome.method.scale
            test = closed_test(**{scale: drawn[scale]}, method=outcome.method.name)
            order = np.argsort(drawn[scale] * (1 if scale == "p" else -1), kind="stable")
            curve = test.curve(0.3)
            assert outcome.records[run].tolist() == (
                np.all(curve <= np.cumsum(order < 8)),
                curve[-1],
                curve[9],
                test.bound(picked, 0.3),
                len(picked),
                sum(picked < 8),
                len(listed),
                sum(listed < 8),
            )


def test_a_study_done_in_slices_equals_one_done_at_once():
    study = Study(simulation=SMALL, repeats=60, sweep=Sweep.usual("share"))
    slices = [run_for(study, 0, 0), run_for(study, 1, 0), run_for(study, 2, np.inf)]
    np.testing.assert_array_equal(np.concatenate(slices), run_study(study).records)


@pytest.mark.parametrize(
    ("over", "change"),
    [
        ("strength", {"mean": -0.5}),
        ("share", {"signals": 15}),
        ("correlation", {"correlation": 0.5}),
        ("alternative", {"alternative": -0.5}),
    ],
)
def test_a_point_of_a_sweep_is_that_study_alone(over, change):
    study = Study(simulation=SMALL.changed(correlation=0.1), repeats=20)
    swept = run_study(study.changed(sweep=Sweep(over=over, start=0, stop=0.5, points=2))).summary()
    alone = run_study(study.changed(simulation=study.simulation.changed(**change))).summary()
    assert swept["sweep"][1] == {"value": 0.5, "truth": alone["truth"], "methods": alone["methods"]}
    assert swept["methods"] == run_study(study).summary()["methods"]


@pytest.mark.parametrize(("hits", "count"), [(0, 1), (1, 1), (950, 1000), (1000, 1000)])
def test_error_bars_are_clopper_and_pearsons(hits, count):
    found = share(np.arange(count) < hits)
    assert (found.low, found.high) == pytest.approx(
        stats.binomtest(hits, count).proportion_ci(0.99)
    )


def test_a_rate_that_is_zero_so_far_is_still_uncertain():
    assert mean_fraction(np.zeros(100)).at_most(0.05) == "within error"
    assert mean_fraction(np.zeros(1)) == Estimate(0, 0, 1)


@pytest.mark.parametrize(
    ("settings", "simes", "u2"),
    [
        ({"correlation": 0, "flip_last": True}, True, True),
        ({}, True, False),
        ({"dependence": "ar1"}, True, False),
        ({"flip_last": True}, False, False),
        ({"dependence": "ar1", "flip_last": True}, False, False),
        ({"dependence": "block", "block": 1, "flip_last": True}, True, True),
        ({"dependence": "block", "block": 29, "flip_last": True}, True, False),
        ({"size": 1, "signals": 1}, True, True),
    ],
)
def test_which_assumptions_hold(settings, simes, u2):
    simulation = SMALL.changed(**settings)
    found = [simulation.allows(get_method(name)) for name in ("u1", "simes", "u2")]
    assert found == [True, simes, u2]


@pytest.mark.parametrize(
    ("model", "settings", "message"),
    [
        (Study, {"repeats": 10**9}, "over the limit"),
        (Study, {"simulation": {"runs": 3}}, "simulation.runs"),
        (Study, {"sweep": {"over": "share", "start": 0, "stop": 2}}, "at 1 at most"),
        (Study, {"given": "p", "sweep": Sweep.usual("alternative")}, "assume no strength"),
        (LabStudy, {"repeats": 50_001}, "over the limit of 50,000"),
        (LabStudy, {"repeats": 1, "simulation": {"size": 10_001}}, "up to 10,000"),
        (LabStudy, {"simulation": {"size": 5000}, "sweep": Sweep.usual("share")}, "30,000,000"),
    ],
)
def test_refusals(model, settings, message):
    with pytest.raises(ValueError, match=message):
        model(**settings)


@pytest.mark.parametrize("name", STUDIES)
def test_presets_fit_the_lab_and_report_after_one_run(name):
    study = LabStudy(**dict(STUDIES[name].study)).changed(repeats=1)
    text = study_wording.report(run_study(study))
    assert text.startswith(("In 1 run,", "In 1 run at each point,"))
    assert "nan" not in text


def test_one_hypothesis_is_enough():
    study = Study(simulation=Simulation(size=1, signals=1, mean=8), repeats=3, pathway=Pathway())
    summary = run_study(study).summary()
    assert (summary["methods"]["u1"]["mean_bound"], summary["bh"]["mean_listed"]) == (1, 1)

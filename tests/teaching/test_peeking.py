import numpy as np
from scipy import special

from evalues_core import closed_test
from evalues_core.inference.sequential import e_process
from evalues_core.simulation.study_presets import STUDIES
from evalues_core.simulation.study_results import run_study
from evalues_core.teaching import peeking


def test_peeking_breaks_p_values_and_not_e_values():
    wrong = [peeking.peeks().claimed(name)[-1] for name in ("simes", "hommel", "u1")]
    expected = np.array([0.44, 0.14, 0.014])  # From 1,000 other runs.
    assert (abs(wrong - expected) < 3 * np.sqrt(expected * (1 - expected) / 800)).all()
    once, always = peeking.looks_needed(0.8)
    assert 1 < once < always


def test_a_claim_is_a_bound_above_zero():
    sums = np.random.RandomState(9).standard_normal((50, 20)).cumsum(axis=0)
    n = np.arange(1, 51)[:, None]
    p = 2 * special.ndtr(-abs(sums) / np.sqrt(n))
    for name, merged in peeking.peeks().p.items():
        given = [{"e": e} for e in e_process(sums, n)] if name == "u1" else [{"p": x} for x in p]
        claims = [closed_test(**look, method=name).bound(alpha=0.5) > 0 for look in given]
        assert claims == (merged[0] <= 0.5).tolist()


def test_the_lab_has_the_same_study():
    outcomes = run_study(STUDIES["peeking"].study.changed(repeats=60)).outcomes()
    found = {outcome.method.name: (outcome.holds, outcome.verdict) for outcome in outcomes}
    assert found["simes"] == (False, "broken")
    assert found["u1"] == (True, "within error")

"""Every method keeps its coverage under its own assumption, and the two cautionary presets fail."""

import pytest

from evalues_core import get_method
from evalues_core.simulation import study_wording
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.study import Study, Sweep
from evalues_core.simulation.study_presets import EVERY_METHOD, STUDIES
from evalues_core.simulation.study_results import run_study

SITUATIONS = {
    "independent": {},
    "misjudged": {"alternative": -1},
    "equal": {"correlation": 0.7},
    "block": {"correlation": 0.7, "dependence": "block"},
    "ar1": {"correlation": 0.9, "dependence": "ar1"},
    "negative": {"correlation": 0.9, "flip_last": True},
}


# At a high level the bounds are tighter, so a few runs can expose one that is too high.
@pytest.mark.parametrize("alpha", [0.05, 0.3])
@pytest.mark.parametrize("situation", SITUATIONS)
def test_every_method_keeps_its_coverage_under_its_own_assumption(situation, alpha):
    simulation = Simulation(size=40, signals=10, mean=-2.5, **SITUATIONS[situation])
    valid = [name for name in EVERY_METHOD if simulation.allows(get_method(name))]
    assert simulation.correlation or valid == list(EVERY_METHOD)
    sweep = Sweep(over="share", start=0, stop=0.75, points=2)
    study = Study(simulation=simulation, methods=valid, alpha=alpha, repeats=500, sweep=sweep)
    results = run_study(study)
    outcomes = [outcome for point in range(3) for outcome in results.outcomes(point)]
    assert [outcome.method.name for outcome in outcomes if outcome.verdict == "broken"] == []
    assert all(outcome.mean("bound") > 0 for outcome in results.outcomes(2))


def test_false_independence_breaks_only_methods_that_need_it():
    results = run_study(STUDIES["false-independence"].study.changed(sweep=None))
    outcomes = {outcome.method.name: outcome for outcome in results.outcomes()}
    assert {name for name, o in outcomes.items() if o.verdict == "broken"} == {
        "u4",
        "betting",
        "fisher",
    }
    assert {name for name, o in outcomes.items() if o.holds and o.verdict == "kept"} == {
        "hommel",
        "grid-harmonic",
        "u1",
        "simes",
    }
    assert "U₄, Betting and Fisher fell short" in study_wording.headline(results)
    fisher, u2 = (study_wording.sentence(outcomes[name]) for name in ("fisher", "u2"))
    assert "false here" in fisher and fisher.endswith("was broken.")
    assert u2.endswith("within Monte Carlo error, with no guarantee behind it.")


def test_a_subset_of_bh_breaks_its_rate_while_the_bounds_on_it_hold():
    outcomes = run_study(STUDIES["bh-subset"].study).outcomes()
    assert outcomes[0].false_discovery_rate("listed").at_most(0.05) == "kept"
    assert outcomes[0].false_discovery_rate("picked").low > 3 * 0.05
    for outcome in outcomes:
        assert outcome.picked_coverage.at_least(0.95) == "kept"
        assert outcome.mean("picked_bound") > outcome.mean("picked_true") / 3

from functools import cache
from itertools import product

import pytest

from evalues_core import guide
from evalues_core.simulation.study_presets import STUDIES, guide_preset
from evalues_core.simulation.study_results import run_study


@cache
def small_run(shape, scale):
    study = STUDIES[guide_preset(shape, scale)].study
    return run_study(study.changed(repeats=100, simulation=study.simulation.changed(seed=2)))


@pytest.mark.parametrize(
    ("dependence", "shape", "goal", "scale"),
    list(product(guide.DEPENDENCES, guide.SHAPES, guide.GOALS, "pe")),
)
def test_the_advice_is_valid_and_certifies_most(dependence, shape, goal, scale):
    advised, results = guide.advise(dependence, shape, goal, scale).method, small_run(shape, scale)
    for point in range(1 if dependence == "none" else 3):
        valid = {o.method: o for o in results.outcomes(point) if guide.allows(dependence, o.method)}
        means = {
            method: outcome.mean({"total": "bound", "small": "top_bound"}[goal])
            for method, outcome in valid.items()
        }
        assert valid[advised].holds
        assert means[advised] >= 0.97 * max(means.values())  # U₃ and U₄ nearly tie on the total.


def test_the_goal_is_asked_only_where_it_changes_the_advice():
    asked = [pair for pair in product(guide.DEPENDENCES, guide.SHAPES) if guide.goal_matters(*pair)]
    assert asked == [("none", "many-weak")]


def test_an_unknown_answer_is_not_taken_for_independence():
    with pytest.raises(ValueError, match="any, positive, none"):
        guide.advise("unsure", "many-weak")

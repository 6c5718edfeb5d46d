"""The permutation method's coverage in the lab's simulations of raw samples."""

import pytest

from evalues_core.figures import lab
from evalues_core.simulation.model import Simulation
from evalues_core.simulation.sample_model import Samples
from evalues_core.simulation.study import LabStudy, Study
from evalues_core.simulation.study_presets import STUDIES
from evalues_core.simulation.study_results import run_study
from evalues_core.simulation.study_wording import report

FAULTS = {
    "correlation": (0.9, {}),
    "heavy tails": (0, {"tails": 1}),
    "unequal groups": (0.3, {"first": 3, "second": 25, "tails": 3}),
    "missing values": (0.3, {"missing": 0.4}),
    "batches": (0.3, {"batches": 4}),
    "all at once": (0.8, {"tails": 3, "missing": 0.2, "batches": 3}),
}


@pytest.mark.parametrize("signals", [0, 5])
@pytest.mark.parametrize(("correlation", "faults"), FAULTS.values(), ids=FAULTS)
def test_the_promise_is_kept(correlation, faults, signals):
    """At a level of 20%, a few hundred runs would show a fault."""
    study = Study(
        simulation=Simulation(size=40, signals=signals, mean=8, correlation=correlation),
        samples=Samples(**faults, relabellings=49),
        methods=["permutation"],
        alpha=0.2,
        repeats=250,
    )
    [outcome] = run_study(study).outcomes()
    assert outcome.holds and outcome.verdict != "broken"
    assert signals or outcome.coverage.low < 0.8  # Nor is any of the level wasted.


def test_ignored_batches_break_it_and_the_lab_says_why():
    results = run_study(STUDIES["ignored-batches"].study.changed(repeats=40))
    assert all(not o.holds and o.verdict == "broken" for o in results.outcomes())
    assert "the analysis ignores them" in report(results)
    assert next(results.rows())["batches"] == 2


def test_the_lab_can_draw_the_awkward_study():
    results = run_study(LabStudy(**dict(STUDIES["raw-samples"].study) | {"repeats": 3}))
    assert [outcome.holds for outcome in results.outcomes()] == [True] + [False] * 5
    assert lab.swept_coverage(results)["data"][0]["name"] == "Permutation"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"methods": ["permutation"]}, "needs a study of raw samples"),
        ({"samples": {}, "given": "e"}, "leave out given"),
        ({"samples": {"first": 5, "batches": 3}}, "groups of at least 6"),
        ({"samples": {}, "simulation": {"size": 1_000_000}}, "K × samples"),
    ],
)
def test_unsound_studies_are_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        Study(**settings)

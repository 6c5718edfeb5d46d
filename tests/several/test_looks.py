import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from evalues_core import Question, analyse, closed_test
from evalues_core.commands.main import main
from evalues_core.inference.running import History, RunningEvidence
from evalues_core.inference.sequential import e_process
from evalues_core.report.code import reproducing
from tests.several.making import history, mixture, written

LONG = history(1)


def looked(source=LONG, **options):
    return analyse(source, **{"look": "day", "size": "n"} | options)


def by_look(long):
    n = long.n / long.groupby("metric").n.transform("first")
    e = long.assign(e=mixture(long.z, n)).pivot(index="day", columns="metric", values="e")
    return e.ffill().fillna(1).to_numpy()


def test_the_e_process_is_its_formula():
    random = np.random.default_rng(0)
    z, n = 6 * random.standard_normal(2000), np.exp(random.uniform(0, 9, 2000))
    assert e_process(z * np.sqrt(n), n) == pytest.approx(mixture(z, n), rel=1e-9, abs=1e-60)
    assert e_process([0, 1e9], [0, 1]).tolist() == [1, 1e290]


@pytest.mark.parametrize("seed", range(12))
def test_every_answer_is_the_best_of_any_look(seed):
    random = np.random.default_rng(seed)
    e = np.exp(random.normal(2.5, 2.5, (4, 9)))
    e = np.round(e, -1) if seed % 2 else e  # Ties, zeros, and means that are exactly 20.
    total = 9 + seed % 3
    evidence = RunningEvidence(History(e, total))
    test, order = evidence.test(), evidence.ranking().order[:9]
    each = [closed_test(e=look, total=total) for look in e]
    for alpha in (0.05, 0.3):
        best = [max(one.bound(order[:r], alpha) for one in each) for r in range(1, total + 1)]
        assert test.curve(alpha).tolist() == best
        assert test.bound(alpha=alpha) == best[-1]
    chosen = random.choice(9, 5, replace=False)
    assert test.bound(chosen) == max(one.bound(chosen) for one in each)
    assert test.vector(chosen) == pytest.approx(np.max([one.vector(chosen) for one in each], 0))
    assert test.adjusted() == pytest.approx(np.max([one.adjusted() for one in each], 0))
    assert (test.matrix() >= 20).sum(axis=1).tolist() == test.curve().tolist()


def test_history_with_late_starts_gaps_and_early_ends():
    late = (LONG.metric == "m00001") & (LONG.day < 4)
    ended = (LONG.metric == "m00002") & (LONG.day > 8)
    long = LONG[~(late | ended | ((LONG.metric == "m00003") & (LONG.day == 6)))]
    found, own = looked(long), [closed_test(e=e).bound() for e in by_look(long)]
    assert found.history().bound.tolist() == np.maximum.accumulate(own).tolist()
    assert found.history().look.tolist() == list(range(1, 13))
    assert found.bound() == max(own) > 0
    assert looked(long.sample(frac=1, random_state=0)).history().equals(found.history())


def test_what_was_certified_stays_so_everywhere():
    long = pd.DataFrame({"id": list("ab") * 2, "day": [1, 1, 2, 2], "e": [500, 0.5, 0.1, 0.5]})
    found = analyse(long, look="day", kind="e", complete=True)
    assert found.history().to_dict("list") == {"look": [1, 2], "bound": [1, 1], "alone": [1, 0]}
    assert found.bound() == found.bound(ids=["a"]) == found.sets({"A": ["a"]}).bound["A"] == 1
    assert (found.bound(top=1), found.bound(top=2), len(found.discoveries())) == (0, 1, 0)


def test_each_form_of_statistic_agrees():
    error = np.sqrt(4 / LONG.n + 1 / LONG.n)
    known, effect = LONG[["metric", "day"]], LONG.z * error
    estimates = known.assign(n=LONG.n, estimate=effect, se=error)
    arms = known.assign(n_a=LONG.n, mean_a=1, sd_a=2, n_b=LONG.n, mean_b=1 + effect, sd_b=1)
    own = known.assign(e_value=by_look(LONG).ravel())
    for long in (estimates, arms, own):
        assert analyse(long, look="day").results.values == pytest.approx(by_look(LONG)[-1])


def test_a_large_table_reads_alike_in_any_order():
    long = history(2, 3000, 20, 600)
    swapped = long.iloc[[*range(len(long) - 2), -1, -2]]
    found = [looked(rows).results.values for rows in (long, swapped, long.sort_values("metric"))]
    assert all(values == pytest.approx(by_look(long)[-1]) for values in found)


def test_dates_and_names_as_looks():
    dates = LONG.assign(day=pd.Timestamp("2026-12-25") + pd.to_timedelta(LONG.day, "D"))
    named = LONG.assign(day="look " + LONG.day.astype(str))
    for long in (dates[::-1], named):
        assert looked(long).history().bound.equals(looked().history().bound)
    with pytest.raises(ValueError, match="out of order"):
        looked(named.sample(frac=1, random_state=0))


@pytest.mark.parametrize(
    ("long", "words"),
    [
        (LONG.assign(n=LONG.n.mask(LONG.day == 5, 10)), "falls"),
        (LONG.assign(day=13 - LONG.day), "falls"),
        (LONG.assign(n=100), "sample size does not"),
        (LONG.assign(n=LONG.n.mask(LONG.day == 5)), "not a number above 0"),
        (pd.concat([LONG, LONG.tail(1)]), "more than one row"),
        (LONG.assign(day=LONG.day.mask(LONG.index == 7)), "is empty"),
        (LONG[LONG.metric < "m00006"], "filtered"),
        (LONG.assign(p=0.3).drop(columns="z"), "None was recognised"),
    ],
)
def test_bad_histories_are_refused(long, words):
    with pytest.raises(ValueError, match=words):
        looked(long)


def test_z_of_each_day_alone_is_doubted():
    daily = LONG.assign(z=np.random.default_rng(0).standard_normal(len(LONG)))
    with pytest.raises(Question, match="all the data so far"):
        looked(daily)
    assert looked(daily, covers="all", complete=True).history().bound.size == 12


@pytest.mark.parametrize("seed", range(5))
def test_e_values_of_each_day_alone_are_multiplied_once_that_is_said(seed, tmp_path):
    daily = np.exp(np.random.default_rng(seed).standard_normal((12, 20)) - 0.5)
    long = LONG[["metric", "day"]].assign(e_value=daily.ravel())
    (file,) = written(tmp_path, daily=long)
    assert (
        "--covers new"
        in CliRunner().invoke(main, ["bounds", file, "--look", "day", "--kind", "e"]).output
    )
    found = analyse(long, look="day", kind="e", covers="new")
    assert found.results.values == pytest.approx(daily.prod(axis=0))
    product = analyse(long.assign(e_value=daily.cumprod(axis=0).ravel()), look="day", kind="e")
    assert product.history().equals(found.history())


def two_arms(spread="sd_", first="a", second="b"):
    effect = LONG.z * np.sqrt(1800 / LONG.n)
    parts = {f"n_{first}": LONG.n, f"mean_{first}": 0, f"{spread}{first.upper()}": 30}
    parts |= {f"n_{second}": LONG.n, f"mean_{second}": effect, f"{spread}{second.upper()}": 30}
    return LONG[["metric", "day"]].assign(**parts)


@pytest.mark.parametrize("spread", ["sd", "stddev_", "StDev ", "standard_deviation_", "std.dev."])
def test_a_standard_deviation_is_never_taken_for_a_variance(spread):
    assert analyse(two_arms(spread), look="day").results.values == pytest.approx(by_look(LONG)[-1])
    unclear = two_arms("spread_")
    with pytest.raises(ValueError, match="variance or a standard deviation"):
        analyse(unclear, look="day", statistic=list(unclear)[2:])


def test_a_one_sided_test_knows_its_control():
    one_sided = {"look": "day", "side": "greater"}
    expected = looked(side="greater").results.values
    for arms in [("baseline", "variant"), ("c", "t"), ("old", "new")]:
        found = analyse(two_arms("sd_", *arms), **one_sided)
        assert found.results.values == pytest.approx(expected)
    with pytest.raises(Question, match="Which arm is the control"):
        analyse(two_arms("sd_", "1", "2"), **one_sided)
    found = analyse(two_arms("sd_", "1", "2"), control="1", **one_sided)
    assert found.results.values == pytest.approx(expected)


def test_repeated_rows_may_be_rounded():
    found = looked([LONG[LONG.day < 8], LONG.round(3)])
    assert found.results.values == pytest.approx(by_look(LONG)[-1], rel=0.02)


def test_only_u1_is_used():
    assert [method.name for method in looked().display.methods] == ["u1"]
    with pytest.raises(ValueError, match="Only u1"):
        looked(method="simes")


def test_a_saved_analysis_takes_tomorrows_rows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    old, new, whole = written(tmp_path, old=LONG[LONG.day < 9], new=LONG[LONG.day > 8], all=LONG)
    looked(old).save("kept.evalues")
    for added in (new, whole):
        found = analyse(["kept.evalues", added])
        assert found.history().equals(looked().history())
    exec(reproducing(found, []))
    assert capsys.readouterr().out == f"all {found.bound()}\n"
    found.save("kept.evalues")
    assert analyse("kept.evalues").history().equals(found.history())
    with pytest.raises(ValueError, match="out of order"):
        analyse(["kept.evalues", LONG[LONG.day == 12].assign(z=9.0)])


def test_new_hypotheses_need_room():
    old, new = LONG[LONG.day < 9], LONG[LONG.day > 8]
    old = old[old.metric < "m00018"]
    with pytest.raises(Question, match="may fall") as asked:
        looked([old, new])
    assert "no longer stand" in looked([old, new], total=int(asked.value.candidates[0])).account()
    before, after = (looked(source, total=20).history().bound for source in (old, [old, new]))
    assert (after[:8] >= before).all()


def test_the_terminal_offers_looks_and_follows_them(tmp_path):
    (path,) = written(tmp_path, long=LONG)
    assert "--look day --size n" in CliRunner().invoke(main, ["bounds", path]).stderr
    arguments = ["bounds", path, "--look", "day", "--size", "n"]
    assert "stop whenever you like" in CliRunner().invoke(main, arguments).stdout
    found = json.loads(CliRunner().invoke(main, [*arguments, "--json"]).stdout)
    assert found["bounds"] == {"u1": looked().bound()} == {"u1": found["history"][-1]["bound"]}


@pytest.mark.parametrize("correlation", [0, 0.9])
def test_coverage_when_stopping_at_the_first_false_claim(correlation):
    random, n, wrong = np.random.default_rng(3), np.arange(1, 101)[:, None], 0
    for _ in range(500):
        own, common = random.standard_normal((100, 10)), random.standard_normal((100, 1))
        x = np.sqrt(1 - correlation) * own + np.sqrt(correlation) * common + (np.arange(10) < 4)
        wrong += History(e_process(x.cumsum(axis=0), n), 10).bounds(None, 0.2).max() > 4
    assert 0 < wrong <= 0.2 * 500


def test_the_example_certifies_no_more_than_is_true(tmp_path):
    found = analyse("example:ab-test")
    assert found.hypotheses == 40
    assert 5 <= found.bound() <= (found.rows.column("truly_changed") == "yes").sum()
    assert found.sets().bound["Support"] == 0
    assert not found.warnings
    found.report(tmp_path / "report.html", with_table=True)
    assert "is not available for this kind" in (tmp_path / "report.html").read_text("utf-8")

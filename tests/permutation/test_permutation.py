from fractions import Fraction
from itertools import combinations
from math import inf
from statistics import mean, variance

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from evalues_core.examples import EXAMPLES
from evalues_core.permutation import Design, guess_groups, permutation_test
from evalues_core.permutation.relabelling import Relabellings
from evalues_core.support import progress


def table(rows, size):
    width = len(rows[0])
    names = [f"a{i}" for i in range(size)] + [f"b{i}" for i in range(width - size)]
    return pd.DataFrame(rows, columns=names), {"first": names[:size], "second": names[size:]}


def analyse(rows, size, **options):
    frame, groups = table(rows, size)
    return permutation_test(frame, Design(**groups | options))


def naive_t_squared(row, chosen):
    first = [x for i, x in enumerate(row) if i in chosen]
    second = [x for i, x in enumerate(row) if i not in chosen]
    spread = variance(first) / len(first) + variance(second) / len(second)
    return (mean(first) - mean(second)) ** 2 / spread if spread else inf


def naive(row, size, power=10, others=None):
    """p and e from their definitions, in exact arithmetic."""
    row = [Fraction(x) for x in row]
    choices = combinations(range(len(row)), size) if others is None else [range(size), *others]
    squares = [naive_t_squared(row, chosen) for chosen in choices]
    p = sum(square >= squares[0] for square in squares) / len(squares)
    if inf in squares:
        statistics = [Fraction(square == inf) for square in squares]
    elif power % 2:
        statistics = [square ** (power / 2) for square in squares]
    else:
        statistics = [square ** (power // 2) for square in squares]
    return p, float(statistics[0] / mean(statistics))


def assert_naive(result, expected):
    p, e = np.transpose(expected)
    np.testing.assert_array_equal(result.frame["p"], p)
    np.testing.assert_allclose(result.frame["e"], e, rtol=1e-8, atol=1e-14)


def normal(*shape):
    return np.random.default_rng(1).standard_normal(shape)


@pytest.mark.parametrize(("size", "width"), [(2, 4), (3, 6), (2, 7), (5, 8), (4, 8)])
@pytest.mark.parametrize("power", [1, 4, 7, 10])
def test_enumeration_matches_the_definition(size, width, power):
    rows = normal(6, width)
    rows[:3, :size] += 3
    assert_naive(analyse(rows, size, power=power), [naive(row, size, power) for row in rows])


def test_a_large_power_does_not_overflow():
    rows = normal(3, 6)
    rows[0, :3] += 1e3
    rows[1, ::2] += 1e3
    assert_naive(analyse(rows, 3, power=1000), [naive(row, 3, 1000) for row in rows])


def test_random_relabellings_match_the_definition():
    rows = normal(3, 12)
    batches = Relabellings(5, 12, limit=300, seed=7).batches()
    others = [np.flatnonzero(labels) for batch in batches for labels in batch]
    result = analyse(rows, 5, relabellings=300, seed=7)
    assert_naive(result, [naive(row, 5, others=others) for row in rows])
    assert (result.relabellings, result.enumerated) == (300, False)


def test_random_relabellings_are_uniform():
    labels = np.vstack(list(Relabellings(10, 30, limit=20_000, seed=1).batches()))
    together = np.full((30, 30), 10 * 9 / (30 * 29))
    np.fill_diagonal(together, 1 / 3)
    assert set(labels.sum(axis=1)) == {10}
    np.testing.assert_allclose(labels.T @ labels / len(labels), together, atol=0.015)


def test_a_saved_seed_keeps_its_relabellings():
    def chosen(seed):
        labels = next(Relabellings(3, 10, limit=2, seed=seed).batches())
        return labels.nonzero()[1].tolist()

    assert chosen(1) == [2, 4, 9, 6, 8, 9] != chosen(2)


@pytest.mark.parametrize(("limit", "used", "enumerated"), [(34, 34, False), (35, 35, True)])
def test_all_are_enumerated_when_there_are_no_more_than_asked(limit, used, enumerated):
    result = analyse(normal(1, 7), 3, relabellings=limit)
    assert (result.relabellings, result.enumerated) == (used, enumerated)


@pytest.mark.parametrize("size", [3, 6])
def test_difference_and_t_are_first_less_second(size):
    rows = normal(5, 9)
    first, second = rows[:, :size], rows[:, size:]
    found = analyse(rows, size).frame
    np.testing.assert_allclose(found["difference"], first.mean(axis=1) - second.mean(axis=1))
    np.testing.assert_allclose(found["t"], ttest_ind(first, second, axis=1, equal_var=False)[0])


@pytest.mark.parametrize("size", [3, 4])
def test_rounding_does_not_split_ties(size):
    counts = np.random.default_rng(2).integers(1, 5, (30, 8))
    assert_naive(analyse(counts / 10, size), [naive(row, size) for row in counts.tolist()])


@pytest.mark.parametrize(("scale", "offset"), [(1, 1e13), (1e300, 0), (1e-310, 0)])
def test_offsets_and_extreme_units(scale, offset):
    rows = normal(4, 7) * scale + offset
    assert_naive(analyse(rows, 3), [naive(row, 3) for row in rows])


@pytest.mark.parametrize("size", [3, 4])
@pytest.mark.parametrize("noise", [0, 1e-15, 1e-9, 1e-5, 1e-3, 1e-2])
def test_every_labelling_of_two_tight_clusters(size, noise):
    values = np.where(np.arange(8) < size, 0.1, 0.7) + noise * normal(8)
    rows = [
        [*values[list(chosen)], *np.delete(values, chosen)]
        for chosen in combinations(range(8), size)
    ]
    result = analyse(rows, size)
    p = result.frame["p"].to_numpy()
    exact_p, exact_e = np.transpose([naive(row, size) for row in rows])
    assert p[0] == exact_p[0]
    assert (p >= exact_p).all()  # Near ties count as ties.
    np.testing.assert_allclose(result.frame["e"], exact_e, rtol=1e-8, atol=1e-14)
    # Under the null these rows are equally likely, so this is validity itself.
    assert result.frame["e"].mean() == pytest.approx(1)
    assert all((p <= level).mean() <= level for level in p)


def test_groups_without_variation_are_reported():
    result = analyse([[0.1] * 3 + [0.7] * 4], 3)
    assert result.frame.loc[0, ["t", "p", "e"]].tolist() == [-inf, 1 / 35, 35]
    assert "1 feature with no variation within either group" in result.notes[0]


def test_constant_and_missing_features():
    rows = normal(6, 9)
    rows[0] = 0.1
    rows[1, :3] = rows[2] = rows[3, 1] = rows[4, 6:] = np.nan
    result = analyse(rows, 4)
    tested = [naive(np.delete(rows[3], 1), 3), naive(rows[4, :6], 4), naive(rows[5], 4)]
    assert_naive(result, [(1, 1)] * 3 + tested)
    assert result.frame["difference"][4] == pytest.approx(rows[4, :4].mean() - rows[4, 4:6].mean())
    constant, sparse, incomplete = result.notes
    assert "1 feature with the same value" in constant
    assert "2 features with fewer than 2 values" in sparse
    assert "2 features with missing values" in incomplete


def test_a_table_with_nothing_to_test():
    assert_naive(analyse([[1] * 8, [0] * 8], 4), [(1, 1)] * 2)


def test_features_are_dropped_before_the_logarithm():
    rows = [[1, 2, 3, 5, 8, 13, 20], [0, 2, 3, 5, 8, 13, 21], [3, 1, 4, 1, 5, 9, 2]]
    result = analyse(rows, 3, log2=True, drop_above=20)
    assert result.frame["id"].tolist() == ["1", "3"]
    assert_naive(result, [naive(np.log2(row), 3) for row in rows[::2]])
    assert "Left out 1 feature with an entry above 20" in result.notes[0]


def test_numbers_as_text_and_row_names():
    frame, groups = table([["1", " 2.5", "NA", "4", "7", "", "6e0"]], 3)
    result = permutation_test(frame.set_axis(["TP53"]), Design(**groups))
    assert result.frame["id"].tolist() == ["TP53"]
    assert_naive(result, [naive([1, 2.5, 4, 7, 6], 2)])


def test_a_tiny_study_is_told_its_limit():
    assert "below 1/10 and no e-value above 10" in analyse(normal(1, 6), 3).notes[0]
    assert analyse(normal(1, 8), 4).notes == ()


def test_row_order_does_not_matter_and_progress_reaches_the_end():
    rows, shares = normal(1100, 14), []
    rows[::7, 0] = np.nan
    with progress.watching(shares.append):
        forward = analyse(rows, 6, relabellings=600)
    backward = analyse(rows[::-1], 6, relabellings=600)
    np.testing.assert_array_equal(forward.frame[["p", "e"]], backward.frame[["p", "e"]][::-1])
    assert shares == sorted(shares)
    assert shares[0] < 0.5 < shares[-1] == 1


@pytest.mark.parametrize(
    ("cell", "options", "message"),
    [
        (1, {"first": ["a0"]}, "first group is too small"),
        (1, {"second": ["a0", "b0"]}, "'a0' is in both groups"),
        (1, {"first": ["a0", "a0"]}, "'a0' is chosen twice"),
        (1, {"id_column": "b1"}, "'b1' is chosen twice"),
        (1, {"id_column": "name"}, "no column 'name'"),
        (1, {"drop_above": 0}, "Every feature has an entry above 0"),
        ("low", {}, r"Row 2 \(MYC\), column 'b0': 'low' is not a number"),
        (-inf, {}, r"Row 2 \(MYC\), column 'b0': '-inf' is infinite"),
        (0, {"log2": True}, r"Row 2 \(MYC\), column 'b0': '0' has no logarithm"),
        (1, {"relabellings": 10**6 + 1}, "less than or equal to 1000000"),
        (1, {"power": 0}, "greater than or equal to 1"),
        (1, {"colour": "red"}, "Extra inputs"),
    ],
)
def test_refusals(cell, options, message):
    frame, groups = table([[1, 2, 3, 4], [1, 2, cell, 4]], 2)
    frame["gene"] = ["TP53", "MYC"]
    with pytest.raises(ValueError, match=message):
        permutation_test(frame, Design(**groups | {"id_column": "gene"} | options))


def test_unusable_tables_are_refused():
    frame, groups = table(normal(2, 4), 2)
    for broken, message in [
        (frame.head(0), "no rows"),
        (frame.assign(a0=np.nan), "No feature has 2 values"),
        (frame.assign(a0=pd.Timestamp("2020-03-01")), "is not a number"),
        (pd.concat([frame, frame["a0"]], axis=1), "Several columns are named 'a0'"),
    ]:
        with pytest.raises(ValueError, match=message):
            permutation_test(broken, Design(**groups))


def test_too_much_work_is_refused():
    with pytest.raises(ValueError, match="too much work"):
        analyse(normal(5001, 100), 50, relabellings=10**6)


@pytest.mark.parametrize(
    ("columns", "groups"),
    [
        ("id BRCA1_1 BRCA1_2 BRCA2_1 BRCA2_2", ("BRCA1_1 BRCA1_2", "BRCA2_1 BRCA2_2")),
        ("wt1 ko1 wt10 ko2 length", ("wt1 wt10", "ko1 ko2")),
        ("ctrl ctrl.1 drug_A drug_B", ("ctrl ctrl.1", "drug_A drug_B")),
        ("s1 s2 s3 s4", None),
        ("a1 a2 b1 b2 c1 c2", None),
    ],
)
def test_guess_groups(columns, groups):
    expected = groups and tuple(tuple(group.split()) for group in groups)
    assert guess_groups(pd.DataFrame(columns=columns.split())) == expected


def test_the_example():
    frame = EXAMPLES["golub"].read().frame
    design = Design(first=frame.columns[1:28], second=frame.columns[28:], id_column="gene")
    assert frame.shape == (3051, 39)
    assert guess_groups(frame) == (design.first, design.second)
    assert Design.model_validate_json(design.model_dump_json()) == design
    # Welch's t from mt.teststat in R's multtest, which takes AML less ALL.
    found = permutation_test(frame.head(3), design).frame
    np.testing.assert_allclose(-found["t"], [1.759195, 0.9098576, -0.09802592], rtol=1e-5)

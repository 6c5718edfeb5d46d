import numpy as np
import pytest

from evalues_core.tables import Choices, interpret
from tests.tables.making import GENES, P, question, table


def test_repeated_ids_raise_the_question_of_what_a_row_is():
    found = table(comparison=np.repeat(np.arange(10), 3), day=[1, 2, 3] * 10, p=P)
    asked = question(found)
    assert (asked.option, asked.candidates) == ("rows", ("separate", "looks"))
    assert interpret(found, Choices(rows="separate")).hypotheses == 30
    assert "no bound" in str(question(found, rows="looks"))
    assert question(found, rows="copies").option == "rows"


def test_copies_are_counted_once():
    found = table(gene=GENES * 2, p=[*P, *P])
    assert question(found).candidates[0] == "copies"
    assert interpret(found, Choices(rows="copies")).values.tolist() == P.tolist()


def test_repeats_are_seen_in_a_long_table():
    ids, p = np.arange(50_000).astype(str), np.random.default_rng(1).random(100_000)
    assert question(table(gene=np.tile(ids, 2), p=p)).option == "rows"


@pytest.mark.parametrize(
    "columns",
    [
        {"gene": ["a", "b"] * 15, "transcript_id": GENES},
        {"pathway": ["a", "b"] * 15, "molecule": GENES},
        {"chr": ["chr1", "chr2"] * 15, "pos": range(30)},
        {"ID": ["."] * 30},
        {"biotype": ["a", "b"] * 15},
    ],
)
def test_rows_that_another_column_tells_apart_need_no_question(columns):
    assert interpret(table(**columns, p=P)).hypotheses == 30


def test_a_serial_number_does_not_tell_rows_apart():
    assert question(table(gene=["a", "b"] * 15, id=range(30), p=P)).option == "rows"
    assert question(table(id=range(30), gene=["a", "b"] * 15, day=range(30), p=P)).option == "rows"


def square(mirrored):
    p = np.zeros((7, 7))
    p[np.triu_indices(7, 1)] = P[:21]
    p.T[np.triu_indices(7, 1)] = mirrored
    first, second = np.indices(p.shape).reshape(2, -1)
    return first, second, p.ravel()


@pytest.mark.parametrize("name", [lambda i: i, np.array(GENES).take])
def test_mirrored_pairs_and_self_pairs_are_left_out(name):
    first, second, p = square(P[:21] * (1 + 1e-12))
    for kept in (first >= 0, first <= second, first < second):
        found = interpret(table(var1=name(first[kept]), var2=name(second[kept]), p=p[kept]))
        assert (found.values.tolist(), found.missing) == (P[:21].tolist(), 0)


def test_counts_are_not_pairs():
    first, second, p = square(P[:21])
    assert interpret(table(n1=first, n2=second, p=p)).hypotheses == 49


def test_pairs_with_a_direction_are_asked_about():
    first, second, p = square(P[9:])
    found = table(source=np.take(GENES, first), target=np.take(GENES, second), p=p)
    assert question(found).option == "rows"
    assert interpret(found, Choices(rows="separate")).hypotheses == 42


@pytest.mark.parametrize("term", ["(Intercept)", "Intercept", "const", "_cons", "(Constant)"])
def test_intercepts_are_left_out(term):
    found = interpret(table(gene=GENES * 2, term=[term] * 30 + ["x"] * 30, p=[*P**9, *P]))
    assert (found.values.tolist(), found.missing) == (P.tolist(), 0)
    assert interpret(table(gene=GENES, term=term, p=P)).hypotheses == 30


@pytest.mark.parametrize("nothing", [0, np.nan])
def test_a_zero_beside_no_effect_may_be_a_placeholder(nothing):
    found = table(logFC=[*np.linspace(-1, 1, 30), nothing], p=[*P, 0])
    assert question(found).option == "placeholders"
    dropped = interpret(found, Choices(placeholders="drop"))
    assert (dropped.hypotheses, dropped.missing) == (30, 1)
    assert interpret(found, Choices(placeholders="keep")).hypotheses == 31


@pytest.mark.parametrize(
    "columns",
    [{"gene": GENES, "p_val": P, "pct.1": 0.5}, {"names": GENES, "scores": 2, "pvals": P}],
)
def test_markers_of_clusters_from_the_same_data_get_no_bound(columns):
    found = table(**columns)
    assert question(found, complete=True).option == "clusters"
    assert "count splitting" in str(question(found, clusters="same-data"))
    assert interpret(found, Choices(clusters="independent")).hypotheses == 30


@pytest.mark.parametrize("date", ["1-Mar", "02-Sep", "Sep-02", "2021-09-02T00:00:00", "44441"])
def test_gene_names_that_became_dates_are_pointed_out(date):
    assert date in interpret(table(gene=[date, *GENES[1:]], p=P)).warnings[0]
    assert interpret(table(gene=["MARCH1", "SEPT2", *GENES[2:]], p=P)).warnings == ()


@pytest.mark.parametrize(
    "columns",
    [
        {"look": range(30)},
        {"test": np.repeat(GENES[:6], 5), "n": range(30)},
        {"metric": ["a", "b"] * 15, "interval": [f"({p:.3f}, 1)" for p in P]},
    ],
)
def test_looks_are_noticed_without_a_column_named_like_ids(columns):
    assert question(table(**columns, p=P)).option == "rows"

import gzip

import pytest

from evalues_core.examples import EXAMPLES
from evalues_core.tables import (
    Choices,
    interpret,
    match_ids,
    match_sets,
    parse_ids,
    read_gmt,
    read_table,
)

TABLE = read_table(b"id,symbol,p\nE1,A,0.1\nE2,B,NA\nE3,C,0.2\nE4,A,0.3\nE5,,0.4\n")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_gmt_as_tools_and_spreadsheets_save_it(pack):
    content = '\ufeff# mine\r\none\t\tA\tB\tA\t\t\r\n\r\n"t, wo"\turl\t C \r\none\t\tA\tB'
    assert read_gmt(pack(content.encode())) == {"one": ["A", "B"], "t, wo": ["C"]}


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no gene sets"), (b"a\t\tA\nb,,B\n", "Line 2"), (b"a\t\tA\na\t\tB\n", "repeats")],
)
def test_bad_gmt_is_refused(content, message):
    with pytest.raises(ValueError, match=message):
        read_gmt(content)


def test_an_id_brings_all_its_rows_once():
    results = interpret(TABLE, Choices(id_column="symbol", total=4))
    matches = match_sets(results, {"x": ["C", "A", "A"], "y": ["B", ""], "z": []})
    assert [rows.tolist() for rows in matches.positions.values()] == [[0, 1, 2], [], []]
    assert (matches.unmatched, matches.advice) == (["B", ""], None)


def test_the_column_that_would_match_is_named():
    rows, matches = match_ids(interpret(TABLE, Choices(total=4)), ["A", "C"])
    assert (len(rows), matches.better_column) == (0, "symbol")
    assert "'symbol' matches 2" in matches.advice
    assert match_ids(interpret(TABLE, Choices(total=4)), ["a"])[1].better_column is None


@pytest.mark.parametrize("pasted", ["A B  C", "A, B;C,", '"A"\r\n"B"\n\nC\nA', "A\tB\tC"])
def test_pasted_ids(pasted):
    assert parse_ids(pasted) == ["A", "B", "C"]


def test_pasted_ids_may_hold_spaces():
    assert parse_ids("axon guidance\nproteolysis") == ["axon guidance", "proteolysis"]


def test_the_simulated_sets_are_its_pathways():
    example = EXAMPLES["simulated"]
    results = interpret(example.read())
    rows = match_sets(results, read_gmt(example.gmt())).positions["Hypoxia"]
    assert rows.tolist() == results.ids.index[results.column("pathway") == "Hypoxia"].tolist()

import pickle

import pytest

from evalues_core.tables import Choices, Misplaced, interpret, read_gmt, read_table, suggest
from tests.tables.making import zipped

COUNTS = "Geneid\tLength\ta_1\ta_2\tb_1\tb_2\ng1\t900\t4\t6\t5\t7\ng2\t800\t40\t62\t51\t73\n"
SERIES = """!Series_title\t"made up"

!Sample_title\t"a"\t"b"
!Sample_characteristics_ch1\t"tissue: liver"\t"tissue: lung"
!Sample_characteristics_ch1\t"young"\t"old"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
"g0"\t7.8\t9.2
"g1"\t6.1\t5.5
!series_matrix_table_end
"""
SHEET = "sample\tgroup\tage\na1\tdrug\t50\na2\tdrug\t61\nb1\tplacebo\t47\nb2\tplacebo\t70\n"
RESULTS = "gene\tlogFC\tPValue\ng1\t1.5\t0.01\ng2\t-0.2\t0.8\n"
SAVED = zipped(**{"analysis.json": "{}", "data": RESULTS})
GMT = {
    "ragged": "one\tfirst\tA\tB\tC\ntwo\tsecond\tD\tE\n",
    "even": "one\tfirst\tA\tT\tC\ntwo\tsecond\tD\tE\tF\n",
    "numbers": "one\tna\t7157\t672\ntwo\tna\t1956\t4609\n",
    "one line": "one\thttp://example.org\tA\tB\n",
}


def holds(read, content):
    with pytest.raises(Misplaced) as raised:
        read(content if isinstance(content, bytes) else content.encode())
    return pickle.loads(pickle.dumps(raised.value)).holds


@pytest.mark.parametrize("name", GMT)
def test_gene_sets_are_not_a_table(name):
    assert holds(read_table, GMT[name]) == "gene sets"
    assert "one" in read_gmt(GMT[name].encode()) == read_gmt(zipped(sets=GMT[name]))


@pytest.mark.parametrize("read", [read_table, read_gmt])
def test_a_saved_analysis_is_named(read):
    assert holds(read, SAVED) == "saved analysis"


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize(
    ("content", "what"), [(RESULTS, "results"), (COUNTS, "samples"), (SHEET, "sample sheet")]
)
def test_a_table_is_not_gene_sets(content, what, separator):
    assert holds(read_gmt, content.replace("\t", separator)) == what


@pytest.mark.parametrize(
    ("content", "what"), [(COUNTS, "samples"), (SERIES, "samples"), (SHEET, "sample sheet")]
)
def test_samples_are_read_but_are_not_results(content, what):
    assert holds(lambda data: interpret(read_table(data)), content) == what
    assert suggest(read_table(content.encode())).column is None


def test_a_column_of_a_matrix_can_still_be_chosen():
    choices = Choices(column="a_1", kind="z", complete=True)
    assert interpret(read_table(COUNTS.encode()), choices).hypotheses == 2


def test_a_series_matrix_keeps_what_it_says_about_its_samples():
    table = read_table(SERIES.encode())
    assert table.frame.shape == (2, 3)
    facts = {"title": "b", "tissue": "lung", "characteristics": "old"}
    assert table.sample_facts.loc["GSM2"].to_dict() == facts


@pytest.mark.parametrize("corner", ["", ","])
def test_a_sample_sheet_with_row_names_keeps_its_header(corner):
    table = read_table(f"{corner}group,batch\na,x,u\nb,x,v\nc,y,u\n".encode())
    assert list(table.frame) == ["Column 1", "group", "batch"]


@pytest.mark.parametrize("samples", ["A B C D E T", "P1 P2 P3 P4 P5 P6", "a adjacent b c d e"])
def test_samples_may_be_named_like_results(samples):
    content = f"gene {samples}\ng1 5 6 7 8 9 5\ng2 50 60 70 80 90 50\n"
    assert holds(lambda data: interpret(read_table(data)), content) == "samples"

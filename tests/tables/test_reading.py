import gzip
import hashlib
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from evalues_core.tables import Choices, Question, interpret, read_table
from evalues_core.tables.reading import text
from tests.tables.making import workbook, zipped

IDS, P = ["TP53", "NA", "Myc"], [0.05, 1e-300, 0.75]
PLAIN = "gene,lfc,pvalue\nTP53,1.5,0.05\nNA,-2,1e-300\nMyc,0.25,0.75\n"
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
SAVED = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "one space": PLAIN.replace(",", " "),
    "aligned": "  " + PLAIN.replace(",", "   ").replace("\n", " \r\n  "),
    "padded": PLAIN.replace(",", " , "),
    "decimal commas": GERMAN,
    "decimal commas, tabs": GERMAN.replace(";", "\t"),
    "decimal commas, spaces": GERMAN.replace(";", " "),
    "decimal commas, quoted": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "windows": PLAIN.replace("\n", "\r\n"),
    "old mac": PLAIN.replace("\n", "\r"),
    "no last line end": PLAIN.strip(),
    "title": "Table 1: genes, by p-value\n\n" + PLAIN,
    "padded title": "Table S2,,\nDate,2020,\n,,\n" + PLAIN,
    "title as wide as the table": "Table 1 results\n" + PLAIN.replace(",", " "),
    "comments": "# a,b,c\n" * 300 + PLAIN.replace("Myc", "# halfway\nMyc") + "# end,,\n",
    "header behind a hash": "##made today\n#" + PLAIN,
    "separator hint": "sep=;\n" + GERMAN,
    "blank first name": PLAIN.removeprefix("gene"),
    "short header": PLAIN.removeprefix("gene,"),
    "empty rows": PLAIN.replace("\n", "\n\n,,\n"),
    "trailing separators": PLAIN.replace("\n", ",,\n"),
    "trailing separator below the header": PLAIN.replace("\n", ",\n").replace("e,\n", "e\n"),
    "unnamed last column": PLAIN.replace("\n", ",0.5\n").replace("e,0.5", "e"),
    "line break in a name": PLAIN.replace("pvalue", '"p\nvalue"'),
    "joined exports": PLAIN.replace("Myc", "gene,lfc,pvalue\nMyc"),
    "joined with short headers": PLAIN.replace("Myc", "lfc,pvalue\nMyc").removeprefix("gene,"),
    "column types": PLAIN.replace("TP53", "#!{Type}T,N,N\nTP53"),
    "units": PLAIN.replace("TP53", ",,two-sided\nTP53"),
    "odd spaces": PLAIN.replace("0.05", "\xa00.05\u200b").replace("1e-300", "1\u2009×\u200910⁻³⁰⁰"),
    "code fence": f"```\n{PLAIN}```\n",
    "footnote": PLAIN + "\nNote: all tests are two-sided\n",
    "typeset": PLAIN.replace("1e-300", "1 × 10^−300"),
}


def whole(table):
    return interpret(table, Choices(complete=True))


def read(content, **options):
    return read_table(content.encode(), **options)


@pytest.mark.parametrize("form", SAVED)
def test_every_way_of_saving_gives_the_same_hypotheses(form):
    results = whole(read(SAVED[form]))
    assert (results.ids.tolist(), results.values.tolist(), results.missing) == (IDS, P, 0)
    assert results.column(results.effect_column).tolist() == [1.5, -2, 0.25]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped(a=data)])
def test_encodings_and_gzip(encoding, pack):
    data = pack(PLAIN.replace("Myc", "Mycé").encode(encoding))
    table = read_table(data)
    assert table.frame["gene"][2] == "Mycé"
    assert table.frame["pvalue"].tolist() == P
    assert table.digest == hashlib.sha256(data).hexdigest()


@pytest.mark.parametrize(
    "content",
    ["0.05\n0.5\n1", "0,05\n0,5\n1", "p\n0,05\n0,5\n1,000", "0.05, 0.5, 1", "[0.05,0.5,1]",
     "0,05 0,5 1", "p-values, study 1\n0,05\n0,5\n1,0", "# mine\n0.05\n\n.5\n1\n",
     "a 0.05\nb 0.5\nc 1", "p\n0,05\n5.0E-01\n1", "p value\n0.05\n0.5\n1"],
)  # fmt: skip
def test_bare_lists_keep_their_first_value(content):
    assert whole(read(content)).values.tolist() == [0.05, 0.5, 1]


def test_two_columns_of_whole_numbers_are_not_decimal_commas():
    assert read("id,e\n1,5\n2,70\n").frame["e"].tolist() == [5, 70]


@pytest.mark.parametrize("cells", [["1,234", "12"], ["1,234", "0.5"], ["1.234", "0,5"]])
def test_a_mark_that_may_group_thousands_is_not_guessed(cells):
    with pytest.raises(Question, match=rf"row 2 \('a'\).*'{cells[0]}'"):
        interpret(read("gene;e\na;{}\nb;{}\n".format(*cells)), Choices(kind="e"))


def test_floats_are_exactly_what_was_typed():
    values = 10 ** np.random.default_rng(1).uniform(-320, 0, 3000)
    lines = "\n".join(map(repr, values.tolist()))
    for content in (lines, lines.replace(".", ","), lines + "\n\n"):
        assert np.array_equal(read(content).frame.iloc[:, 0], values)


def test_ids_stay_as_typed():
    frame = read("code,gene,long,n,p\n007,1.10,9007199254740993,3,0.1\n12,1e5,1,4,0.2\n").frame
    assert frame.iloc[0].tolist() == ["007", "1.10", "9007199254740993", 3, 0.1]


def test_names_are_unique_text():
    assert list(read("p,,p,p (2)\n1,2,3,4\n").frame) == ["p", "Column 2", "p (2)", "p (2) (2)"]


@pytest.mark.parametrize("header", ["gene,1,2,3", ",1,2,3", "1a,2a,3a"])
def test_a_matrix_keeps_its_header(header):
    table = read(f"{header}\nx,0.5,1,2\ny,3,4,5.5\n")
    assert table.frame[table.numeric_columns].to_numpy().tolist() == [[0.5, 1, 2], [3, 4, 5.5]]


def test_small_blocks_give_the_same_table(monkeypatch):
    rows = [f'{i % 22},"g, {i}\né",{i / 512},{i}' for i in range(300)]
    rows[200:200] = ["", "# note", 'X,"late",< 1e-5,007']
    content = "\n".join(["chr,gene,p,n", *rows])
    once = read(content)
    monkeypatch.setattr(text, "BLOCK", 97)
    pieces = read(content)
    columns = ["chr", "gene", "n"]
    pd.testing.assert_frame_equal(pieces.frame[columns], once.frame[columns])
    assert np.array_equal(whole(pieces).values, whole(once).values)
    assert pieces.row_name(200) == once.row_name(200) == "row 204"


def test_a_late_byte_in_another_encoding_spoils_only_its_own_cell():
    table = read_table(b"gene,p\n" + b"a,0.5\n" * 5000 + b"caf\xe9,0.25\n")
    assert table.frame.iloc[-1].tolist() == ["caf\ufffd", 0.25]


def test_skipping_columns_keeps_the_interpretation():
    content = "CHR SNP TEST BETA SE P\n1 a ADD 1.5 0.1 0.01\n1 a AGE 2.5 0.1 0.5\n"
    lean = read(content, only_for=Choices())
    assert list(lean.frame) == ["SNP", "TEST", "BETA", "P"]
    assert whole(lean).values.tolist() == whole(read(content)).values.tolist() == [0.01]
    assert read(content, only_for=Choices(column="typo")).frame.shape == (2, 6)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no table"),
        (b"gene,p\n", "no rows"),
        (b"gene,x,p\na,1,0.1\nb,2,0.2\nc,0.3\n", "Row 4 has 2 cells"),
        (b"gene,x,p\na,1,0.1\nb,c,2,0.2\nd,3,0.3\n", "Row 3 has 4 cells"),
        (b"gene,x,p\na,1,0.1\nb,2,0.2\nENSG0", "Row 4 has 1 cell"),
        (b'p,gene\n0.1,a\n0.2,"b\n0.3,c\n0.4,d\n', "quotation mark in or after row 3"),
        (b'p,gene\n0.1,a\n0.2,"b\n0.3,c\n0.4,d"\n', "quotation mark in or after row 3"),
        (gzip.compress(PLAIN.encode() * 50)[:-12], "cut off"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
        (b"PK\x03\x04 and no more", "not a workbook"),
        (b"PAR1\x15 and no more", "Parquet"),
    ],
)
def test_damage_is_named(content, message):
    with pytest.raises(ValueError, match=message):
        read_table(content)


def test_parquet_keeps_its_index_and_single_precision_values():
    frame = pd.DataFrame({"p": np.float32([0.05, 0.5]), "l": [[1], [2]]}, index=["007", "b"])
    results = whole(read_table(frame.to_parquet()))
    assert (results.ids.tolist(), results.values.tolist()) == (["007", "b"], [0.05, 0.5])
    assert "lists" in results.notes[0]


def test_a_workbook_passes_over_its_legend_and_titles():
    data = workbook(
        Legend=[["Column", "Meaning"], ["pvalue", "Wald test"], ["n", 12]],
        Empty=[],
        Up=[[], [None, "Table 1"], [None, "gene", "pvalue"], [None, "007", 0.05], [], [None, 9, 1]],
        Down=[["gene", "pvalue"], ["c", "< 1e-30"]],
    )
    table = read_table(data)
    assert (table.sheet, len(table.sheets), table.row_name(1)) == ("Up", 4, "row 6")
    assert table.frame.to_numpy().tolist() == [["007", 0.05], ["9", 1.0]]
    assert whole(read_table(data, sheet="Down")).values.tolist() == [1e-30]
    with pytest.raises(Question, match="'Up', 'Down'"):
        read_table(data, sheet="Sideways")
    with pytest.raises(Question, match="not the one that was read"):
        interpret(table, Choices(sheet="Down"))


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded():
    rows = [["p"], [0.5], *[[]] * 5000, {"XFD": 1}]
    with pytest.raises(ValueError, match="row 5,003 and column 16,384"):
        read_table(workbook(Stray=rows))


def test_opendocument():
    cell = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = "".join(f"<table:table-row>{cell.format(p)}</table:table-row>" for p in P)
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="one">{rows}</table:table>')
    assert whole(read_table(saved.getvalue())).values.tolist() == P


def test_a_hidden_sheet_is_read_only_when_it_is_named():
    data = workbook(["Old"], Old=[["gene", "p"], ["a", 0.1]], New=[["gene", "Fisher"], ["b", 0.2]])
    assert read_table(data).sheet == "New"
    assert read_table(data, sheet="Old").frame["p"][0] == 0.1


def test_the_files_of_a_zip_are_its_sheets():
    files = {"README": "Results", "__MACOSX/._a.csv": "\0", "a.csv": PLAIN, "b.csv": "p\n0.5\n"}
    table = read_table(zipped(**files))
    assert (table.sheet, table.sheets) == ("a.csv", ("README", "a.csv", "b.csv"))
    assert read_table(zipped(**files), sheet="b.csv").frame["p"].tolist() == [0.5]
    assert read_table(zipped(a=gzip.compress(PLAIN.encode()))).frame["pvalue"].tolist() == P
    assert read_table(zipped(a=workbook(One=[["p"], [0.5]]))).sheet == "One"


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (",A,,B,\ngene,lfc,p,lfc,p", ["gene", "A: lfc", "A: p", "B: lfc", "B: p"]),
        ("gene,lfc,,p,\n,A,B,A,B", ["gene", "lfc: A", "lfc: B", "p: A", "p: B"]),
        (",,Table S2,,\ngene,a,b,c,p", ["gene", "a", "b", "c", "p"]),
        ("Table S2,,,,\ngene,a,p,a,p", ["gene", "a", "p", "a (2)", "p (2)"]),
    ],
)
def test_two_header_rows_are_joined_when_one_is_not_enough(header, expected):
    assert list(read(f"{header}\nx,1,0.1,2,0.2\ny,3,0.3,4,0.4\n").frame) == expected

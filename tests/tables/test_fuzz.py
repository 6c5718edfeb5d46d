"""Generated files end in the right values, or in one of our own messages."""

import gzip
import io
import os
import traceback
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evalues_core.tables import KINDS, Choices, interpret, read_gmt, read_table, suggest
from tests.tables.making import zipped

pytestmark = pytest.mark.filterwarnings("error")
fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 150)),
    derandomize=True,
    deadline=None,
    database=None,
)
PIECES = [
    *",,;;\t\t  |\n\n\n\r\"'#<>-.\0\x1f\xa0é−",
    *["\r\n", "p", "pvalue", "padj", "e", "z", "gene", "TEST", "ADD", "logFC", "NA", "inf"],
    *["ns", "*", "p < ", "log(p)", "(Intercept)", "pct.1", "OR", "sample", "#!", "!Sample_a"],
    *["0", "1", "0.5", "0,5", "1e-9", "007", "1e999", "1,234", "9" * 25],
]


@contextmanager
def only_clear_errors():
    try:
        yield
    except ValueError as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        assert "evalues_core" in place.filename and place.line.startswith("raise")
        assert str(error).endswith((".", "?")) and "\n" not in str(error)


def check(data, kind=None):
    with only_clear_errors():
        assert all(len(set(ids)) == len(ids) for ids in read_gmt(data).values())
    with only_clear_errors():
        table = read_table(data)
        assert table.frame.columns.is_unique and len(table.frame)
        results = interpret(table, suggest(table, Choices(kind=kind, df=3, complete=True)))
        assert results.values.min() >= 0 and (results.scale == "e" or results.values.max() <= 1)
        assert results.repeated_ids < len(results.ids) == len(results.values)


@fuzz
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from([None, *KINDS]))
def test_jumbled_text(pieces, kind):
    check("".join(pieces).encode(), kind)


@fuzz
@given(st.binary(max_size=200))
def test_any_bytes(data):
    check(data)


def saved_files():
    frame = pd.DataFrame({"gene": list("abcd"), "logFC": [1, -2, 3, 4], "p": [0.1, 0.2, 0.03, 1]})
    book, text = io.BytesIO(), frame.to_csv(sep="\t", index=False)
    frame.to_excel(book)
    plain = [text.encode(), text.encode("utf-16"), frame.to_string().encode()]
    return [
        *plain,
        gzip.compress(plain[0], mtime=0),
        frame.to_parquet(),
        book.getvalue(),
        zipped(table=text),
    ]


@pytest.mark.parametrize(
    "data", saved_files(), ids=["tsv", "utf16", "aligned", "gz", "parquet", "xlsx", "zip"]
)
def test_damaged_files(data):
    rng = np.random.default_rng(1)
    for _ in range(fuzz.max_examples // 3):
        at, cut, added = rng.integers(len(data)), *rng.integers(3, size=2)
        check(data[:at] + rng.bytes(added) + data[at + cut :])


@fuzz
@given(
    st.lists(st.tuples(st.text("aB7 ,;\"'é|", max_size=6), st.floats(0, 1)), min_size=1),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.booleans(),
)
def test_what_pandas_writes_is_read_back(rows, separator, decimal, index):
    rows = [*rows, ("last", 0.5)]
    frame = pd.DataFrame([(f"g{name}g", p) for name, p in rows], columns=["gene", "pvalue"])
    data = frame.to_csv(sep=separator, decimal=decimal, index=index).encode()
    results = interpret(read_table(data), Choices(total=len(rows), rows="separate"))
    assert results.column("pvalue").tolist() == frame["pvalue"].tolist()
    if frame["pvalue"].all():  # A zero is read as more, and may raise the others.
        assert results.values.tolist() == frame["pvalue"].tolist()
    assert results.ids.tolist() == frame["gene"].tolist()

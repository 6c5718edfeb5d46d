import csv

import pandas as pd

from evalues_core.tables import read_table, to_csv


def test_no_cell_or_header_is_a_formula():
    risky = ["=1+1", "+A1", "-2+3", "@SUM(1)", "\t=1", " =1"]
    frame = pd.DataFrame({"=h": risky, "c": pd.Categorical(risky), "m": [*risky[:5], -1.5]})
    header, *rows = csv.reader(to_csv(frame).decode("utf-8-sig").splitlines())
    assert header == ["'=h", "c", "m"]
    assert [row[:2] for row in rows] == [[f"'{cell}"] * 2 for cell in risky]
    assert (rows[0][2], rows[-1][2]) == ("'=1+1", "-1.5")
    assert frame["=h"].tolist() == risky


def test_numbers_and_plain_text_come_back_unchanged():
    frame = pd.DataFrame({"gene": ["é;=1", None], "x": [-0.1 - 0.2, 1e-300], "n": [-1, 2]})
    pd.testing.assert_frame_equal(read_table(to_csv(frame)).frame, frame)

import gzip
import threading

import numpy as np
import pandas as pd
import psutil
import pytest

from evalues_core.support.progress import watching
from evalues_core.tables import Question, read_gmt, read_table
from evalues_core.tables.reading import parquet, text
from evalues_core.tables.reading import workbook as workbooks
from tests.tables.making import workbook, zipped

FRAME = pd.DataFrame({"gene": [f"g{i}" for i in range(20_000)], "p": np.linspace(0, 1, 20_000)})
CSV = FRAME.to_csv(index=False).encode()
BOOK = workbook(Results=[["gene", "p"], *FRAME[:50].to_numpy().tolist()])
JOBS = {
    "text": lambda: read_table(CSV),
    "gzip": lambda: read_table(gzip.compress(CSV)),
    "zip": lambda: read_table(zipped(a=CSV)),
    "parquet": lambda: read_table(FRAME.to_parquet()),
    "gmt": lambda: read_gmt("".join(f"s{i}\t\tA\tB\n" for i in range(1000)).encode()),
    "workbook": lambda: read_table(BOOK),
}


class Stop(BaseException):
    pass


@pytest.fixture(autouse=True)
def everything_is_large(monkeypatch):
    monkeypatch.setattr(text, "BLOCK", 2**14)
    monkeypatch.setattr(parquet, "_BATCH_CELLS", 2**12)
    monkeypatch.setattr(workbooks, "LARGE", 0)


@pytest.mark.parametrize("name", [name for name in JOBS if name != "workbook"])
def test_reading_reports_rising_shares(name):
    shares = []
    with watching(shares.append):
        JOBS[name]()
    assert len(shares) > 5 and shares == sorted(shares) and 0.8 < shares[-1] <= 1


@pytest.mark.parametrize("name", JOBS)
def test_a_stopped_read_leaves_nothing_running(name):
    def stop(share):
        if share > 0.3 or psutil.Process().children() != children:
            raise Stop

    threads, children = threading.enumerate(), psutil.Process().children()
    with pytest.raises(Stop), watching(stop):
        JOBS[name]()
    assert (threading.enumerate(), psutil.Process().children()) == (threads, children)


def test_a_large_workbook_is_read_the_same_in_its_own_process():
    pd.testing.assert_frame_equal(read_table(BOOK).frame, FRAME[:50])
    with pytest.raises(Question, match="'Results'"):
        read_table(BOOK, sheet="Other")

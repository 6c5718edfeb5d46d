import gzip
import subprocess
import sys

import pytest

from evalues_core.tables import read_gmt, read_table
from evalues_core.tables.reading import gmt, source

# The cap is set after the imports and a first read, which reserve address space of their own.
CAPPED = """
import resource, sys, psutil
from evalues_core.tables import read_table
read_table(b"0.5\\n" * 100_000)
cap = psutil.Process().memory_info().vms + 2**30
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
try:
    read_table(sys.argv[1])
except ValueError as error:
    print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")
@pytest.mark.parametrize(
    ("row", "megabytes", "message"),
    [
        (b"0.5\n", 2000, "20,000,000 rows"),
        (b"x" * 4000 + b",0.5\n", 6000, "4 GB"),
        (b"7", 2000, "long"),
    ],
    ids=["rows", "bytes", "one line"],
)
def test_huge_content_is_refused_under_a_memory_cap(tmp_path, row, megabytes, message):
    path = tmp_path / "huge.gz"
    path.write_bytes(gzip.compress(row * (2**20 // len(row))) * megabytes)
    run = subprocess.run([sys.executable, "-c", CAPPED, path], capture_output=True, text=True)
    assert message in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_UPLOAD", "500 MB"),
        ("MAX_UNPACKED", "4 GB"),
        ("MAX_HYPOTHESES", "rows"),
        ("MAX_COLUMNS", "columns"),
        ("MAX_LINE", "long"),
    ],
)
def test_each_limit_is_named(monkeypatch, limit, message):
    monkeypatch.setattr(source, limit, 2)
    with pytest.raises(ValueError, match=message):
        read_table(b"a,1,0.5\n" * 3)


def test_gene_sets_have_a_limit(monkeypatch):
    monkeypatch.setattr(gmt, "MAX_GMT", 10)
    with pytest.raises(ValueError, match="limit"):
        read_gmt(b"set\t\tA\tB\tC\tD\n")

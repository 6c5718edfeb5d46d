"""Reading against `pandas.read_csv`, gene sets, and `evalues bounds` on an association table."""

import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from scipy import special

from evalues_core.inference.evidence import Evidence
from evalues_core.inference.methods import TALK
from evalues_core.tables import interpret, match_sets, read_gmt, read_table

GENES, SETS, VARIANTS = 22_000, 5000, 10_000_000
# The peak of a child of a small process: a fork of this one would inherit its peak.
_MEASURED = (
    "import resource, subprocess, sys;"
    "subprocess.run([sys.executable, *sys.argv[1:]], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _genes(count: int) -> pd.DataFrame:
    rng = np.random.default_rng(1)
    z = rng.standard_normal(count) + 4 * (rng.random(count) < 0.1)
    p = np.where(rng.random(count) < 0.02, np.nan, 2 * special.ndtr(-np.abs(z)))
    mean, error = rng.lognormal(5, 2, count), rng.uniform(0.1, 0.5, count)
    names = [f"ENSG{i:011}" for i in range(count)]
    return pd.DataFrame(
        {"gene": names, "baseMean": mean, "log2FoldChange": z * error, "stat": z, "pvalue": p}
    )


def _formats(folder: Path, count: int) -> Iterator[tuple[str, float, str]]:
    frame = _genes(count)
    dialects: dict[str, dict] = {
        "genes.csv": {},
        "genes.tsv.gz": {"sep": "\t"},
        "decimal-commas.csv": {"sep": ";", "decimal": ","},
        "aligned.txt": {"sep": r"\s+"},
    }
    for name, dialect in dialects.items():
        path = folder / name
        if name == "aligned.txt":
            rows = [frame.columns, *frame.itertuples(index=False)]
            path.write_text("".join("".join(f"{c:>26}" for c in row) + "\n" for row in rows))
        else:
            frame.to_csv(path, index=False, na_rep="NA", **dialect)
        jobs = partial(read_table, path), partial(pd.read_csv, path, **dialect)
        ours, plain = np.min([[timeit.timeit(job, number=1) for job in jobs] for _ in range(7)], 0)
        yield f"{name}, {count:,} rows: time over pandas.read_csv", ours / plain, "at most 1.5"


def _gene_sets() -> Iterator[tuple[str, float, str]]:
    rng, frame = np.random.default_rng(2), _genes(GENES)
    genes = frame["gene"].to_numpy()
    gmt = "".join(
        "\t".join([f"set {i}", "", *rng.choice(genes, size, replace=False)]) + "\n"
        for i, size in enumerate(rng.integers(15, 300, SETS))
    ).encode()
    results = interpret(read_table(frame.to_csv(index=False).encode()))

    def match() -> list[np.ndarray]:
        return list(match_sets(results, read_gmt(gmt)).positions.values())

    def bound(sets: list[np.ndarray]) -> list[int]:
        evidence = Evidence(p=results.values)
        return [evidence.test(method).bound(rows) for method in TALK for rows in sets]

    bound(match()[:20])  # Compiles the kernels.
    size = f"{SETS:,} sets on {GENES:,} genes"
    yield f"{size}: seconds to read and match", timeit.timeit(match, number=1), "part of the next"
    seconds = timeit.timeit(lambda: bound(match()), number=1)
    yield f"{size}: seconds with five methods", seconds, "at most 3"


def write_associations(path: Path, count: int, step: int = 500_000) -> None:
    """A table in the style of PLINK 2, with a signal in one variant of a thousand."""
    rng = np.random.default_rng(3)
    with path.open("wb") as file:
        file.write(b"#CHROM\tPOS\tID\tREF\tALT\tTEST\tOBS_CT\tBETA\tSE\tT_STAT\tP\n")
        for start in range(0, count, step):
            place = np.arange(start, start + step)
            z = rng.standard_normal(step) + 6 * (rng.random(step) < 0.001)
            error = rng.uniform(0.01, 0.1, step)
            columns = [
                1 + place * 22 // count,
                place * 23,
                pc.binary_join_element_wise("rs", pa.array(place * 7).cast(pa.string()), ""),
                *(pa.array(list("ACGT")).take(rng.integers(4, size=step)) for _ in range(2)),
                pa.repeat("ADD", step),
                rng.integers(9000, 10_000, step),
                *(np.round(x, 6) for x in (z * error, error, z)),
                (2 * special.ndtr(-np.abs(z))).astype(np.float32),
            ]
            options = csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")
            csv.write_csv(pa.table(columns, names=list("abcdefghijk")), file, options)


def _child(*arguments: str) -> tuple[float, float]:
    """The seconds and the peak gigabytes that a fresh Python takes."""
    start = time.perf_counter()
    peak = int(subprocess.check_output([sys.executable, "-c", _MEASURED, *arguments]))
    return time.perf_counter() - start, peak * (1 if sys.platform == "darwin" else 1024) / 1e9


def _associations(folder: Path) -> Iterator[tuple[str, float, str]]:
    path = folder / "associations.tsv"
    command = ["-m", "evalues_core", "bounds", str(path), "--json"]
    write_associations(path, 20_000, 20_000)
    _child(*command)  # Compiles the kernels.
    write_associations(path, VARIANTS)
    baseline = ["-c", f"import pandas; pandas.read_csv({str(path)!r}, sep='\\t')"]
    # Whichever runs first is slowed by the file still being written to disk.
    runs = [(_child(*baseline)[0], *_child(*command)) for _ in range(3)]
    plain, ours, _ = np.min(runs, axis=0)
    peak = max(run[2] for run in runs)
    what = f"evalues bounds, {VARIANTS:,} rows"
    yield f"{what}: time over pandas.read_csv", ours / plain, "at most 1.5"
    yield f"{what}: peak GB", peak, "under 2"


def run() -> Iterator[tuple[str, float, str]]:
    with tempfile.TemporaryDirectory() as folder:
        for count in (GENES, 200_000):
            yield from _formats(Path(folder), count)
        yield from _gene_sets()
        yield from _associations(Path(folder))

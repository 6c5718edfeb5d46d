"""Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import parquet

from evalues_core.support.progress import report
from evalues_core.tables import names
from evalues_core.tables.reading.blocks import Block, assemble, column_names
from evalues_core.tables.reading.cells import typed
from evalues_core.tables.reading.layout import Layout
from evalues_core.tables.reading.source import PARSING, check_size
from evalues_core.tables.table import Table

PANDAS_INDEX = "__index_level_0__"
_BATCH_CELLS = 2**21


def read_parquet(stream: IO[bytes]) -> Table:
    """Read the columns of a Parquet file that hold one value a row."""
    try:
        file = parquet.ParquetFile(stream)
        flat = [not pa.types.is_nested(field.type) for field in file.schema_arrow]
        rows = file.metadata.num_rows
        check_size(rows=rows, columns=len(flat), unpacked=8 * rows * len(flat))
        header = [name for name, kept in zip(file.schema_arrow.names, flat, strict=True) if kept]
        index = header.index(PANDAS_INDEX) if PANDAS_INDEX in header else None
        header = ["" if name.startswith("__index_level_") else name for name in header]
        notes = () if all(flat) else ("Left out the columns that hold lists or records.",)
        table = assemble(layout := Layout(header, 0, len(header), notes), _blocks(file))
        return table if index is None else replace(table, index_column=column_names(layout)[index])
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise ValueError("The Parquet file is cut off or damaged. Save it again.") from error


def _blocks(file: parquet.ParquetFile) -> Iterator[Block]:
    row, size = 1, 0
    batch_size = min(2**16, _BATCH_CELLS // max(file.metadata.num_columns, 1))
    for batch in file.iter_batches(batch_size, use_threads=False):
        report(PARSING * (row - 1) / max(file.metadata.num_rows, 1))
        size += batch.nbytes
        check_size(unpacked=size)
        batch.validate(full=True)
        columns = [
            _column(name, column)
            for name, column in zip(batch.schema.names, batch.columns, strict=True)
            if not pa.types.is_nested(column.type)
        ]
        yield Block(columns, np.arange(row, row + len(batch), dtype=np.int32))
        row += len(batch)


def _column(name: str, column: pa.Array) -> pa.Array:
    if names.is_id(name):
        return column.cast(pa.string())
    if column.type in (pa.float64(), pa.int64()):
        return column
    # By way of text, a single-precision 0.05 stays 0.05.
    return typed(column.cast(pa.string()))

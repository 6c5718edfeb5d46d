"""Which columns of a matrix are samples, which is the ID, and the samples' numbers."""

import re
from dataclasses import replace

import numpy as np

from evalues_core.samples.factors import as_text, is_unnamed
from evalues_core.support import progress
from evalues_core.support.phrases import counted, quoted
from evalues_core.support.types import Floats, Mask
from evalues_core.tables import Table, names, parse_column
from evalues_core.tables.table import require_column

# Numbers that describe a feature, as counting and testing programs name them.
_ANNOTATION = re.compile(
    r"(gene|transcript|exon|tx|effective|eff|sequence|feature|chrom)?"
    r"(length|len|width|start|end|stop)(position|pos|bp)?"
    r"|chr(om(osome)?)?(name)?|seqnames?|strand|pos(ition)?|bp|(percent)?gc(content|percent)?"
    r"|(ncbi)?(entrez|tax)(gene)?(id)?|index|basemean|ave(expr|rage)|mean|median|total|sum|sd"
    r"|log2?(fc|foldchange|cpm)|lfcse|stat|p(val(ue)?|adj)|adjpval|fdr|qval(ue)?|score"
    r"|(row)?(mz|rt|retentiontime)|mass|molweight(kda)?|(unique|razorunique)?peptides"
)
_LOOKED_AT = 500
_LARGEST = 1e100  # Squares of anything larger may overflow.


def with_header(table: Table) -> Table:
    """The table with its first row as the header, if numbered samples made that look like data."""
    if table.has_header or len(table.frame) < 2:
        return table
    corner, *cells = as_text(table.frame.iloc[:1]).iloc[0]
    header = [corner or table.frame.columns[0], *cells]
    are_names = all(re.fullmatch(r"\d+|.*[^\W\d_].*", cell) for cell in cells)
    if (corner and not names.is_id(corner)) or not are_names or len(set(header)) < len(header):
        return table
    frame = table.frame.iloc[1:].set_axis(header, axis=1).reset_index(drop=True)
    lines = range(1, len(frame) + 2) if table.lines is None else table.lines
    notes = tuple(note for note in table.notes if "no header" not in note)
    return replace(table, frame=frame, has_header=True, lines=lines[1:], notes=notes)


def sample_columns(table: Table) -> list[str]:
    """The columns that look like samples. A few stray words do not stop one from being so."""
    return [
        name
        for name in table.frame
        if not names.is_id(name)
        and not _ANNOTATION.fullmatch(names.key(name))
        and _is_mostly_numbers(table, name)
        and not _is_row_names(table, name)
    ]


def _is_mostly_numbers(table: Table, name: str) -> bool:
    cells = parse_column(table.frame[name].iloc[:_LOOKED_AT])
    return bool((~np.isnan(cells.values)).sum() >= cells.unread.sum())


def _is_row_names(table: Table, name: str) -> bool:
    """Whether it is a first column of distinct whole numbers or words, with no heading."""
    if name != table.frame.columns[0] or not is_unnamed(name):
        return False
    return table.frame[name].dtype.kind != "f" and table.frame[name].is_unique


def choose_id_column(table: Table, given: str | None, others: list[str]) -> str | None:
    """The first of `others` that is named like IDs, or else that holds text or row names."""
    if given is not None:
        return require_column(table, given, "id_column")
    numeric = table.numeric_columns
    unnamed = (name for name in others if name not in numeric or _is_row_names(table, name))
    return next(filter(names.is_id, others), None) or next(unnamed, None)


def read_samples(table: Table, samples: list[str]) -> tuple[Floats, list[str]]:
    """The numbers by sample and feature, NaN where missing, with notes on them."""
    values, bounded = np.empty((len(samples), len(table.frame))), 0
    for row, name in zip(values, samples, strict=True):
        cells = parse_column(table.frame[name])
        row[:] = cells.values
        _refuse(table, name, cells.unread, "is not a plain number. Correct it, or write NA")
        _refuse(
            table, name, np.abs(row) > _LARGEST, "is too large to test. Correct it, or write NA"
        )
        if np.isnan(row).all():
            raise ValueError(f"Sample {quoted(name)} has no values. Leave it out.")
        bounded += int((cells.below | cells.above).sum())
        progress.report(0.0)
    note = f"Took the limit itself as the value of {counted(bounded, 'cell')} marked < or >."
    return values, [note] if bounded else []


def _refuse(table: Table, sample: str, bad: Mask, problem: str) -> None:
    """Name the first bad cell of a sample, if there is one."""
    if bad.any():
        at, count = int(bad.argmax()), int(bad.sum())
        others = f" (the first of {count:,} such cells)" if count > 1 else ""
        raise ValueError(
            f"In {table.row_name(at)}, sample {quoted(sample)} holds "
            f"{quoted(table.frame[sample].iloc[at])}{others}, which {problem}."
        )

"""Gene sets in the GMT format: a name, a description and IDs on each line, between tabs."""

from evalues_core.support.phrases import quoted
from evalues_core.tables.layout import is_comment
from evalues_core.tables.source import Source, Text, settled, unpacked

MAX_GMT = 200 * 2**20


def read_gmt(source: Source) -> dict[str, list[str]]:
    """Each set's distinct IDs, in the file's order, from a path or bytes, plain or gzipped."""
    sets: dict[str, list[str]] = {}
    shared: dict[str, str] = {}  # one copy of each ID, however many sets hold it
    with unpacked(settled(source)) as stream:
        text, size = Text(stream), 0
        for number, line in enumerate(iter(text.line, ""), start=1):
            if (size := size + len(line) + 20) > MAX_GMT:
                raise ValueError("The gene sets are over the limit of 200 MB. Split the file.")
            if not line.strip() or is_comment(line):
                continue
            name, *cells = map(str.strip, line.replace('"', "").split("\t"))
            if not name or len(cells) < 2:
                raise ValueError(
                    f"Line {number} of the gene sets, {quoted(line.strip())}, is not GMT. "
                    "Write a name, a description and the IDs, separated by tabs."
                )
            ids = [shared.setdefault(cell, cell) for cell in dict.fromkeys(cells[1:]) if cell]
            if sets.setdefault(name, ids) != ids:
                raise ValueError(f"Line {number} repeats the set name {quoted(name)}. Rename it.")
    if not sets:
        raise ValueError("The file holds no gene sets. Give a GMT file with one set a line.")
    return sets

"""What a GEO series matrix says about its samples, in the rows above the table."""

import pandas as pd

from evalues_core.tables.reading.blocks import column_names
from evalues_core.tables.reading.layout import Layout, Rows


def sample_facts(above: Rows, columns: list[str]) -> pd.DataFrame | None:
    """A row for each sample column. Cells like 'tissue: liver' make a column named 'tissue'."""
    titles, facts = [], []
    for row in above:
        if len(row) == len(columns) > 1 and row[0].startswith("!Sample_"):
            title, cells = row[0].removeprefix("!Sample_").removesuffix("_ch1"), row[1:]
            keys = {cell.partition(": ")[0] for cell in cells if cell}
            if title == "characteristics" and len(keys) == 1 and ": " in max(cells):
                title, cells = keys.pop(), [cell.partition(": ")[2] for cell in cells]
            titles.append(title)
            facts.append(cells)
    if not facts:
        return None
    unique = column_names(Layout(titles, 0, len(titles)))
    return pd.DataFrame(dict(zip(unique, facts, strict=True)), index=columns[1:])

"""What a table's rows are called, where its IDs show it."""

import re

from evalues_core.tables import names
from evalues_core.tables.hypotheses import TableHypotheses

# By the ID column's name, or by how the IDs begin.
_NOUNS = {
    "gene set": (r"geneset|pathway", r"HALLMARK_|KEGG_|REACTOME_"),
    "variant": (r"snp|rsid|variant|markername", r"rs\d+$|(chr)?[\dXY]+:\d+[:_][ACGT]"),
    "transcript": (r"transcript|isoform", r"ENS[A-Z]*T\d{6}"),
    "probe": (r"probe", r"\d+_([a-z]_)?at$|ILMN_\d|cg\d{8}"),
    "protein": (r"protein|uniprot", r"ENS[A-Z]*P\d{6}"),
    "gene": (r"gene(?!r|t)|symbol|entrez", r"ENS[A-Z]*G\d{6}|FBgn\d|WBGene\d|AT\dG\d{5}"),
}


def noun(rows: TableHypotheses) -> str:
    """If many IDs repeat, a row is a test of a gene and not a gene."""
    if rows.id_column is None or 10 * rows.repeated_ids > len(rows.values):
        return "hypothesis"
    ids = rows.ids.iloc[:: 1 + len(rows.values) // 200]
    by_ids = (noun for noun, (_, start) in _NOUNS.items() if ids.str.match(start).mean() > 0.7)
    key = names.key(rows.id_column)
    by_name = (noun for noun, (name, _) in _NOUNS.items() if re.search(name, key))
    return next(by_ids, None) or next(by_name, "hypothesis")

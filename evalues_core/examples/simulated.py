"""A made-up DESeq2 table and gene sets for it. RandomState's stream never changes."""

import numpy as np
import pandas as pd

GENES = 4000
# Each pathway's size, and the share of its genes that truly change. The rest are in "Other".
_PATHWAYS = {
    "Inflammation": (200, 0.7),
    "Cell cycle": (150, 0.5),
    "Hypoxia": (120, 0.3),
    "Lipid metabolism": (180, 0.1),
    "Ribosome": (100, 0.0),
}
_BACKGROUND = 0.03


def results() -> pd.DataFrame:
    """DESeq2's columns, a pathway for each gene, and whether it truly changes."""
    from scipy import special, stats  # slow to import, and listing the examples does not need it

    random = np.random.RandomState(2019)
    sizes, shares = zip(*_PATHWAYS.values(), strict=True)
    counts = [*sizes, GENES - sum(sizes)]
    order = random.permutation(GENES)
    pathway = np.repeat([*_PATHWAYS, "Other"], counts)[order]
    changed = random.uniform(size=GENES) < np.repeat([*shares, _BACKGROUND], counts)[order]
    mean = random.lognormal(5, 1.6, GENES)
    error = np.sqrt(0.04 + 3 / mean)
    effect = changed * random.choice([-1, 1], GENES) * random.gamma(6, 0.22, GENES)
    z = effect / error + random.standard_normal(GENES)
    p = 2 * special.ndtr(-np.abs(z))
    frame = pd.DataFrame(
        {
            "gene": [f"SIM{i + 1:04}" for i in range(GENES)],
            "baseMean": mean,
            "log2FoldChange": z * error,
            "lfcSE": error,
            "stat": z,
            "pvalue": p,
            "padj": np.nan,
            "pathway": pathway,
            "truly_changed": np.where(changed, "yes", "no"),
        }
    )
    # DESeq2 gives no p-value to a gene with too few reads.
    tested = mean >= 3
    frame.loc[~tested, "pvalue"] = np.nan
    frame.loc[tested, "padj"] = stats.false_discovery_control(p[tested])
    return frame


def table_bytes() -> bytes:
    """The table as a CSV file. Six digits hide rounding differences between machines."""
    text = results().to_csv(index=False, float_format="%.6g", na_rep="NA", lineterminator="\n")
    return text.encode()


def gmt_bytes() -> bytes:
    """A GMT file of the pathways, and of sets drawn at random for contrast."""
    frame = results()
    random = np.random.RandomState(2020)
    sets = {name: frame["gene"][frame["pathway"] == name] for name in _PATHWAYS}
    for i in range(10):
        sets[f"Random set {i + 1}"] = frame["gene"].iloc[random.permutation(GENES)[: 30 + 20 * i]]
    return "".join(
        "\t".join([name, "simulated", *ids]) + "\n" for name, ids in sets.items()
    ).encode()

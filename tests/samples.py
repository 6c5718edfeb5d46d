"""Small tables of our own, for the tests of pages, reports and saved analyses."""

import numpy as np
import pandas as pd
from scipy import stats

from evalues_core.analysis import Analysis, DataFile, Files, Recipe
from evalues_core.figures.display import Display
from evalues_core.figures.view import View
from evalues_core.simulation.model import Simulation

HOSTILE = [
    "![x](http://127.0.0.1:9/x)",
    "<b>bold</b>",
    "$x$",
    "=1+1",
    "</script><img src=//127.0.0.1:9>",
]


def genes(count=400, seed=5):
    """A DESeq2-style table whose first genes are the strongest and have hostile names."""
    random = np.random.RandomState(seed)
    z = random.standard_normal(count) + 4.5 * (np.arange(count) < count // 5)
    z[:5] = 20 - np.arange(5)
    p = 2 * stats.norm.sf(np.abs(z))
    p[0] = 0
    return pd.DataFrame(
        {
            "gene": [*HOSTILE, *(f"G{i}" for i in range(5, count))],
            "symbol": [f"S{i}" for i in range(count)],
            "log2FoldChange": z / 3,
            "pvalue": p,
            "padj": stats.false_discovery_control(p),
            HOSTILE[0]: np.resize(HOSTILE[:4], count),
            "weight": np.arange(count) % 3,
        }
    )


def simulated(view=None, terms=None, **settings):
    """A simulation as the home page shows it."""
    analysis = Analysis(Simulation(**settings).hypotheses(), Recipe(**terms or {}))
    return Display(analysis, view or View())


def csv(frame):
    return frame.to_csv(index=False).encode()


def analysed(recipe=None):
    file = DataFile("genes.csv", csv(genes()))
    return file, Analysis(file.table(), recipe or Recipe(), Files(file))


RULES = {
    "top": {"kind": "top", "size": 50},
    "mostly true": {"kind": "largest", "proportion": 0.9, "method": "simes", "alpha": 0.05},
    HOSTILE[1]: {
        "kind": "thresholds",
        "conditions": [
            {"column": "padj", "value": 0.05},
            {"column": "log2FoldChange", "absolute": True, "comparison": ">", "value": 1.5},
        ],
    },
    HOSTILE[4]: {"kind": "listed", "column": "gene", "ids": [*HOSTILE, "G7", "it's absent"]},
    HOSTILE[3]: {"kind": "group", "column": HOSTILE[0], "value": "$x$"},
    "box": {
        "kind": "outline",
        "effect": "log2FoldChange",
        "x": [1, 1, 9, 9],
        "y": [3, 999, 999, 3],
    },
}
RECIPE = Recipe(
    sets=[{"name": name, "rule": rule} for name, rule in RULES.items()], weight_column="weight"
)
GMT = b"strong\t\tG5\tG6\tG7\tG8\n=1+1\t\tG300\tG301\tG9\n"


# The IDs A, B-1 and C, as R and Python print them.
PRINTED_IDS = [
    '[1] "A"  "B-1"\n[3] "C"',
    " [1] A   B-1\n [3] C  \nLevels: A B-1 C",
    'c("A", "B-1",\n"C")',
    "['A', 'B-1', 'C']",
    "{'A', 'B-1', 'C'}",
    "['A' 'B-1' 'C']",
    "array(['A', 'B-1', 'C'], dtype=object)",
    "Index(['A', 'B-1', 'C'], dtype='object', name='gene')",
    "4      A\n7    B-1\n9      C\nName: gene, dtype: str",
    'c("A", NA, "B-1", "C")',
    '[1] "A"  NA  "B-1" "C"',
    "['A', nan, 'B-1', None, np.str_('C')]",
    "<ArrowStringArray>\n['A', 'B-1', <NA>, 'C']\nLength: 4, dtype: str",
    "['A', 'B-1', 'C']\nCategories (4, str): ['A', 'B-1', 'C', 'D']",
]

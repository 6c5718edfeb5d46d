"""The example table of raw samples. golub.md has its source and licence."""

from pathlib import Path

from evalues_core.permutation import Design

PATH = Path(__file__).with_name("golub.csv.gz")
TITLE = "Two kinds of leukaemia (Golub et al. 1999)"
DESCRIPTION = (
    "Expression of 3,051 genes in 27 cases of acute lymphoblastic leukaemia (ALL) and 11 of acute "
    "myeloid leukaemia (AML). The values are already preprocessed and standardised."
)
CREDIT = (
    "Golub et al. (1999), Science 286, 531–537, as preprocessed by Dudoit, Fridlyand and Speed "
    "(2002). From the Bioconductor package multtest, under the LGPL, version 3 or later."
)
DESIGN = Design(
    first=tuple(f"ALL_{number}" for number in range(1, 28)),
    second=tuple(f"AML_{number}" for number in range(1, 12)),
    id_column="gene",
)

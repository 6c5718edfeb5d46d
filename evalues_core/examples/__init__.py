"""Tables to try with one click. README.md in this folder holds the credits."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from evalues_core.examples import experiment, simulated
from evalues_core.samples import Plan
from evalues_core.several import Several
from evalues_core.tables import Choices, Table, read_table


@dataclass(frozen=True)
class Example:
    """A table with its story. `data` and `gmt` give the files as a user would upload them."""

    title: str
    description: str
    credit: str
    file_name: str
    choices: Choices
    data: Callable[[], bytes]
    gmt: Callable[[], bytes] | None = None
    plan: Plan | None = None  # For raw samples.
    several: Several | None = None

    @property
    def is_raw(self) -> bool:
        return self.plan is not None

    def read(self) -> Table:
        """The table, by way of the same reader as any upload."""
        return read_table(self.data(), name=self.file_name)


EXAMPLES: dict[str, Example] = {
    "hedenfalk": Example(
        title="Breast cancer (Hedenfalk et al. 2001)",
        description="Permutation p-values for 3,170 genes, comparing BRCA1 with BRCA2 tumours.",
        credit=(
            "Hedenfalk et al. (2001), New England Journal of Medicine 344, 539–548, as analysed by "
            "Storey and Tibshirani (2003). From the R package qvalue 2.30.0, under the LGPL."
        ),
        file_name="hedenfalk.csv",
        choices=Choices(column="p_value", kind="p", id_column="gene"),
        data=(files(__name__) / "hedenfalk.csv").read_bytes,
    ),
    "simulated": Example(
        title="Simulated RNA-seq (not real data)",
        description=(
            "A made-up DESeq2 table of 4,000 genes, with pathways, gene sets and the truth to "
            "check the bounds against."
        ),
        credit="Simulated by this package; MIT licence.",
        file_name="simulated_deseq2.csv",
        choices=Choices(column="pvalue", kind="p", id_column="gene"),
        data=simulated.table_bytes,
        gmt=simulated.gmt_bytes,
    ),
    "ab-test": Example(
        title="Simulated daily A/B test (not real data)",
        description="A made-up experiment with 40 correlated metrics, looked at on 28 days.",
        credit="Simulated by this package; MIT licence.",
        file_name="simulated_ab_test.csv",
        choices=Choices(id_column="metric"),
        data=experiment.table_bytes,
        gmt=experiment.gmt_bytes,
        several=Several(look="day"),
    ),
    "golub": Example(
        title="Two kinds of leukaemia (Golub et al. 1999)",
        description=(
            "Expression of 3,051 genes in 27 cases of acute lymphoblastic leukaemia (ALL) and 11 "
            "of acute myeloid leukaemia (AML), already preprocessed and standardised."
        ),
        credit=(
            "Golub et al. (1999), Science 286, 531–537, as preprocessed by Dudoit, Fridlyand and "
            "Speed (2002). From the Bioconductor package multtest, under the LGPL."
        ),
        file_name="golub.csv.gz",
        choices=Choices(),
        data=(files(__name__) / "golub.csv.gz").read_bytes,
        plan=Plan(compare=("AML", "ALL")),
    ),
}

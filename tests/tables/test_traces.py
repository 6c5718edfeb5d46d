"""Tables that look complete in their own column, and give themselves away beside it."""

import numpy as np
import pandas as pd
import pytest

from evalues_core import Question, analyse

RANDOM = np.random.default_rng(7)
GENES = pd.DataFrame({"gene": [f"g{k}" for k in range(2000)], "p": RANDOM.random(2000)})


def asked(frame, **options):
    with pytest.raises(Question) as raised:
        analyse(frame, **options)
    return raised.value.option


def test_a_minority_of_copied_rows_is_asked_about():
    table = GENES.assign(p=np.where(GENES.index < 100, GENES.p * 1e-9, GENES.p))
    joined = pd.concat([table, table[:100], table[:100]], ignore_index=True)
    assert asked(joined) == asked(joined, rows="looks") == "rows"
    assert analyse(joined, rows="copies").bound() == analyse(table).bound() == 100
    assert analyse(joined, rows="separate").hypotheses == 2200


def test_rows_kept_for_any_of_several_comparisons_are_a_cut():
    table = pd.DataFrame(RANDOM.random((20_000, 3)), columns=["A_pvalue", "B_pvalue", "C_pvalue"])
    assert analyse(table, column="A_pvalue").hypotheses == 20_000
    for cut in (0.001, 0.05):
        assert asked(table[table.min(axis=1) < cut], column="A_pvalue") == "total"


def test_zeros_that_nothing_explains_are_asked_about():
    filled = GENES.assign(p=GENES.p.mask(GENES.index < 200, 0))
    assert asked(filled) == "placeholders"
    assert analyse(filled, placeholders="drop").hypotheses == 1800

"""Structure that voids the guarantee, under names that do not announce it."""

import numpy as np
import pandas as pd
import pytest

from evalues_core import Question, analyse

NAMES = [f"s{k}" for k in range(24)]
NOISE = pd.DataFrame(np.random.default_rng(0).standard_normal((300, 24)), columns=NAMES)
SHEET = pd.DataFrame({"sample": NAMES, "group": np.repeat([True, False], 12)})


@pytest.mark.parametrize("column", [np.arange(24) // 3, [0] * 10 + [1] * 12 + [0] * 2])
def test_a_column_that_is_uneven_over_the_groups_is_asked_about(column):
    with pytest.raises(Question) as asked:
        analyse(NOISE, samples=SHEET.assign(xyz=column))
    assert (asked.value.option, asked.value.candidates) == ("block", ("xyz",))


def test_an_even_column_or_another_name_for_the_groups_is_not():
    sheet = SHEET.assign(sex=["f", "m"] * 12, arm=np.repeat(["A", "B"], 12))
    assert analyse(NOISE, samples=sheet, compare=(True, False)).warnings[0].startswith("Of 300")


def test_repeats_within_a_subject_and_group_are_warned_of():
    sheet = SHEET.assign(mouse=np.arange(24) // 3 % 4)
    assert "average them first" in analyse(NOISE, samples=sheet, block=["mouse"]).terms()


def test_low_counts_are_scaled_and_unscaled_samples_are_warned_of():
    random, depths = np.random.default_rng(1), np.repeat([1.0, 2.0], 12)
    counts = pd.DataFrame(
        random.poisson(np.outer(random.uniform(1, 6, 300), depths)), columns=NAMES
    )
    assert analyse(counts, samples=SHEET).settled.plan.values == "counts"
    assert "move the same way" in analyse(counts + 0.25, samples=SHEET).terms()

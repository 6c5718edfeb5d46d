"""Lesson 5: six ways to merge a few values into one."""

from pydantic import Field

from evalues_core.figures.lessons.bars import merged_values
from evalues_core.support.settings import Settings
from evalues_core.teaching.merging import TypedValue, merges
from evalues_core.teaching.numbers import short
from pages.lessons import frame
from ui import text
from ui.chart import chart
from ui.state import Stored

ALPHA = 0.05


class Controls(Settings):
    e: tuple[TypedValue, ...] = Field(
        default=(60.0, 45.0, 25.0, 4.0, 2.0), min_length=5, max_length=5
    )


STORE = Stored("merging", Controls())


def show() -> None:
    picture, result = frame.start(
        5,
        STORE,
        "Five studies test the same null. How you may pool them depends on what you know about "
        "how they are related.",
    )
    e = STORE.value.e
    found = merges(e)
    with picture:
        chart(merged_values(found.values(), ALPHA), "merged-values")
        frame.e_value_boxes(STORE)
    with result:
        text.finding(
            f"The mean, {short(found['u1'].value)}, is an e-value under any dependence. "
            f"The product, {short(found['product'].value)}, needs independence.",
            "So does U₂, the mean of the products of pairs. The other three merge the p-values "
            f"min(1, 1/e); of those, Simes needs {found['simes'].assumption}.",
        )
        spoilt = merges((*e[:-1], 0.0))
        frame.try_this(
            "One study flops: set E to 0. What is left?",
            f"The product is {short(spoilt['product'].value)}, whatever the others found. The mean "
            f"is {short(spoilt['u1'].value)} and U₂ is {short(spoilt['u2'].value)}: they lose only "
            "the terms that contain E. And since expectations add however the studies are related, "
            "the mean needs no assumption.",
        )

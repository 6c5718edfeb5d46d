"""Repeated looks at the same hypotheses, as an e-process for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evalues_core import tables
from evalues_core.inference.running import History
from evalues_core.inference.sequential import LARGEST, e_process
from evalues_core.several import accumulation, wording
from evalues_core.several.hypotheses import SeveralHypotheses
from evalues_core.several.look_columns import Columns, recognise
from evalues_core.several.look_grid import Grid, lay_out
from evalues_core.several.settings import Several
from evalues_core.support import progress
from evalues_core.support.phrases import counted, listed
from evalues_core.support.types import Floats, Mask
from evalues_core.tables import Choices, Question, Table
from evalues_core.tables.interpreting import companions

_FEW_SAMPLES = 30


@dataclass(frozen=True)
class _Course:
    e: Floats  # By look and hypothesis.
    latest: Floats  # Each one's last statistic, and its first and last sample sizes.
    first_size: Floats
    last_size: Floats


def _refuse(grid: Grid, look: int, bad: Mask, fault: str) -> None:
    if bad.any():
        raise ValueError(f"For {grid.place(look, int(bad.argmax()))}, {fault}")


def _follow(grid: Grid, columns: Columns) -> _Course:
    """A hypothesis has e = 1 until it starts, and keeps its last value where it has no row."""
    e, side = np.empty_like(grid.values), columns.choices.side or "two-sided"
    latest, first, last = np.full((3, len(grid.ids)), np.nan)
    for look in progress.each(range(len(e))):
        values = grid.values[look]
        here = ~np.isnan(values)
        if grid.sizes is not None:
            size = grid.sizes[look]
            fault = "the sample size is not a number above 0."
            _refuse(grid, look, here & ~((size > 0) & (size < np.inf)), fault)
            fault = "the sample size falls. It must count all the data so far, in order of time."
            _refuse(grid, look, here & (size < last), fault)
            fault = "the result changes though the sample size does not. A look must add data."
            _refuse(grid, look, here & (size == last) & (values != latest), fault)
            np.copyto(first, size, where=here & np.isnan(first))
            np.copyto(last, size, where=here)
        np.copyto(latest, values, where=here)
        if columns.several.covers == "new":
            before = e[look - 1] if look else 1
            with np.errstate(over="ignore"):
                e[look] = np.minimum(
                    before * np.where(here, np.minimum(values, LARGEST), 1), LARGEST
                )
        elif columns.on_e:
            e[look] = np.where(np.isnan(latest), 1, np.minimum(latest, LARGEST))
        else:
            _refuse(grid, look, np.isinf(values), "z is infinite.")
            n = last / first
            sums = (-latest if side == "less" else latest) * np.sqrt(n)
            e[look] = e_process(sums, n, two_sided=side == "two-sided")
    return _Course(e, latest, first, last)


def _total(grid: Grid, columns: Columns, course: _Course) -> int:
    """K, once the latest results are seen to be no selection, as for any other list."""
    choices, count = columns.choices, len(grid.ids)
    if np.isnan(course.latest).all():
        raise Question("No row has a result. Choose another column.", "column")
    if count > (planned := choices.total or grid.known) >= grid.known:
        raise Question(
            f"The added rows bring {counted(count - grid.known, 'new ID')}, "
            f"{listed(list(grid.ids[grid.known :]), 3)}, but the guarantee was for {planned:,} "
            "hypotheses. With more, every earlier bound is worked out again and may fall. Analyse "
            "the new ones apart, or give the total that you will ever test, to leave room.",
            "total",
            [str(count)],
            {f"Withdraw the earlier bounds and test {count:,}": {"total": count}},
        )
    if not (choices.total or choices.complete):
        said = Choices(kind="e" if columns.on_e else "z")
        tables.interpret(Table(pd.DataFrame({said.kind: course.latest})), said)
    if choices.total and choices.total < count:
        raise Question(f"The table has {count:,} hypotheses. Give at least that total.", "total")
    return choices.total or count


def _warnings(grid: Grid, columns: Columns, course: _Course) -> Iterator[str]:
    if columns.on_e or grid.sizes is None:
        return
    # Without a size column, two equal arms of n each carry the information n/2.
    least = np.nanmin(course.first_size) * (1 if columns.several.size else 4)
    if columns.several.statistic and least < _FEW_SAMPLES:
        yield (
            f"A first look has about {least:.0f} observations, too few for z to be normal, so the "
            "bounds may be too high. Start the history at a later look."
        )


def _source(columns: Columns) -> str:
    names = [f"“{name}”" for name in columns.several.statistic or [columns.choices.column]]
    if columns.several.covers == "new":
        return f"The e-values in {names[0]} are multiplied from look to look."
    if columns.on_e:
        return f"The e-values in {names[0]} are used as they are."
    made = {1: "{}", 2: "{} over {}", 6: "{1} minus {4}, over its standard error"}[len(names)]
    sided = "one" if columns.choices.side in ("greater", "less") else "two"
    return f"z is {made.format(*names)}, and becomes a {sided}-sided e-process."


def _frame(every: Sequence[Table], grid: Grid, columns: Columns, course: _Course) -> pd.DataFrame:
    """A row for each hypothesis: its latest results, and the text of its first row."""
    first, key = every[0], columns.choices.id_column or "id"
    made = {key: grid.ids, "e": course.e[-1]} | ({} if columns.on_e else {"z": course.latest})
    if columns.several.size:
        made[columns.several.size] = course.last_size
    free = [name for name in first.frame if name not in (*made, *columns.used)]
    texts = first.frame[companions.text_columns(first, free)].iloc[grid.first_rows[: grid.known]]
    return pd.DataFrame(made).join(texts.reset_index(drop=True))


def look_hypotheses(
    every: Sequence[Table], choices: Choices, several: Several
) -> SeveralHypotheses:
    """The first table's rows, carried on by those of the others."""
    columns = recognise(every[0], choices, several)
    with progress.part(0, 0.5):
        grid = lay_out(every, columns)
    with progress.part(0.5, 1):
        course = _follow(grid, columns)
    accumulation.check(grid, columns)
    total = _total(grid, columns, course)
    notes = [note for table in every for note in table.notes]
    if late := int(np.isnan(grid.values[0]).sum()):
        notes.append(f"{late:,} had not started at the first look, and have e = 1 until they do.")
    if ended := int(np.isnan(grid.values[-1]).sum()):
        notes.append(f"{ended:,} have no result at the last look, and keep their last e-value.")
    if total > len(grid.ids):
        notes.append(f"Counted {counted(total - len(grid.ids), 'test')} without a row as e = 0.")
    if len(grid.ids) > grid.known:
        notes.append(
            f"Added rows brought {counted(len(grid.ids) - grid.known, 'new ID')}. Bounds given "
            f"earlier for a total below {total:,} no longer stand."
        )
    name = wording.files([table.name for table in every])
    looks = f"{counted(len(grid.looks), 'look')} by “{columns.several.look}”."
    # The list has been found whole, and stays so when its signals grow stronger.
    settled = columns.choices.model_copy(update={"complete": True})
    return SeveralHypotheses(
        name=name,
        scale="e",
        values=course.e[-1],
        hypotheses=total,
        conversion=f"{looks} {_source(columns)} {wording.STOPPING}",
        premise=wording.OWN_E_VALUES[several.covers or "all"]
        if columns.on_e
        else wording.FRESH_LOOKS,
        notes=tuple(dict.fromkeys(notes)),
        warnings=tuple(_warnings(grid, columns, course)),
        table=Table(_frame(every, grid, columns, course), name),
        rows=np.arange(len(grid.ids)),
        value_column="e",
        kind="e",
        id_column=columns.choices.id_column or "id",
        effect_column=None if columns.on_e else "z",
        history=History(course.e, total),
        looks=grid.looks,
        settled={"choices": settled, "several": columns.several},
    )

"""Which columns of a long table say when, of what and how much, and each row's statistic."""

import re
from dataclasses import dataclass

import numpy as np

from evalues_core.several.settings import Several
from evalues_core.support.phrases import quoted
from evalues_core.support.types import Floats
from evalues_core.tables import Choices, Question, Table, names, parse_column
from evalues_core.tables.interpreting import companions
from evalues_core.tables.interpreting.kinds import convert
from evalues_core.tables.interpreting.recognition import choose_kind
from evalues_core.tables.interpreting.values import read_values
from evalues_core.tables.table import require_column

_TIMES = (*names.LOOKS, "date", "time", "timestamp", "month", "timesincestart")
_SIZES = ("n", "size", "samplesize", "ntotal", "totaln", "nobs", "users", "samples", "count")
_ERRORS = ("se", "stderr", "stderror", "standarderror", "lfcse")
_VARIANCE, _DEVIATION = "variance|var", "standard deviation|std? ?dev|std|sd"
_ARM = ("n|count|size|users", "mean|avg|average", f"{_VARIANCE}|{_DEVIATION}")
_CONTROLS = ("control", "ctrl", "placebo", "baseline", "holdout", "reference", "old", "a", "0")


@dataclass(frozen=True)
class Columns:
    """`choices` name the IDs and, unless `several` names a statistic's parts, its column."""

    choices: Choices
    several: Several

    @property
    def on_e(self) -> bool:
        return self.choices.kind in ("e", "loge", "bf")

    @property
    def used(self) -> list[str]:
        several = self.several
        return list(
            filter(None, [several.look, several.size, self.choices.column, *several.statistic])
        )


def look_column(table: Table) -> str | None:
    return next(filter(None, (names.find(table.frame, key) for key in _TIMES)), None)


def _words(name: str) -> str:
    """As in sdA and sd1, a capital or a digit starts a word."""
    return names.words(re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", name))


def _arms(table: Table, side: str | None, control: str | None) -> tuple[str, ...]:
    """The count, mean and variance of each of two arms; a control comes second."""
    arms: dict[str, dict[int, str]] = {}
    for name in table.numeric_columns:
        for role, words in enumerate(_ARM):
            label, named = re.subn(rf"\b({words})\b", "", _words(name), count=1)
            if named and label.strip():
                arms.setdefault(label.strip(), {})[role] = name
    whole = [label for label in arms if len(arms[label]) == len(_ARM)]
    if len(whole) != 2:
        return ()
    known = [_words(control)] if control else [*_CONTROLS, "c" if "t" in whole else ""]
    if (second := next((label for label in known if label in whole), None)) is None and (
        control or side in ("greater", "less")
    ):
        raise Question(
            "Which arm is the control? The effect is the other arm's mean minus the control's.",
            "control",
            whole,
            {f"“{label}” is the control": {"control": label} for label in whole},
        )
    whole.sort(key=lambda label: label == second)
    return tuple(arms[label][role] for label in whole for role in range(len(_ARM)))


def _variance(name: str, spread: Floats) -> Floats:
    """A standard deviation taken for a variance would give far too many discoveries."""
    for words, power in ((_DEVIATION, 2), (_VARIANCE, 1)):
        if re.search(rf"\b({words})\b", _words(name)):
            return spread**power
    raise ValueError(
        f"Is {quoted(name)} a variance or a standard deviation? Put var or sd in its name."
    )


def _evidence(
    table: Table, choices: Choices, several: Several
) -> tuple[str | None, tuple[str, ...]]:
    """One column of evidence, or the parts of a statistic."""
    if choices.column:
        return require_column(table, choices.column, "column"), ()
    numeric = table.numeric_columns
    for kind in [choices.kind] if choices.kind else ["e", "loge", "z"]:
        if len(named := [name for name in table.frame if names.kind_of(name) == kind]) == 1:
            return named[0], ()
    effect, error = names.effect_column(numeric), names.find(numeric, *_ERRORS)
    if effect and error:
        return None, (effect, error)
    if arms := _arms(table, choices.side, several.control):
        return None, arms
    raise Question(
        "Repeated looks need, for all the data up to each look, a z statistic, an estimate with "
        "its standard error, two arms' counts, means and variances, or an e-value. None was "
        "recognised. Choose the column of z or e-values.",
        "column",
        numeric,
    )


def recognise(table: Table, choices: Choices, several: Several) -> Columns:
    look = require_column(table, str(several.look), "look")
    statistic = tuple(require_column(table, name, "statistic") for name in several.statistic)
    column, statistic = (None, statistic) if statistic else _evidence(table, choices, several)
    kind = column and choose_kind(table, column, choices)
    if kind not in (None, "z", "e", "loge", "bf"):
        raise Question(
            f"Repeated looks need z statistics or e-values, and {quoted(column)} holds neither. "
            "Choose another column or, for t statistics from large samples, the kind z.",
            "column",
        )
    size = several.size and require_column(table, several.size, "size")
    if not size and (kind == "z" or len(statistic) == 2):
        size = names.find(table.numeric_columns, *_SIZES)
        if size is None:
            message = "Which column holds the sample size, counting all the data up to each look?"
            raise Question(message, "size", table.numeric_columns)
    found = Columns(
        choices.model_copy(update={"column": column, "kind": kind, "sheet": table.sheet}),
        several.changed(look=look, size=size, statistic=statistic),
    )
    ids = choices.id_column or _id_column(table, found)
    return Columns(found.choices.model_copy(update={"id_column": ids}), found.several)


def _id_column(table: Table, columns: Columns) -> str | None:
    """The fewest naming columns, joined by +, that tell apart the rows of a look."""
    frame, look = table.frame, str(columns.several.look)
    free = [name for name in frame if name not in columns.used and names.key(name) not in _TIMES]
    candidates = [*companions.id_columns(table, None), *companions.text_columns(table, free)]
    candidates = [name for name in dict.fromkeys(candidates) if name in free]
    if len(candidates) < 2:
        return next(iter(candidates), None)
    rows = frame.loc[frame[look] == frame[look].iloc[-1], candidates]
    tries = [[name] for name in candidates] + [candidates[: n + 1] for n in range(len(candidates))]
    return "+".join(next((key for key in tries if not rows.duplicated(key).any()), tries[0]))


def _numbers(table: Table, name: str) -> Floats:
    cells = parse_column(table.frame[require_column(table, name, "column")])
    if (bad := cells.unread | cells.below | cells.above).any():
        row = table.row_name(int(bad.argmax()))
        raise ValueError(f"In {row}, column {quoted(name)} does not hold a plain number.")
    return cells.values


def statistics(table: Table, columns: Columns) -> tuple[Floats, Floats | None]:
    """Each row's z or e-value, NaN if it has none, and its amount of information."""
    several = columns.several
    size = _numbers(table, several.size) if several.size else None
    if columns.on_e:
        require_column(table, str(columns.choices.column), "column")
        alone = columns.choices.model_copy(update={"id_column": None})
        return convert(read_values(table, alone, np.ones(len(table.frame), bool))[0], alone), size
    if columns.choices.column:
        return _numbers(table, columns.choices.column), size
    parts = [_numbers(table, name) for name in several.statistic]
    with np.errstate(all="ignore"):
        if len(parts) == 2:
            estimate, error = parts
        else:
            for place in (2, 5):
                parts[place] = _variance(several.statistic[place], parts[place])
            count, mean, variance, other_count, other_mean, other_variance = parts
            estimate = mean - other_mean
            error = np.sqrt(variance / count + other_variance / other_count)
            size = 1 / (1 / count + 1 / other_count) if size is None else size
        # Without any spread yet, there is no statistic.
        return np.where(error > 0, estimate / error, np.nan), size

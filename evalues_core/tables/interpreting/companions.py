"""The columns that go with the column of values: its IDs, its effects and its adjusted values."""

import re
from itertools import takewhile

import pandas as pd

from evalues_core.tables import names
from evalues_core.tables.reading.cells import is_number
from evalues_core.tables.reading.columns import first_cells
from evalues_core.tables.repeats import mostly_repeats
from evalues_core.tables.table import Table

_NOT_IDS = re.compile(
    r"chr(om(osome)?)?|seqnames|strand|ref|alt|a[012x]|n?ea|oa|.*allele\d?|direction|regulat\w*"
    r"|sig\w*|stars|status|method|.*date|time(stamp)?"
)
_NUMBERED = re.compile(
    r"comparison|experiment|item|variable|outcome|metric|trial|study|arm|pair|run"
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{2,4}\b")
_MEASURE = re.compile(r"[\[(]?-?\d*\.\d+([ ,;±%)\]]|$)")  # Such as 1.2 (0.9, 1.6).
_MOST_LEVELS = 10
_MOST_TRIED = 6


def own_columns(table: Table, column: str) -> dict[str, str]:
    """The columns that are not another comparison's, each with its name less this one's label.

    Those that carry the label of `column` come first, as '1_names' does for '1_pvals'.
    """
    others = [name for name in table.frame if name != column]
    siblings = _siblings(table, column)
    if len(siblings) < 2:
        return {name: name for name in others}
    # A label is what is left of a name once the words that all siblings share are gone.
    parts = [_words(name) for name in siblings]
    start, end = _shared_start(parts), _shared_start([part[::-1] for part in parts])
    labels = {s: " ".join(p[start : len(p) - end]) for s, p in zip(siblings, parts, strict=True)}
    longest_first = sorted(filter(None, labels.values()), key=len, reverse=True)
    own, shared = {}, {}
    for name in others:
        text = f" {' '.join(_words(name))} "
        label = next((label for label in longest_first if f" {label} " in text), None)
        if label is None:
            shared[name] = name
        elif label == labels[column]:
            own[name] = text.replace(f" {label} ", " ", 1)
    return own | shared


def _shared_start(parts: list[list[str]]) -> int:
    return len(list(takewhile(lambda words: len(set(words)) == 1, zip(*parts, strict=False))))


def _siblings(table: Table, column: str) -> list[str]:
    """The columns that hold the same as this one does, for this comparison or another."""
    if (kind := names.kind_of(column)) is not None:
        alike = (name for name in table.frame if names.kind_of(name) == kind)
    else:
        alike = (c for c in table.frame if names.mentions_p(c) and not names.is_adjusted(c))
    return [column, *(name for name in alike if name != column and not names.is_side_test(name))]


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def effect_column(table: Table, own: dict[str, str]) -> str | None:
    """The numeric column most likely to hold the signed effect."""
    numeric = set(table.numeric_columns)
    plain = {own[name]: name for name in reversed(own) if name in numeric}
    found = names.effect_column([own[name] for name in own if name in numeric])
    return found and plain[found]


def text_columns(table: Table, columns: list[str]) -> list[str]:
    """Those of the columns whose text could name a hypothesis."""
    numeric = set(table.numeric_columns)
    texts = (c for c in columns if c not in numeric and not _NOT_IDS.fullmatch(names.key(c)))
    return [name for name in texts if names.is_id(name) or _holds_names(first_cells(table, name))]


def _holds_names(cells: list[str]) -> bool:
    numbers = sum(bool(_MEASURE.match(c)) or (is_number(c) and not c.isdigit()) for c in cells)
    return 10 * numbers < len(cells) and not all(map(_DATE.match, cells))


def id_columns(table: Table, column: str | None) -> list[str]:
    """The columns that could hold the IDs: those named so, or failing them, those of text."""
    own = own_columns(table, column) if column else {name: name for name in table.frame}
    named = [name for name in own if names.is_id(own[name])]
    beside = _beside(table, column, own) if column else []
    if beside and not (named and own[named[0]] != named[0]):
        named = beside + named
    if named:
        return named[:_MOST_TRIED]
    look = names.find(own, *names.LOOKS)
    texts = [name for name in text_columns(table, list(own)) if name != look]
    whole = [name for name in own if table.frame[name].dtype.kind in "iu" and name != look]
    numbered = [name for name in texts + whole if _NUMBERED.fullmatch(names.key(name))]
    texts = [c for c in texts if look or c in numbered or not _is_category(table.frame[c])]
    return list(dict.fromkeys(texts + numbered))[:_MOST_TRIED]


def _is_category(cells: pd.Series) -> bool:
    """Whether a few levels fill many rows each, as a type of gene or of test does."""
    levels = cells.iloc[:: len(cells) // 5000 + 1].nunique()
    return levels <= min(_MOST_LEVELS, len(cells) / 15)


def _beside(table: Table, column: str, own: dict[str, str]) -> list[str]:
    """The IDs between the previous comparison's values and these, for lists set side by side."""
    order = list(table.frame)
    at = order.index(column)
    earlier = [place for place in map(order.index, _siblings(table, column)) if place < at]
    if not earlier or not text_columns(table, order[: min(earlier)]):
        return []
    return text_columns(table, [name for name in order[max(earlier) + 1 : at] if name in own])[:1]


def naming_columns(table: Table, candidates: list[str]) -> list[str]:
    """The candidates that hold something other than the row's number."""
    columns = {name: table.frame[name] for name in candidates}
    return [c for c, cells in columns.items() if cells.notna().any() and not _counts_up(cells)]


def _counts_up(cells: pd.Series) -> bool:
    places = [*range(min(len(cells), 10)), len(cells) - 1]
    found = [str(cells.iat[place]) for place in places]
    return any(found == [str(start + place) for place in places] for start in (0, 1))


def choose_id_column(table: Table, column: str | None) -> str | None:
    """The first candidate, unless its IDs mostly repeat and another's do not."""
    candidates = id_columns(table, column)
    if len(candidates) > 1 and mostly_repeats(table.frame[candidates[0]]):
        others = naming_columns(table, candidates[1:])
        return next((c for c in others if not mostly_repeats(table.frame[c])), candidates[0])
    return next(iter(candidates), None)

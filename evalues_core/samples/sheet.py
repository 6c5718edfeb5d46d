"""Matching a sample sheet's rows to a matrix's columns, by name."""

import re
from collections import Counter
from dataclasses import dataclass

import pandas as pd

from evalues_core.samples.factors import as_text
from evalues_core.samples.guessing import short_names
from evalues_core.support.phrases import counted, listed
from evalues_core.tables import Table, names


@dataclass(frozen=True)
class Sheet:
    """`frame` holds text. Its index is the matrix's names, sorted so that no order matters."""

    frame: pd.DataFrame
    notes: tuple[str, ...]
    warnings: tuple[str, ...]


def match_sheet(table: Table, samples: list[str], sheet: pd.DataFrame) -> Sheet:
    """`samples` are the matrix's columns that look like samples."""
    frame, finder = as_text(sheet), _Finder(list(table.frame), samples)
    matches = {name: frame[name].map(finder.find) for name in frame}
    key = _name_column(matches)
    if matches[key].nunique() < min(2, len(frame)):
        raise ValueError(_no_match(table, samples, frame))
    if finder.find(key) in set(samples) - set(matches[key]):
        raise ValueError(
            f"The sample sheet's first row is the sample {listed([key])}. "
            "Put a row of headings above it, such as 'sample' and 'group'."
        )
    found = matches[key].dropna()
    matched = frame.loc[found.index].drop(columns=key).assign(**{key: found}).drop_duplicates()
    if twice := sorted(set(matched[key][matched[key].duplicated()])):
        raise ValueError(
            f"The sample sheet has rows that disagree about {listed(twice)}. Keep one for each."
        )
    absent = sorted(set(frame[key].drop(found.index)) - {""})
    unlisted = sorted(set(samples) - set(found))
    lacks = f"The matrix has no column for {counted(len(absent), 'sample')} of the sheet: "
    extra = f"Left out {counted(len(unlisted), 'column')} that the sample sheet does not list: "
    return Sheet(
        matched.set_index(key).sort_index(),
        (f"{extra}{listed(unlisted)}.",) if unlisted else (),
        (f"{lacks}{listed(absent)}. Check the spelling.",) if absent else (),
    )


def _name_column(matches: dict[str, pd.Series]) -> str:
    """The column that names most samples. Row numbers can rival it, if samples are numbered."""
    most = max(found.nunique() for found in matches.values())
    best = [name for name, found in matches.items() if found.nunique() == most]
    best = [name for name in best if "sample" in names.key(name) or names.is_id(name)] or best
    if most > 1 and not all(matches[name].equals(matches[best[0]]) for name in best):
        raise ValueError(
            f"The sample sheet's columns {listed(best)} could each hold the samples' names, and "
            "they disagree. Call only the right one 'sample', or remove the others."
        )
    return best[0]


class _Finder:
    """The column that a name means: exactly, or else as the only sample that is spelt alike."""

    def __init__(self, columns: list[str], samples: list[str]) -> None:
        self._exact = set(columns)
        spellings = {*zip(samples, samples, strict=True)}
        spellings |= {*zip(short_names(samples), samples, strict=True)}
        loose = {(_loose(spelling), name) for spelling, name in spellings}
        uses = Counter(key for key, _ in loose)
        self._alike = {key: name for key, name in loose if key and uses[key] == 1}

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        return self._alike.get(_loose(name)) or self._alike.get(_loose(short_names([name])[0]))


def _loose(name: str) -> str:
    """Without case, punctuation, leading zeros, or the X that R puts before a digit.

    Signs at the end stay, since CD4+ is not CD4-.
    """
    name = re.sub(r"^X?0*(?=\d)", "", name)
    return " ".join(re.findall(r"[^\W_]+|\+|-$", name.lower()))


def _no_match(table: Table, samples: list[str], sheet: pd.DataFrame) -> str:
    cells = set(sheet.to_numpy().ravel()) - {""}
    first = table.frame.iloc[:, 0].astype("str")
    if first.isin(cells).mean() > 0.5:
        return (
            "The sample sheet's names are in the matrix's rows. Transpose the matrix: it needs a "
            "row for each feature and a column for each sample."
        )
    own = next(filter(names.is_id, sheet), sheet.columns[0])
    return (
        "No column of the sample sheet holds the names of the matrix's samples. The matrix has "
        f"{listed(samples, 4) or 'no columns of numbers'}; the sheet has "
        f"{listed(sorted(sheet[own]), 4)}. Spell them alike in both."
    )

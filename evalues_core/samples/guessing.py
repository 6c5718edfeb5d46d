"""A sample sheet guessed from a matrix alone."""

import re
from collections import Counter

import pandas as pd

from evalues_core.samples.columns import sample_columns, with_header
from evalues_core.samples.factors import as_text, likely_group
from evalues_core.tables import Table

_ENDING = re.compile(
    r"([._-]?Aligned)?([._-](sorted(ByCoord)?|dedup|markdup|out))*"
    r"\.(bam|sam|cram|cel|txt|tsv|sf|counts?|raw|mzml|fastq|fq)(\.gz)?$",
    re.IGNORECASE,
)
_COPY = r"(?:(?:biol?\w*[ ._-]?)?rep(?:licate)?[ ._#-]?)?\d+"
# Each finds a group, and perhaps a subject, in names such as ctl_1, P1_tumour and tumour_P1.
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(?P<group>.+?)[ ._-]+(?P<subject>(?!rep|[rs]\d)[a-z]+\d+)",
        rf"(?P<group>.+?)[ ._,-]*{_COPY}",
        rf"(?P<subject>[a-z]*[ ._-]?\d+)[ ._,-]*(?!{_COPY}$)(?P<group>[a-z].*)",
        r"(?P<group>.+?)[ ._-]+(?:[rs]\d+|[a-z])",
        rf"(?P<group>.+?)[ ._-]*{_COPY}_S\d+(?:_L\d+)?",
        r"(?P<group>.+?)(?: \(\d+\)|\.\d+)?",  # One heading, repeated.
    )
]


def guess_sheet(table: Table) -> pd.DataFrame:
    """A row for each column that looks like a sample. `group` is blank where nothing suggests one.

    What a GEO series matrix says of its samples comes along, and so do subjects found in names.
    """
    samples = sample_columns(with_header(table))
    sheet = pd.DataFrame({"sample": samples, "group": ""}, dtype="str")
    labels = short_names(samples)
    if table.sample_facts is not None:
        facts = as_text(table.sample_facts.reindex(samples).reset_index(drop=True))
        facts = facts.loc[:, facts.nunique() > 1]
        sheet = sheet.join(facts.rename(columns={name: f"{name} (GEO)" for name in sheet}))
        if (group := likely_group(facts)) is not None:
            return sheet.assign(group=facts[group])
        labels = facts["title"].tolist() if "title" in facts else labels
    return sheet.assign(**_from_names(labels))


def short_names(columns: list[str]) -> list[str]:
    """Names without folders and file endings; the folder's name if the files' are all alike."""
    paths = [re.split(r"[/\\]", _ENDING.sub("", name)) for name in columns]
    for depth in range(1, min(map(len, paths), default=0) + 1):
        if len(set(names := [path[-depth] for path in paths])) == len(columns):
            return names
    return columns


def _without_shared_ending(labels: list[str]) -> list[str]:
    """Without last words that all have, such as '_read_count'."""
    while labels and (ending := re.search(r"[ ._-][^\d ._-]*$", labels[0])):
        if not all(label.endswith(ending[0]) for label in labels):
            break
        labels = [label.removesuffix(ending[0]) for label in labels]
    return labels


def _from_names(labels: list[str]) -> dict[str, list[str]]:
    """Of the readings that give replicated groups: most samples placed, then fewest groups."""
    labels = _without_shared_ending(labels)
    best: dict[str, list[str]] = {}
    best_score = (len(labels) / 2, 0)
    for pattern in _PATTERNS:
        found = [m.groupdict() if (m := pattern.fullmatch(label)) else {} for label in labels]
        sizes = Counter(parts.get("group", "") for parts in found)
        groups = {name for name, size in sizes.items() if size > 1 and name}
        score = (sum(sizes[name] for name in groups), -len(groups))
        if len(groups) > 1 and score > best_score and not all(map(str.isdigit, groups)):
            best_score = score
            best = {"group": [p["group"] if p.get("group") in groups else "" for p in found]}
            subjects = [parts.get("subject", "") for parts in found]
            if all(subjects) and len(set(subjects)) < len(subjects):
                best["subject"] = subjects
    return best

"""What a column's name says about it, in any letter case and punctuation."""

import re
from collections.abc import Iterable
from functools import lru_cache

from evalues_core.tables.choices import Choices, KindName

_P = r"p(val(ue)?s?)?"
_MINUS = r"(neg|negative|minus|m|n)"
_RAW = r"(raw|nominal|nom|unadj(usted)?|uncorrected|unc)"
_KINDS: dict[KindName, str] = {
    "p": rf"{_RAW}?{_P}{_RAW}?\d*|unadj|p(wald|lrt|boltlmm(inf)?)|pr(t|z|f|chi|chisq)",
    "neglog10p": rf"{_MINUS}?log10{_P}|{_MINUS}log{_P}10|{_P}{_MINUS}log10|lp",
    "e": r"e(val(ue)?s?)?",
    "loge": r"(log|ln)e(val(ue)?s?)?",
    "bf": r"(bf|bayesfactors?)(10|01)?",
    "z": r"z(scores?|stat(istic)?|val(ue)?)?",
    "t": r"t(stat(istic)?|val(ue)?)?",
}
_ADJUSTED = re.compile(
    r"(?<!un)adj|(?<!un)correct|fdr|fwe|bonf|holm|sidak|hochberg|benjamini|qval|lfsr"
    r"|\b(q|bh|by)\b|\bp(val(ue)?)? corr\b"
)
_ID = re.compile(
    r"(gene|feature|probe(set)?|transcript|protein|marker|variant|snp|rs|test|tracking|go|term"
    r"|entrez(gene)?|ensembl(gene)?|hgnc|mgi|externalgene|row)?s?(id|name|symbol|)s?(ref)?"
    r"|hypothesis|label|accession|locus"
)
# Beside these, E is an expected count or a sequence search's score, and z is a coordinate.
OTHER_MEANINGS = {
    "e": ("bitscore", "pident", "qseqid", "sseqid", "o", "obs", "observed", "d"),
    "z": ("y",),
}
_CONTEXT = ("test", "status", "teststat", *OTHER_MEANINGS["e"], *OTHER_MEANINGS["z"])
# Best first: a volcano plot wants a signed effect centred on zero.
_EFFECTS = [
    r".*log2?(foldchanges?|fc|ratio).*|lfc",
    r"beta|effect(size)?|estimate|coef(ficient)?|logor|log(odds)?ratio|(mean)?diff(erence)?",
]


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """A name as lower-case words, without the mark given to a repeated name."""
    name = re.sub(r" \(\d+\)$", "", name).replace("₁₀", "10")
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def key(name: str) -> str:
    """A name without case, spaces or punctuation."""
    return words(name).replace(" ", "")


def is_adjusted(name: str) -> bool:
    """Whether the name says that the values are already corrected for multiple testing."""
    return _ADJUSTED.search(words(name)) is not None


def kind_of(name: str) -> KindName | None:
    """The kind of unadjusted values that a name announces."""
    if is_adjusted(name):
        return None
    plain = key(name)
    for kind, pattern in _KINDS.items():
        if re.fullmatch(pattern, plain):
            return kind
    # One comparison among several, as in 'treated_vs_control_pvalue'.
    labelled = re.search(r"\bp ?val(ue)?s?\b|pvalue$", words(name))
    return "p" if labelled and not re.search(r"log|\bln\b|rank|hwe|\bhet", words(name)) else None


def is_id(name: str) -> bool:
    """Whether the name announces identifiers."""
    plain = key(name)
    return bool(plain and plain != "test" and _ID.fullmatch(plain)) or words(name).endswith(" id")


def find(columns: Iterable[str], *keys: str) -> str | None:
    """The first column with one of these keys."""
    return next((name for name in columns if key(name) in keys), None)


def effect_column(columns: list[str]) -> str | None:
    """The column most likely to hold a signed effect size."""
    found = (name for pattern in _EFFECTS for name in columns if re.fullmatch(pattern, key(name)))
    return next((name for name in found if not re.search(r"\b(se|sd)\b", words(name))), None)


def needed(choices: Choices, columns: list[str]) -> list[str]:
    """The columns that interpretation can use; all, unless names settle the values and the IDs."""
    given = {name.lower() for name in (choices.column, choices.id_column) if name}
    named = [name for name in columns if name.lower() in given]
    kinds = {choices.kind} if choices.kind else {"p", "e", "neglog10p"}
    evidence = [name for name in columns if kind_of(name) in kinds]
    settled = (choices.column or evidence) and (choices.id_column or any(map(is_id, columns)))
    if not settled or len(named) != len(given):
        return columns
    kept = {*named, *evidence, effect_column(columns)}
    return [
        name
        for name in columns
        if name in kept or is_id(name) or is_adjusted(name) or key(name) in _CONTEXT
    ]

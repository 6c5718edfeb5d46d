"""What a column's name says about it, in any letter case and punctuation."""

import re
from collections.abc import Iterable
from functools import lru_cache

from evalues_core.tables.choices import Choices, KindName

LEVELS = ": "  # Joins the two rows of a header.

_P = r"p(val(ue)?s?|valor|valeur|wert)?"
_MINUS = r"(neg|negative|minus|m|n)"
_RAW = r"(raw|nominal|nom|unadj(usted)?|uncorrected|unc)"
_STATISTIC = r"(t|z|f|chi|chisq|chisquare|chi2|r)"
# Words that say which test gave a p-value. Beside any other, a bare p may be any probability.
_TEST = (
    r"(wald|lrt?|score|meta|fixed|random|fe|re|(one|two|[12])(sided?|tail(ed|s)?)|exact"
    r"|asymp(totic)?|perm(utation)?|emp(irical)?|fisher|t?test|anova|wilcox(on)?|logrank|chisq"
    r"|bolt|lmm|inf|spa|firth|gc|add|trend|assoc|gwas|linreg|y\d+)"
)
_KINDS: dict[KindName, str] = {
    "p": rf"{_RAW}?{_TEST}*{_P}{_TEST}*{_RAW}?\d*|unadj|(pr?|prob){_STATISTIC}|val(eur|or)p"
    rf"|{_TEST}+sig{_TEST}*|sig{_TEST}+|ptt{_TEST}",
    "neglog10p": rf"{_MINUS}?(log10|lg){_P}{_TEST}*|{_MINUS}log{_P}10|{_P}{_MINUS}?log10|lp"
    r"|log(students?|welchs?|anova|ttest).*pvalue.*",  # Perseus leaves the base unsaid.
    "neglnp": rf"{_MINUS}?ln{_P}",
    "e": r"e(val(ue)?s?)?",
    "loge": r"(log|ln)e(val(ue)?s?)?",
    "bf": r"(bf|bayesfactors?)(10|01)?",
    "z": r"z(scores?|stat(istic)?|val(ue)?)?",
    "t": r"t(stat(istic)?|val(ue)?)?",
}
_P_VALUE = re.compile(r"\bp ?val(ue)?s?\b|pvalue$")
_LOG = re.compile(rf"\b{_MINUS}?(log(?! ?rank)|ln) ?(10|2)?({_P})?\b|log10")
_ADJUSTED = re.compile(
    r"(?<!un)adj(?!ac|uv)|(?<!un)correct|fdr|fwe|bonf|holm|sidak|hochberg|benjamini|qval|lfsr"
    r"|\b(q|bh)\b|\bby$|^by p|\bp(val(ue)?)? corr\b"
)
_SIDE_TEST = re.compile(
    r"levene|bartlett|shapiro|lilliefors|normality|mauchly|sphericity|homogen|heterosc|breusch"
    r"|hardy|hwe|\bhet|het\b|\bphet|pleiotrop|intercept|equality of var|goodness|hosmer|durbin"
    r"|^old p|\b(gof|qep?|outlier|missing(ness)?)\b|\bvalue na$"
)
_ID = re.compile(
    r"(gene|feature|probe(set)?|transcript|protein|marker|variant|snp|rs|test|tracking|go|term"
    r"|entrez(gene)?|ensembl(gene)?|hgnc|mgi|externalgene|row|peptide|exon|peak|cpg)?s?"
    r"(id|name|symbol|)s?(ref)?|hypothesis|label|accession|locus"
)
# Best first: a volcano plot wants a signed effect centred on zero.
_EFFECTS = [
    r".*log2?(foldchanges?|fc|ratio).*|lfc",
    r"beta|effect(size)?|estimate|coef(ficient)?|logor|log(odds)?ratio|(mean)?diff(erence)?",
]

# Beside these, E is an expected count or a sequence search's score, and z is a coordinate.
OTHER_MEANINGS = {
    "e": (
        *("bitscore", "pident", "qseqid", "sseqid", "seedortholog", "querycover", "targetname"),
        *("o", "obs", "observed", "d"),
    ),
    "z": ("y",),
}
RATIOS = ("or", "oddsratio", "hr", "hazardratio", "rr", "fc", "foldchange")
SLOPES = ("slope", "r", "rho", "cor", "corr", "correlation")
LOOKS = ("look", "looknumber", "interim", "interimlook", "peek", "checkpoint", "day", "week")
STATISTICS = ("stat", "statistic", "teststat")
GROUPS = ("cluster", "group", "contrast", "comparison", "celltype", "tissue", "ontology")
TERMS = ("term", "variable", "parameter", "predictor", "coefficient", "covariate")
MARKER_SIGNS = ("pct1", "pctin", "pctnzgroup", "summarylogfc", "logfoldchanges")
SAMPLES = ("sample", "samples", "sampleid", "samplename", "run", "library", "geoaccession")
CONDITIONS = ("group", "condition", "treatment", "genotype", "batch", "class", "dex", "sex")
_CONTEXT = (
    *("test", "status", *OTHER_MEANINGS["e"], *OTHER_MEANINGS["z"]),
    *(*RATIOS, *SLOPES, *LOOKS, *STATISTICS, *GROUPS, *TERMS, *MARKER_SIGNS),
)


@lru_cache(maxsize=2**15)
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


def is_side_test(name: str) -> bool:
    """Whether the name is that of a check on a test's assumptions, or of a superseded value."""
    return _SIDE_TEST.search(words(name)) is not None and not is_contrast(name)


def is_contrast(name: str) -> bool:
    """Whether the name sets one group against another."""
    return re.search(r"\b(vs|versus)\b", words(name)) is not None


def is_logarithm(name: str) -> bool:
    """Whether the name says that the values are logarithms."""
    return _LOG.search(words(name)) is not None


def mentions_p(name: str) -> bool:
    """Whether the name could be that of p-values or their logarithms, however faintly."""
    return bool(re.search(rf"\b({_MINUS}?(log|ln)\d*)?({_P}|sig|significance)\b|pval", words(name)))


def plain_kind(name: str) -> KindName | None:
    """The kind that the whole name announces, with no label that could mean something else."""
    plain = key(name)
    return next((kind for kind, pattern in _KINDS.items() if re.fullmatch(pattern, plain)), None)


@lru_cache(maxsize=2**15)
def kind_of(name: str) -> KindName | None:
    """The kind of unadjusted values that a name announces. A logarithm's sign is not read."""
    if is_adjusted(name):
        return None
    if kind := plain_kind(name):
        return kind
    # One comparison among several, as in 'treated_vs_control_pvalue'.
    text = words(name)
    if is_logarithm(name):
        return "neglog10p" if mentions_p(name) and re.search(r"log ?10", text) else None
    if _P_VALUE.search(text):
        return None if re.search(r"(?<!log)(?<!log )(?<!signed )rank(?! ?sum)", text) else "p"
    return next(filter(None, map(plain_kind, name.split(LEVELS))), None)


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
    evidence = [name for name in columns if kind_of(name) in ("p", "e", "neglog10p")]
    evidence += [name for name in named if name.lower() == (choices.column or "").lower()]
    ids = [name for name in columns if is_id(re.sub(r"([12]|\b[ab])$", "", words(name)))]
    plain = evidence and all(map(plain_kind, evidence)) and not any(map(is_side_test, evidence))
    if not (plain and (choices.id_column or any(map(is_id, ids)))) or len(named) != len(given):
        return columns
    effect = effect_column(columns)
    kinds = {choices.kind} if effect else {choices.kind, "z", "t"}
    kept = {*named, *evidence, *ids, effect, *(c for c in columns if (kind_of(c) or "") in kinds)}
    return [name for name in columns if name in kept or is_adjusted(name) or key(name) in _CONTEXT]

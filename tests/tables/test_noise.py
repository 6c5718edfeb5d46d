"""Noise, however it was cut and saved, ends in a question or in few false discoveries.

Complete tables are seldom asked about. NOISE_RUNS=200 with `pytest -s` prints steadier rates.
"""

import os
import zlib

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

from evalues_core.tables import Choices, Question, Table, interpret

RUNS = int(os.environ.get("NOISE_RUNS", 12))
ALPHA = 0.05


def study(rng, count, signals=0.0, strength=3.5):
    shift = strength * rng.choice([-1, 1], count) * (np.arange(count) < round(signals * count))
    z = rng.standard_normal(count) + shift
    return pd.DataFrame(
        {
            "gene": [f"g{i}" for i in range(count)],
            "log2FC": z * rng.lognormal(-1, 0.6, count),
            "pvalue": 2 * special.ndtr(-np.abs(z)),
        }
    ).sample(frac=1, random_state=rng)


def bh(t):
    known = t["pvalue"].dropna()
    return t.assign(padj=pd.Series(stats.false_discovery_control(known), known.index))


def bonferroni(t):
    return t.assign(padj=np.minimum(1, t["pvalue"] * len(t)))


def holm(t):
    p = t["pvalue"].sort_values()
    return t.assign(padj=(p * np.arange(len(p), 0, -1)).cummax().clip(upper=1))


def hochberg(t):
    p = t["pvalue"].sort_values(ascending=False)
    return t.assign(padj=(p * np.arange(1, len(p) + 1)).cummin())


def digits(t, count):
    floats = t.select_dtypes(float)
    return t.assign(**floats.map(lambda x: float(f"{x:.{count}g}")))


def below(cut):
    return lambda t, rng: t[t["pvalue"] < cut]


def with_strays(count):
    return lambda t, rng: pd.concat([t[t["pvalue"] < 0.02], t[t["pvalue"] > 0.5][:count]])


def replaced(cut, cell):
    return lambda t, rng: t.assign(pvalue=t["pvalue"].astype(str).where(t["pvalue"] < cut, cell))


def permuted(t, rng, count):
    return t.assign(pvalue=rng.binomial(count, t["pvalue"]) / count)


def looks(t, rng):
    steps = rng.standard_normal((len(t) // 10, 10)).cumsum(axis=1) / np.arange(1, 11) ** 0.5
    ids = np.repeat(t["gene"][: len(steps)].to_numpy(), 10)
    return pd.DataFrame({"gene": ids, "pvalue": 2 * special.ndtr(-np.abs(steps.ravel()))})


def square(t, rng):
    size = int(len(t) ** 0.5)
    p = np.triu(rng.random((size, size)), 1)
    a, b = np.indices(p.shape).reshape(2, -1).astype(str)
    return pd.DataFrame({"var1": np.char.add("v", a), "var2": np.char.add("v", b)}).assign(
        pvalue=(p + p.T).ravel()
    )


def untested(t, rng):
    return t.assign(**t[["log2FC", "pvalue"]].mul(rng.random(len(t)) > 0.1, axis=0))


def z_of(t):
    return -special.ndtri(t["pvalue"] / 2) * np.sign(t["log2FC"])


CUTS = {
    **{f"p < {cut}": below(cut) for cut in (0.002, 0.01, 0.05, 0.1, 0.2, 0.5)},
    **{f"top {n}": lambda t, rng, n=n: t.nsmallest(n, "pvalue") for n in (1, 2, 5, 15)},
    "top 60%": lambda t, rng: t.nsmallest(int(0.6 * len(t)), "pvalue"),
    "one stray": with_strays(1),
    "p < 0.5 and a stray": lambda t, rng: t[
        (t["pvalue"] < 0.5) | (t["pvalue"] == t["pvalue"].max())
    ],
    "large effects": lambda t, rng: t[t["log2FC"].abs() > 0.6],
    "no small effects": lambda t, rng: t[t["log2FC"].abs() > 0.15],
    "up": lambda t, rng: t[t["log2FC"] > 0],
    "far up": lambda t, rng: t[t["log2FC"] > 0.5],
    "top by effect": lambda t, rng: t.loc[t["log2FC"].abs().nlargest(20).index],
    "both cuts": lambda t, rng: t[(t["pvalue"] < 0.05) & (t["log2FC"].abs() > 0.5)],
    "either cut": lambda t, rng: t[(t["pvalue"] < 0.05) | (t["log2FC"].abs() > 1)],
    "blanked": lambda t, rng: t.assign(pvalue=t["pvalue"].where(t["pvalue"] < 0.002)),
    "blanked by effect": lambda t, rng: t.assign(pvalue=t["pvalue"].where(t["log2FC"].abs() > 0.5)),
}
RESHAPED = {
    "dashes": replaced(0.05, "-"),
    "ns": replaced(0.05, "ns"),
    "> 0.05": replaced(0.05, "> 0.05"),
    **{f"{d} decimals": lambda t, rng, d=d: t.round(d) for d in (1, 2, 3, 4)},
    "3 decimals but one": lambda t, rng: pd.concat([t[:1], t[1:].round(3)]),
    **{f"{n} permutations": lambda t, rng, n=n: permuted(t, rng, n) for n in (99, 1000, 10_000)},
    "looks": looks,
    "square": square,
    "twice": lambda t, rng: pd.concat([t, t]),
    "untested": untested,
    "intercepts": lambda t, rng: pd.concat(
        [t.assign(term="dose"), t.assign(term="(Intercept)", pvalue=t["pvalue"] ** 20)]
    ),
}
# Each takes the whole table and the cut.
SAVED = {
    "plain": lambda t, cut: cut(t),
    "BH": lambda t, cut: cut(bh(t)),
    "BH after the cut": lambda t, cut: bh(cut(t)),
    "Bonferroni, rounded": lambda t, cut: digits(cut(bonferroni(t)), 3),
    "-log10 p": lambda t, cut: (c := cut(t)).assign(LOG10P=-np.log10(c.pop("pvalue"))),
    "z": lambda t, cut: (c := cut(t)).assign(z=z_of(c)).drop(columns="pvalue"),
}


def outcome(frame):
    """None for a question, or else whether Simes' test, the boldest here, finds anything."""
    try:
        found = interpret(Table(frame.reset_index(drop=True)), Choices())
    except Question:
        return None
    ranks = np.arange(1, len(found.values) + 1)
    return bool((np.sort(found.values) * found.hypotheses <= ALPHA * ranks).any())


def seeded(name):
    return np.random.default_rng(zlib.crc32(name.encode()))


def check(name, outcomes):
    false, asked = outcomes.count(True), outcomes.count(None)
    print(f"{name}: {false} false and {asked} asked of {len(outcomes)}")
    assert false <= stats.binom.isf(0.002, len(outcomes), ALPHA)


@pytest.mark.parametrize("name", CUTS)
def test_noise_that_was_cut(name):
    rng, outcomes = seeded(name), []
    for _ in range(RUNS):
        whole = study(rng, rng.choice([30, 100, 500, 2000]))
        if CUTS[name](whole, rng)["pvalue"].notna().any():
            for save in SAVED.values():
                outcomes.append(outcome(save(whole.copy(), lambda t: CUTS[name](t, rng))))
    check(name, outcomes)


@pytest.mark.parametrize("name", RESHAPED)
def test_noise_that_was_reshaped(name):
    rng = seeded(name)
    sizes = rng.choice([30, 100, 500, 2000], 3 * RUNS)
    check(name, [outcome(RESHAPED[name](study(rng, size), rng)) for size in sizes])


def test_e_values_that_were_cut():
    rng, passed = seeded("e"), 0
    for cut in np.tile([1, 3, 20], RUNS):
        e = np.exp(2 * rng.standard_normal(2000) - 2)
        try:
            interpret(Table(pd.DataFrame({"e": [*e[e > cut], 0.1]})), Choices(kind="e"))
            passed += 1
        except Question:
            pass
    assert passed == 0


def deseq2(t, rng):
    t = t.assign(pvalue=t["pvalue"].where(rng.random(len(t)) > 0.3))
    return t.assign(padj=bh(t[rng.random(len(t)) > 0.3])["padj"])


def discrete(t, rng):
    counts = rng.poisson(rng.lognormal(1.5, 1, len(t))) + 1
    up = rng.binomial(counts, np.where(t["pvalue"] < 1e-3, 0.95, 0.5))
    p = np.minimum(1, 2 * stats.binom.cdf(np.minimum(up, counts - up), counts, 0.5))
    return bh(t.assign(pvalue=p, log2FC=np.log2((up + 0.5) / (counts - up + 0.5))))


def contrasts(t, rng):
    first, second = t[: len(t) // 2], t[len(t) // 2 :]
    return pd.concat([bh(first).assign(contrast="a"), bh(second).assign(contrast="b")])


COMPLETE = {
    "plain": lambda t, rng: t,
    "BH": lambda t, rng: bh(t),
    "BY": lambda t, rng: t.assign(padj=stats.false_discovery_control(t["pvalue"], method="by")),
    "Storey": lambda t, rng: t.assign(qvalue=0.7 * bh(t)["padj"]),
    "Bonferroni": lambda t, rng: bonferroni(t),
    "Holm, 3 digits": lambda t, rng: digits(holm(t), 3),
    "Hochberg": lambda t, rng: hochberg(t),
    "BH, 2 digits": lambda t, rng: digits(bh(t), 2),
    "BH, 3 decimals": lambda t, rng: bh(t).round(3),
    "DESeq2": deseq2,
    "discrete": discrete,
    "permutations": lambda t, rng: bh(permuted(t, rng, 1000)),
    "a hill": lambda t, rng: pd.concat(
        [t, t.assign(gene=t["gene"] + "x", pvalue=rng.uniform(0.5, 0.7, len(t)))]
    ),
    "two contrasts": contrasts,
    "ns": replaced(0.05, "ns"),
    "z": lambda t, rng: bh(t).assign(z=z_of(t).round(2)).drop(columns="pvalue"),
    "odds ratios": lambda t, rng: t.assign(OR=np.exp(t["log2FC"])).drop(columns="log2FC"),
}


def test_complete_tables_are_seldom_asked_about():
    rng, asked = seeded("complete"), dict.fromkeys(COMPLETE, 0)
    for _ in range(2 * RUNS):
        count, signals = rng.choice([20, 50, 200, 2000]), rng.choice([0, 0.05, 0.2, 0.5])
        whole = study(rng, count, signals, rng.uniform(2, 6))
        for name, save in COMPLETE.items():
            asked[name] += outcome(save(whole, rng)) is None
    print(f"asked of {2 * RUNS}: {asked}")
    assert sum(asked.values()) < 0.03 * 2 * RUNS * len(COMPLETE)

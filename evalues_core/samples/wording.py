"""What was done with raw samples, what to doubt, and why nothing was found, in plain words."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from evalues_core.inference.evidence import Evidence
from evalues_core.samples import factors
from evalues_core.samples.joint import MIN_DF
from evalues_core.samples.layout import Layout
from evalues_core.samples.moderation import follows_trend
from evalues_core.samples.reading import MIN_LABELLINGS, Reading
from evalues_core.samples.relabelling import Labellings
from evalues_core.samples.tested import Tested
from evalues_core.samples.values import Prepared
from evalues_core.support.phrases import counted, listed, quoted

_LOPSIDED = 0.85


def effect_name(layout: Layout) -> str:
    if layout.compare:
        return f"effect ({' minus '.join(layout.compare)})"
    return {
        "groups": "effect (highest group minus lowest)",
        "trait": f"effect (per unit of {layout.group})",
        "one-sample": "effect (mean minus 0)",
    }[layout.kind]


def statistic_name(layout: Layout) -> str:
    return "F" if len(layout.groups) > 2 else "t"


def conversion(reading: Reading, prepared: Prepared) -> str:
    return " ".join([_comparison(reading), *_blocks(reading.layout), prepared.account])


def model(reading: Reading, prepared: Prepared, labellings: Labellings, tested: Tested) -> str:
    if reading.test == "model":
        return _model(labellings, weighted=follows_trend(prepared.depths, tested.usable))
    return _relabelling(reading.layout, labellings)


def _comparison(reading: Reading) -> str:
    layout = reading.layout
    samples, column = counted(len(layout.used), "sample"), quoted(layout.group)
    scale = "" if reading.values == "as-is" else ", in log₂"
    if layout.kind == "one-sample":
        return f"Tested {samples} against zero. The effect is their mean{scale}."
    if layout.kind == "trait":
        return (
            f"Tested {samples} for a straight-line trend with {column}. The effect is the change "
            f"for each unit more of it{scale}."
        )
    sizes = Counter(layout.used[layout.group])
    *others, last = (f"{quoted(g)} ({counted(sizes[g], 'sample')})" for g in layout.groups)
    if layout.compare:
        effect = " minus ".join(map(quoted, layout.compare))
        return f"Compared {others[0]} with {last}. The effect is {effect}{scale}."
    return (
        f"Tested for any difference among {', '.join(others)} and {last}. The effect is the "
        f"highest group's mean minus the lowest's{scale}; for a direction, compare two groups."
    )


def _blocks(layout: Layout) -> Iterator[str]:
    design, name = layout.arrangement.design, quoted(layout.block)
    if layout.arrangement.is_averaged:
        yield (
            f"The samples of each {name} have the same label, so they were averaged and count as "
            f"one: {design.samples:,} in all."
        )
    elif len(design.block_sizes) > 1:
        noun = "pair" if set(design.block_sizes) == {2} else "block"
        blocks = counted(len(design.block_sizes), noun)
        yield f"Samples were compared only within the {blocks} of {name}."
    else:
        yield "The samples count as independent, with no pairs or batches."


def _relabelling(layout: Layout, labellings: Labellings) -> str:
    within = " within their block" if len(labellings.design.block_sizes) > 1 else ""
    move, assumption = "relabellings", f"the samples are interchangeable{within}"
    if layout.kind == "one-sample":
        move, assumption = "sign flips", "each sample is as likely to have all its signs reversed"
    how = f"{labellings.limit:,} random {move} (seed {labellings.seed})"
    how = f"all {labellings.count:,} {move}" if labellings.enumerated else how
    name = statistic_name(layout)
    return (
        f"Each feature has the p-value of an ordinary {name} test. The permutation method "
        f"calibrates them on {how} of the samples. It assumes only that, as far as the features "
        f"with no effect go, {assumption}; the features may depend on each other in any way. "
        f"Every other method takes the p-values at face value, which also needs roughly normal "
        "noise of equal spread in all samples."
    )


def _model(labellings: Labellings, *, weighted: bool) -> str:
    ways = labellings.design.distinct_labellings
    reason = (
        f"These samples can be labelled in only {counted(ways, 'distinct way')}, too few to "
        "calibrate on, so each"
        if ways < MIN_LABELLINGS
        else "Each"
    )
    trend = ", and low values weighing less as in voom" if weighted else ""
    return (
        f"{reason} feature was tested by a linear model, with its variance moderated towards the "
        f"other features' as in limma{trend}. Every method's bound rests on that model: "
        "independent samples, roughly normal noise of the same spread in every group, and "
        "variances that come from one smooth distribution."
    )


def notes(reading: Reading, prepared: Prepared, tested: Tested) -> Iterator[str]:
    layout = reading.layout
    yield from (*reading.table.notes, *reading.sheet.notes, *reading.numbers[1])
    for column in filter(None, (layout.group, *layout.block_columns)):
        rows = layout.sheet if column == layout.group else layout.labelled
        if blank := rows.index[rows[column] == ""].tolist():
            count = counted(len(blank), "sample")
            yield f"Left out {count} with no {quoted(column)}: {listed(blank)}."
    found = factors.levels(layout.sheet[layout.group]) if layout.groups else []
    if others := [group for group in found if group not in layout.groups]:
        yield f"Left out the samples of {listed(others)}, which are not in this comparison."
    if numeric := [
        name
        for name in reading.annotations
        if name in reading.table.numeric_columns and name != reading.id_column
    ]:
        yield f"Took {listed(numeric)} to describe the features, not to be samples."
    if gapped := int((np.isnan(prepared.values).any(axis=0) & tested.usable).sum()):
        yield (
            f"Tested {counted(gapped, 'feature')} with missing values on the samples that have "
            "one. Nothing was filled in."
        )
    if idle := int((~tested.usable).sum()):
        least = 1 if tested.joint_null is None else MIN_DF
        yield (
            f"Gave p = 1 to {counted(idle, 'feature')} with no variation, or with so many missing "
            f"values that under {counted(least, 'degree')} of freedom remained."
        )


def warnings(reading: Reading, prepared: Prepared, tested: Tested) -> Iterator[str]:
    yield from reading.sheet.warnings
    yield from _design_warnings(reading.layout)
    design = reading.layout.arrangement.design
    yield from prepared.warnings
    if design.kind == "groups" and prepared.depths is not None:
        means = [prepared.depths[design.labels == g].mean() for g in np.unique(design.labels)]
        if np.ptp(means) > 1:
            yield (
                f"One group was sequenced {2 ** np.ptp(means):.1f} times as deeply as another. "
                "Scaling corrects the means but not the noise, so low counts may seem to differ."
            )
    if design.kind == "one-sample" and np.nanmin(prepared.values) >= 0:
        yield (
            "No value is negative, so every feature differs from zero. This test is meant for "
            "differences or log ratios."
        )
    elif (
        reading.values != "counts"
        and design.effects == 1
        and (share := _one_way(tested)) > _LOPSIDED
    ):
        yield (
            f"{100 * share:.0f}% of all features move the same way, as they do when samples are "
            "not normalised. If these are counts, say so; otherwise check their scaling."
        )
    if perfect := int(np.isinf(tested.statistic).sum()):
        yield (
            f"There is no noise at all in {counted(perfect, 'feature')}, which gives an infinite "
            "statistic. The permutation method allows for that, but no other does."
        )


def _one_way(tested: Tested) -> float:
    effects = tested.effect[tested.usable & (tested.effect != 0)]
    up = float(np.mean(effects > 0)) if len(effects) >= 100 else 0.5
    return max(up, 1 - up)


def _design_warnings(layout: Layout) -> Iterator[str]:
    rows, blocks = layout.used, layout.block_columns
    cells = len(rows[blocks].drop_duplicates()) if blocks else 1
    # A column that is constant within each block has been allowed for with them.
    if ignored := [
        name
        for name in layout.likely_blocks
        if name not in blocks and len(rows[[*blocks, name]].drop_duplicates()) > cells
    ]:
        yield (
            f"Ignored what looks like pairs or batches: {listed(ignored)}. If samples that share "
            "one resemble each other, the guarantee may not hold."
        )
    is_subject = any(map(factors.is_named_subject, blocks)) and not layout.arrangement.is_averaged
    if is_subject and layout.groups and rows.duplicated([*blocks, layout.group]).any():
        yield (
            f"Several samples have the same {quoted(layout.block)} and group, and count as "
            "independent. If they are repeats, average them first: the bounds would be too high."
        )
    sizes = Counter(rows[layout.group]) if layout.group and layout.kind != "trait" else {}
    if layout.kind == "one-sample" and len(sizes) > 1:
        yield f"The groups {listed(sorted(sizes))} were tested against zero together, as one."
    elif single := [group for group in layout.groups if sizes[group] == 1]:
        yield f"Only one sample is in {listed(single)}. Check the groups' spelling."


def if_none(layout: Layout, labellings: Labellings, tested: Tested) -> str:
    small, size = int((tested.p <= 0.05).sum()), int(tested.usable.sum())
    parts = [
        f"Of {counted(size, 'feature')}, {small:,} reach p ≤ 0.05, where chance alone would give "
        f"about {size / 20:,.0f}."
    ]
    if tested.joint_null is None:
        parts.append(
            f"With {counted(labellings.design.samples, 'sample')}, only large and consistent "
            "effects can be certified. The model can reach any level; relabelling these samples "
            f"could reach none below {_level(labellings.smallest_level)}."
        )
    else:
        parts += _reach(labellings, Evidence(p=tested.p, joint_null=tested.joint_null))
    help_of = "" if layout.block else ", and so would naming any pairs or batches"
    parts.append(
        f"A bound of 0 does not show that nothing differs. More samples would help{help_of}."
    )
    return " ".join(parts)


def _reach(labellings: Labellings, evidence: Evidence) -> Iterator[str]:
    least, ways = labellings.smallest_level, labellings.design.distinct_labellings
    if ways > labellings.count:
        yield (
            f"With {counted(labellings.limit, 'relabelling')}, the smallest level that can be "
            f"reached is {_level(least)}; a lower one takes more of them."
        )
    else:
        yield (
            f"These samples can be labelled in only {counted(ways, 'distinct way')}, so the "
            f"smallest level that can be reached is {_level(least)}; a lower one takes more "
            "samples, or the linear model with its further assumptions."
        )
    share = float(evidence.test().vector(columns=[0])[0])
    yield f"Of all the labellings tried, {_level(share)} look at least as strong as the real one."


def _level(share: float) -> str:
    return f"{100 * share:.3g}%"

"""Matrices and sample sheets as users give them."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from evalues_core.examples import EXAMPLES
from evalues_core.samples import Plan, guess_sheet, sample_hypotheses, suggest_plan
from evalues_core.samples.values import recognise
from evalues_core.tables import Question, read_table

NAMES = [f"s{i:02}" for i in range(16)]
SHEET = pd.DataFrame({"sample": NAMES, "treatment": ["placebo", "drug"] * 8})
PATIENTS = SHEET.assign(patient=np.repeat(list("ABCDEFGH"), 2))


def table(frame):
    return None if frame is None else read_table(frame.to_csv(index=False).encode())


def matrix(names=NAMES, values=None):
    """The first 30 features are 3 higher in every second sample."""
    if values is None:
        values = np.random.default_rng(1).normal(8, 1, (300, len(names))).round(3)
        values[:30, 1::2] += 3
    frame = pd.DataFrame(values, columns=names)
    frame.insert(0, "gene", [f"g{i}" for i in range(len(frame))])
    return frame


def run(frame=None, sheet=SHEET, **plan):
    """The hypotheses, after checking that the stored form of the plan gives the same."""
    tables = table(matrix() if frame is None else frame), table(sheet)
    stored = Plan.model_validate_json(suggest_plan(*tables, Plan(**plan)).model_dump_json())
    found = sample_hypotheses(*tables, Plan(**plan))
    assert same(found, sample_hypotheses(*tables, stored))
    assert suggest_plan(*tables, stored) == stored
    return found


def same(one, other):
    told = [(h.conversion, h.notes, h.warnings, h.if_none) for h in (one, other)]
    vectors = [
        h.evidence().test().vector(columns=range(min(9, h.hypotheses))) for h in (one, other)
    ]
    return (
        told[0] == told[1]
        and one.table.frame.equals(other.table.frame)
        and np.array_equal(*vectors)
    )


def question(frame=None, sheet=SHEET, **plan):
    with pytest.raises(Question) as raised:
        run(frame, sheet, **plan)
    asked = raised.value
    assert asked.option in Plan.model_fields and "--" not in str(asked)
    assert all(Plan(**plan).changed(**changes) for changes in asked.answers.values())
    return asked


def effects(found):
    return found.column(found.effect_column).to_numpy()


def counts(samples, seed=1, features=2000, changed=100, fold=4):
    """Negative binomial reads at uneven depths. The changed genes are all higher."""
    random = np.random.default_rng(seed)
    means = np.exp(random.normal(4, 2, (features, 1))) * random.uniform(0.6, 1.6, samples)
    means[:changed, 1::2] *= fold
    shapes = 1 / random.uniform(0.02, 0.1, (features, 1))
    return random.poisson(means * random.gamma(shapes, 1 / shapes, means.shape))


def test_the_plan_needs_no_table_library():
    code = "import sys; from evalues_core.samples import Plan; "
    code += "print({'pandas', 'pyarrow'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_golub_from_its_column_names():
    found = sample_hypotheses(EXAMPLES["golub"].read(), None, Plan())
    test = found.evidence().test()
    assert "'ALL' (27 samples) with 'AML' (11 samples)" in found.conversion
    assert list(found.table.frame) == ["gene", "effect (ALL minus AML)", "t", "p"]
    assert test.method.name == "permutation" and found.choices is None
    assert test.bound() > 500 and test.largest_top(0.9) > 450


def test_the_control_is_the_baseline_unless_the_plan_says():
    found, turned = run(), run(compare=("placebo", "drug"))
    assert found.effect_column == "effect (drug minus placebo)" and effects(found)[:30].min() > 1
    assert effects(turned) == pytest.approx(-effects(found))
    assert 25 <= found.evidence().test().bound() <= 30


def test_no_order_of_rows_or_columns_matters():
    shuffled = PATIENTS.sample(frac=1, random_state=1)[["patient", "treatment", "sample"]]
    plan = {"block": "patient", "relabellings": 99}
    assert same(run(sheet=PATIENTS, **plan), run(matrix().iloc[:, ::-1], shuffled, **plan))


def test_mismatches_are_named():
    found = run(sheet=SHEET.replace({"s03": "s3", "s04": "S04.bam"}))
    assert "'s3'" in found.warnings[0] and any("'s03'" in note for note in found.notes)
    assert "'drug' (7 samples) with 'placebo' (8 samples)" in found.conversion


@pytest.mark.parametrize(
    ("frame", "sheet", "cause"),
    [
        (matrix(), SHEET.assign(sample=[f"x{i}" for i in range(16)]), "'s00'.*'x0'"),
        (matrix(), pd.concat([SHEET, SHEET[:1].assign(treatment="drug")]), "disagree about 's00'"),
        (matrix(), SHEET[1:].set_axis(["s00", "placebo"], axis=1), "headings"),
        (matrix().set_index("gene").T.reset_index(), SHEET, "Transpose"),
        (matrix().assign(s05=[*range(299), "failed"]), SHEET, "row 301.*'s05'.*'failed'"),
        (matrix().assign(s05=[-np.inf, *range(299)]), SHEET, "row 2.*'s05'.*inf"),
        (matrix().assign(s05=np.nan), SHEET, "'s05' has no values"),
        (matrix(values=counts(16)).assign(s05=0), SHEET, "no counts in 's05'"),
        (matrix(), SHEET[:2], "no replicates"),
        (matrix(["a_1", "a_2", "b_1", "b_2"]).assign(b_1=["low", *range(299)]), None, "'low'"),
        (matrix(["only"]), None, "a column of numbers for each sample"),
    ],
)
def test_bad_input_is_refused_with_its_cause(frame, sheet, cause):
    with pytest.raises(ValueError, match=cause):
        run(frame, sheet)


@pytest.mark.parametrize("corner", ["", "gene"])
def test_samples_may_be_named_by_numbers(corner):
    names = [f"0{100 + i}" for i in range(16)]
    found = run(matrix(names).rename(columns={"gene": corner}), SHEET.assign(sample=names))
    assert found.values == pytest.approx(run().values) and found.ids[0] == "g0"


def test_row_numbers_are_not_taken_for_numbered_samples():
    frame = matrix([str(i) for i in range(16)])
    sheet = SHEET.assign(sample=range(16))[::-1].reset_index(drop=True).reset_index(names="")
    assert effects(run(frame, sheet))[:30].min() > 1
    with pytest.raises(ValueError, match="they disagree"):
        run(frame, sheet.rename(columns={"sample": "tube"}))


def test_a_blank_group_leaves_a_sample_out_but_none_is_a_group():
    found = run(sheet=SHEET.assign(treatment=["None", "drug"] * 7 + ["", "NA"]))
    assert found.effect_column == "effect (drug minus None)"
    assert "Left out 2 samples with no 'treatment': 's14', 's15'." in found.notes


@pytest.mark.parametrize("name", ["patient", "celltype"])
def test_pairs_are_asked_about_by_name_or_by_shape(name):
    sheet = PATIENTS.rename(columns={"patient": name})
    asked = question(sheet=sheet)
    assert (asked.option, asked.candidates) == ("block", (name,))
    paired, ignored = (run(sheet=sheet, **changes) for changes in asked.answers.values())
    values = matrix()[NAMES].to_numpy().T
    assert paired.values == pytest.approx(stats.ttest_rel(values[1::2], values[::2]).pvalue)
    assert "8 pairs" in paired.conversion and "all 256" in paired.model
    assert not paired.warnings and name in ignored.warnings[0]


def test_batches():
    sheet = SHEET.assign(SeqBatch=[1] * 6 + [2] * 10, sex=list("FFMM") * 4, age=range(40, 56))
    assert question(sheet=sheet).candidates == ("SeqBatch",)
    assert "4 blocks" in run(sheet=sheet, block="seqbatch+sex").conversion
    assert "SeqBatch" in run(sheet=sheet, block="sex").warnings[0]
    assert "told apart" in str(question(sheet=SHEET.assign(batch=[1, 2] * 8), block="batch"))
    assert question(sheet=sheet, block="treatment").option == "block"
    assert question(sheet=sheet, block="lane").option == "block"


def test_replicates_of_one_subject_count_once():
    sheet = SHEET.assign(mouse=list("ABABCDCDEFEFGHGH"))
    assert question(sheet=sheet).option == "block"
    found = run(sheet=sheet, block="mouse", test="permutation")
    means = matrix()[NAMES].T.groupby(sheet["mouse"].to_numpy()).mean().to_numpy()
    assert found.values == pytest.approx(stats.ttest_ind(means[1::2], means[::2]).pvalue)
    assert "averaged" in found.conversion and "all 70" in found.model


def test_numbers_as_groups_or_as_a_trait():
    sheet = SHEET.assign(treatment=[0, 10, 0, 20] * 4)
    assert question(sheet=sheet).option == "design"
    assert "F" in run(sheet=sheet, design="groups").table.frame
    assert run(sheet=sheet, design="trait").effect_column == "effect (per unit of treatment)"
    assert run(sheet=sheet, compare=(20, 0)).effect_column == "effect (20 minus 0)"
    assert "trend" in run(sheet=SHEET.assign(treatment=np.arange(16) * 1.5)).conversion
    assert run(sheet=SHEET.assign(treatment=[0, 1] * 8)).effect_column == "effect (1 minus 0)"


def test_open_choices_are_asked():
    two = SHEET.rename(columns={"treatment": "arm"}).assign(sex=list("FFMM") * 4)
    assert question(sheet=two).candidates == ("arm", "sex")
    assert run(sheet=two, compare=("F", "M")).effect_column == "effect (F minus M)"
    assert question(compare=("drug", "Placebo")).candidates == ("drug", "placebo")
    assert question(group="arm").option == "group"
    assert question(sheet=None).option == "group"
    assert question(sheet=SHEET.assign(treatment="drug")).option == "group"
    assert question(design="trait").option == "design"
    assert question(design="trait", compare=("drug", "placebo")).option == "compare"
    assert question(id_column="s00").option == "id_column"
    assert question(matrix().assign(s01=-1.5), values="log").option == "values"


def test_one_sample_against_zero():
    frame = matrix()
    assert "No value is negative" in run(frame, None, design="one-sample").warnings[0]
    frame[NAMES] -= 8
    found = run(frame, guess_sheet(table(frame)), design="one-sample")
    assert found.values == pytest.approx(stats.ttest_1samp(frame[NAMES].T, 0).pvalue)
    assert "sign flips" in found.model and not found.warnings


@pytest.mark.parametrize(
    ("names", "groups"),
    [
        ("ctl_1 ctl_2 trt_1 trt_2", "ctl ctl trt trt"),
        ("WT1 WT2 KO1 KO2 blank", "WT WT KO KO -"),
        ("day0_rep1 day0_rep2 day7_rep1 day7_rep2", "day0 day0 day7 day7"),
        ("T0_1 T0_2 T1_1 T1_2 T2_1 T2_2", "T0 T0 T1 T1 T2 T2"),
        ("wt.A wt.B wt.C ko.A ko.B ko.C", "wt wt wt ko ko ko"),
        ("P1_T P1_N P2_T P2_N P3_T P3_N", "T N T N T N"),
        ("pre_P1 post_P1 pre_P2 post_P2", "pre post pre post"),
        ("a_1_count a_2_count b_1_count b_2_count", "a a b b"),
        ("/d/a_1/a_1.bam /d/a_2/a_2.bam /d/b_1/b_1.bam /d/b_2/b_2.bam", "a a b b"),
        ("a1/hits.bam a2/hits.bam b1/hits.bam b2/hits.bam", "a a b b"),
        ("a_1_S1 a_2_S2 b_1_S3 b_2_S4", "a a b b"),
        ("case case control control", "case case control control"),
        ("GSM101 GSM102 GSM111 GSM112", "- - - -"),
        ("11 12 21 22", "- - - -"),
    ],
)
def test_groups_are_guessed_from_names(names, groups):
    sheet = guess_sheet(table(matrix(names.split()).assign(Length=500, EntrezID=range(300))))
    assert sheet["group"].replace("", "-").tolist() == groups.split()
    assert ("subject" in sheet) == ("P1" in names)


def test_a_series_matrix_gives_its_groups_and_pairs():
    head = [
        ["!Series_title", "made up"],
        ["!Sample_title", *"wxyz"],
        ["!Sample_geo_accession", "GSM1", "GSM2", "GSM3", "GSM4"],
        ["!Sample_characteristics_ch1", *["tissue: tumour", "tissue: normal"] * 2],
        ["!Sample_characteristics_ch1", "patient: A", "patient: A", "patient: B", "patient: B"],
        ["!series_matrix_table_begin"],
    ]
    body = matrix(head[2][1:]).rename(columns={"gene": "ID_REF"}).to_csv(sep="\t", index=False)
    series = read_table(("".join("\t".join(row) + "\n" for row in head) + body).encode())
    assert guess_sheet(series)["group"].tolist() == ["tumour", "normal"] * 2
    with pytest.raises(Question, match="'patient'"):
        sample_hypotheses(series, table(guess_sheet(series)), Plan())


def test_annotations_come_along_and_keep_out_of_the_way():
    found = run(matrix().assign(Length=500, p="short arm"))
    assert list(found.table.frame)[2:] == ["t", "p", "Length", "p (in the file)"]
    assert found.ids[0] == "g0"


def test_few_counted_samples_go_to_the_model():
    frame = matrix(NAMES[:6], counts(6))
    frame.loc[len(frame)] = ["__no_feature", *[10**7] * 6]
    found = run(frame, SHEET[:6])
    test = found.evidence().test()
    assert found.joint_null is None and test.method.name == "grid-harmonic"
    assert "only 10 distinct ways" in found.model and "read as counts" in found.conversion
    assert found.hypotheses + found.missing == 2001 and "__no_feature" not in set(found.ids)
    assert 50 < test.bound() <= (found.rows < 100).sum()
    assert np.median(effects(found)[found.rows < 100]) == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize(("samples", "fold"), [(6, 4), (40, 4), (40, 1.3)])
def test_many_changes_in_one_direction_do_not_shift_the_rest(samples, fold):
    names = [f"{'ab'[i % 2]}_{i}" for i in range(samples)]
    found = run(matrix(names, counts(samples, changed=500, fold=fold)), None, relabellings=199)
    nulls = found.rows >= 500
    assert abs(found.column("t")[nulls].mean()) < 0.25
    assert found.evidence().test().bound(nulls) == 0


def test_filter_and_scale_do_not_see_the_labels():
    frame = matrix(values=counts(16))
    other = SHEET.assign(treatment=["drug"] * 8 + ["placebo"] * 8)
    found = [run(frame, sheet, relabellings=20_000) for sheet in (SHEET, other)]
    assert np.array_equal(found[0].rows, found[1].rows)
    assert found[0].joint_null.pivots == pytest.approx(found[1].joint_null.pivots, abs=1e-3)


def test_doubts_about_counts_are_told():
    reads = counts(16)
    assert not run(matrix(values=reads)).warnings
    assert "as deeply" in run(matrix(values=reads * np.tile([1, 5], 8))).warnings[0]
    reads[np.arange(2000), np.arange(2000) % 16] = 0
    sparse = run(matrix(values=reads))
    assert "by their totals" in sparse.conversion and "Few features" in sparse.warnings[0]


def test_values_are_recognised():
    random, reads = np.random.default_rng(1), counts(6) * 1.0
    skewed = np.exp(random.normal(5, 2, reads.shape))
    shared = np.where(random.random(reads.shape) < 0.5, reads * 1.013, reads)
    cases = {
        "counts": [reads, shared],
        "log": [skewed, (1e5 * skewed).round(), np.where(reads == 0, 0, skewed)],
        "as-is": [np.log(skewed), skewed - 50, reads % 3, random.random(reads.shape)],
    }
    for kind, matrices in cases.items():
        assert [recognise(values) for values in matrices] == [kind] * len(matrices)


def test_zero_intensities_are_missing():
    values = 2 ** (matrix()[NAMES].to_numpy() + 12)
    values[40:60, 3] = 0
    found = run(matrix(values=values), values="log")
    assert "counts as missing" in found.conversion
    assert any("20 features with missing" in note for note in found.notes)


@pytest.mark.parametrize(
    ("samples", "plan", "reason"),
    [
        (16, {"relabellings": 9}, "reached is 10%; a lower one takes more of them"),
        (6, {"test": "permutation"}, "reached is 10%; a lower one takes more samples"),
        (6, {}, "With 6 samples, only large"),
        (16, {}, "chance alone would give about 14"),
    ],
)
def test_an_empty_result_is_explained(samples, plan, reason):
    found = run(matrix(NAMES[:samples])[30:], SHEET[:samples], **plan)
    assert found.evidence().test().bound() == 0 and reason in found.if_none

import io

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from evalues_core import analyse, closed_test
from tests.browser.harness import (
    ROOT,
    chart,
    choose,
    download,
    drag,
    enter,
    finding,
    go,
    point,
    press,
    upload,
)
from tests.samples import GMT, HOSTILE, csv, genes

AWKWARD = ROOT / "tests" / "tables" / "awkward"
TABLE = genes()
TEST = closed_test(p=TABLE.pvalue)


def with_genes(visit):
    page = visit("/data")
    upload(page, "genes.csv", csv(TABLE))
    expect(finding(page)).to_contain_text(f"At least {TEST.bound()} of the 400 genes")
    return page


def expect_set(page, mask):
    expect(finding(page)).to_contain_text(
        f"At least {TEST.bound(mask)} of the {np.sum(mask)} genes in"
    )


def test_an_upload_survives_a_bad_file_an_example_and_a_change_of_page(visit):
    page = with_genes(visit)
    chart(page)
    own = finding(page).inner_text()
    upload(page, "broken.csv.gz", b"\x1f\x8b\x08 not really")
    expect(page.get_by_role("alert")).to_contain_text("'broken.csv.gz' was not opened")
    expect(finding(page)).to_have_text(own)
    press(page, "Breast cancer")
    expect(finding(page)).to_contain_text("At least 1 of the 3,170")
    for name in ("Raw samples", "Sets", "Raw samples", "Your data"):
        go(page, name)
        expect(page.get_by_role("slider", name="Level α")).to_have_attribute("aria-valuetext", "5%")
    press(page, "genes.csv")
    expect(finding(page)).to_have_text(own)
    go(page, "Raw samples")
    go(page, "Sets")
    expect(page.locator(".ev-terms").first).to_contain_text("genes.csv")
    go(page, "Raw samples")
    press(page, "Choose a set from this table →")
    expect(chart(page, "volcano")).to_contain_text("AML minus ALL")


def test_a_filtered_list_gets_a_question_and_no_bound(visit):
    page, hits = visit("/data"), TABLE.pvalue[TABLE.pvalue < 0.05]
    press(page, "Or paste values")
    page.get_by_label("A column of values, or a table").fill("\n".join(map(str, hits)))
    press(page, "Use these")
    expect(page.get_by_role("alert")).to_contain_text("How many tests were run in all?")
    expect(page.locator(".ev-chart")).to_have_count(0)
    enter(page, "Tests run in all", 400)
    expect(finding(page)).to_contain_text(
        f"At least {closed_test(p=hits, total=400).bound()} of the 400"
    )


def test_the_column_and_its_kind_are_asked_for(visit):
    page = visit("/data")
    upload(page, "factors.csv", b"model,BF10,BF01\na,500,0.002\nb,0.5,2\n")
    choose(page, "Column", "BF10")
    choose(page, "It holds", "Bayes factor")
    press(page, "These are all the tests")
    expect(finding(page)).to_contain_text("At least 1 of the 2 hypotheses")


def test_every_way_of_choosing_a_set(visit):
    page = with_genes(visit)
    go(page, "Sets")
    expect(chart(page, "volcano")).to_contain_text("log2FoldChange")
    enter(page, "How many of the strongest", 80)
    expect_set(page, TABLE.pvalue.rank() <= 80)
    press(page, "Thresholds")
    enter(page, "Value 2", 1.5)
    expect_set(page, (TABLE.padj < 0.05) & (TABLE.log2FoldChange.abs() > 1.5))
    page.get_by_label("Name for this set").fill(HOSTILE[0])
    press(page, "Keep this set")
    drag(page, point(page, 4, 40, name="volcano"), point(page, 6.9, 88, name="volcano"))
    expect_set(page, TABLE.log2FoldChange > 4)
    press(page, "Largest mostly true")
    expect_set(page, TABLE.pvalue.rank() <= TEST.largest_top(0.9))
    press(page, "List of IDs")
    page.get_by_label("IDs, one a line").fill("G5, G6, G300, absent")
    page.keyboard.press("Control+Enter")
    expect_set(page, TABLE.gene.isin(["G5", "G6", "G300"]))
    expect(page.get_by_text("Not in the table: 'absent'")).to_be_visible()
    press(page, "Groups")
    choose(page, "Look at one set", "$x$")
    expect_set(page, TABLE[HOSTILE[0]] == "$x$")
    expect(chart(page, "sets")).to_contain_text("<b>bold</b>")
    choose(page, "Weights", "weight")
    weighted = TEST.weighted_bound(TABLE.weight, TABLE[HOSTILE[0]] == "$x$")
    expect(page.locator(".ev-table tr").nth(1).locator("td").last).to_have_text(f"{weighted:g}")
    press(page, "Gene sets")
    upload(page, "sets.gmt", GMT.replace(b"G", b"S"))
    expect(page.get_by_role("alert")).to_contain_text("'symbol' matches 7")
    press(page, "Use that column for the IDs")
    expect_set(page, TABLE.index.isin([5, 6, 7, 8]))
    assert b'"\'=1+1",3,' in download(page, "All sets as CSV")
    go(page, "Simulate")
    go(page, "Sets")
    expect(page.get_by_role("table", name=HOSTILE[0])).to_be_visible()


def test_names_stay_text(visit):
    page = visit("/data")
    upload(
        page,
        HOSTILE[1].replace("/", ""),
        csv(TABLE[["gene", "pvalue"]].rename(columns={"pvalue": HOSTILE[0]})),
    )
    choose(page, "Column", HOSTILE[0])
    expect(page.locator(".ev-terms").first).to_contain_text(f"<b>bold<b>, column “{HOSTILE[0]}”")
    press(page, "Preview of the table")
    press(page, "Histogram of the p-values")
    chart(page, "histogram")
    press(page, "Each hypothesis: adjusted values, BH, BY and e-BH")
    assert b'\n"\'=1+1",' in download(page, "All of them as CSV")
    page.get_by_test_id("stDataFrame").last.hover()
    expect(page.get_by_role("button", name="Download as CSV")).to_have_count(0)
    expect(page.locator("img, b, .katex")).to_have_count(0)


def test_raw_samples_from_a_guessed_an_edited_and_an_uploaded_sheet(visit):
    page = visit("/samples")
    expect(finding(page)).to_contain_text("of the 3,051 genes are true")
    values = np.random.default_rng(0).standard_normal((60, 16))
    values[:20, :8] += 3
    names = [f"{group}_{k}" for group in ("drug", "placebo") for k in range(8)]
    frame = pd.DataFrame(values, columns=names).assign(gene=list(map("g{}".format, range(60))))
    upload(page, "typo.csv", csv(frame.astype(object).replace(values[3, 9], "oops")))
    expect(page.get_by_role("alert")).to_contain_text("sample 'placebo_1' holds 'oops'")
    upload(page, "samples.csv", csv(frame))
    expect(finding(page)).to_contain_text(f"At least {analyse(frame, raw=True).bound()} of the 60")

    press(page, "The samples and their groups")
    grid = page.get_by_test_id("stDataFrame").first.bounding_box()
    page.mouse.click(grid["x"] + grid["width"] / 2, grid["y"] + 52)
    page.wait_for_timeout(500)
    page.keyboard.press("Delete")
    expect(page.locator(".ev-terms", has_text="Compared")).to_contain_text("'drug' (7 samples)")

    sheet = pd.DataFrame({"sample": names, "arm": [n[:-2] for n in names]})
    sheet["patient"] = [f"P{name[-1]}" for name in names]
    upload(page, "sheet.csv", csv(sheet[::-1]), box=1)
    expect(page.get_by_role("alert")).to_contain_text("looks like pairs or batches")
    press(page, "Within each patient")
    paired = analyse(frame, samples=sheet, block="patient")
    expect(finding(page)).to_contain_text(f"At least {paired.bound()} of the 60")
    press(page, "Each hypothesis: adjusted values, BH, BY and e-BH")
    assert b'"effect (drug minus placebo)","t","p","e"' in download(page, "All of them as CSV")
    go(page, "Sets")
    expect(chart(page, "volcano")).to_contain_text("drug minus placebo")


def test_a_file_in_the_wrong_box_is_sent_to_its_place(visit):
    page = visit("/samples")
    upload(page, "genes.csv", csv(TABLE))
    expect(finding(page)).to_contain_text("of the 400 genes")
    assert page.url.endswith("/data")
    upload(page, "sets.gmt", GMT)
    expect(finding(page)).to_contain_text("of the 4 genes in “strong”")
    go(page, "Your data")
    upload(page, "counts.tsv", (AWKWARD / "counts_with_paths.tsv").read_bytes())
    press(page, "Open it under Raw samples")
    expect(page.locator(".ev-terms").first).to_contain_text("'trt' minus 'ctl'")


def test_sheets_and_earlier_uploads_keep_what_was_said_about_them(visit):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        TABLE[["symbol", "pvalue"]].to_excel(writer, sheet_name="A", index=False)
        TABLE[["symbol", "pvalue"]].tail(350).to_excel(writer, sheet_name="B", index=False)
    page = visit("/data")
    upload(page, "two.xlsx", book.getvalue())
    enter(page, "Tests run in all", 20_000)
    choose(page, "Sheet", "B")
    expect(finding(page)).to_contain_text("of the 350 genes")
    choose(page, "Sheet", "A")
    expect(finding(page)).to_contain_text("of the 20,000 genes")
    upload(page, "wrong.csv", b"name,colour\nrose,red\n")
    upload(page, "two.xlsx", book.getvalue())
    expect(finding(page)).to_contain_text("of the 20,000 genes")
    upload(page, "genes.csv", csv(TABLE))
    expect(finding(page)).to_contain_text("of the 400 genes")
    press(page, "two.xlsx")
    expect(finding(page)).to_contain_text("of the 20,000 genes")

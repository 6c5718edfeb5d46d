import pytest

from evalues_core import closed_test
from evalues_core.analysis import DataFile, Recipe
from evalues_core.analysis.rules import Top
from evalues_core.figures.view import View
from evalues_core.sharing.saved import Saved
from evalues_core.workspace.workspace import Workspace
from tests.pages.driver import page, run, tab_with, widget, words
from tests.samples import csv, genes
from ui import text

P = genes().pvalue


def with_table(frame=None):
    file = DataFile("genes.csv", csv(genes() if frame is None else frame))
    return tab_with(Saved(file, Recipe(), View()))


def says(app, method):
    return f"At least {closed_test(p=P, method=method).bound()} of the 400" in words(app)


def test_the_guides_answers_reach_the_table():
    tab = with_table()
    guide = page("guide", tab)
    run(widget(guide.button_group, "Can the tests depend on each other?").set_value("positive"))
    assert says(page("data", tab), "simes")
    assert "Simes, 95% confidence, valid under independence or" in words(page("sets", tab))


def test_the_dependence_is_set_beside_the_headline():
    app = page("data", with_table(), method=True)
    assert says(app, "grid-harmonic")
    for label, answer, method in [
        ("Can the tests depend on each other?", "none", "simes"),
        ("What signals do you expect?", "many-weak", "fisher"),
        ("Can the tests depend on each other?", "any", "grid-harmonic"),
    ]:
        app.session_state["method"] = True
        assert says(run(widget(app.button_group, label).set_value(answer)), method)


def test_a_value_that_comes_with_the_click_is_the_one_kept():
    app = page("sets", tab := with_table())
    widget(app.number_input, "How many of the strongest").set_value(17)
    widget(app.text_input, "Name for this set").set_value("mine")
    run(widget(app.button, "Keep this set").click())
    (kept,) = tab.workspace.shown().recipe.sets
    assert (kept.name, kept.rule) == ("mine", Top(size=17))
    run(widget(app.button, "Remove").click())
    assert not tab.workspace.shown().recipe.sets
    run(widget(app.button, "Undo").click())
    assert tab.workspace.shown().recipe.sets == (kept,)


@pytest.mark.parametrize("name", ["data", "sets", "samples"])
def test_lost_work_is_not_replaced_by_an_example(name):
    tab = tab_with()
    tab.workspace = Workspace(lost=True)
    shown = words(page(name, tab))
    assert "No table is open" in shown
    assert "At least" not in shown


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("Breast cancer", "Breast cancer"),
        ("a_b_c.csv", "` a_b_c.csv `"),
        ("`![x](y)``\n", "``` `![x](y)`` ```"),
    ],
)
def test_a_name_in_a_label_is_never_markup(name, label):
    assert text.plain(name) == label


def test_a_question_costs_one_click_and_can_be_taken_back():
    app = page("data", with_table(genes().head(15)[["gene", "pvalue"]]))
    assert "At least" not in words(app)
    run(widget(app.button, "These are all the tests").click())
    assert "of the 15 genes" in words(app)
    run(widget(app.button, "Ask me again").click())
    assert "One question before any bound" in words(app)


def test_a_contradicted_answer_is_said_beside_every_bound():
    app = page("data", tab := with_table(genes().head(30)))
    run(widget(app.button, "These are all the tests").click())
    for shown in (app, page("sets", tab)):
        assert "400" in shown.get("html")[0].proto.body

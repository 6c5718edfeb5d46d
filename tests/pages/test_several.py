import numpy as np

from evalues_core import analyse
from evalues_core.analysis import DataFile, Recipe, joining
from evalues_core.figures.view import View
from evalues_core.sharing.saved import Saved
from evalues_core.tables import Choices
from tests.pages.driver import page, run, tab_with, widget, words
from tests.several.making import history, study
from tests.several.test_family import WHOLE, limma, workbook
from tests.several.test_looks import two_arms


def file(name, frame):
    return DataFile(name, frame.to_csv(index=False).encode())


def opened(first, *more):
    tab = tab_with(Saved(first, Recipe(), View()))
    work = tab.workspace.shown()
    for further in more:
        work.files, work.recipe = joining.joined(work.files, work.recipe, further, Choices())
    return page("data", tab), tab


def press(app, start):
    return run(next(b for b in app.button if b.label.strip("` ").startswith(start)).click())


def answer(app, question, value):
    return run(widget(app.pills, question).set_value(value))


def test_contrasts_become_a_family_in_one_click(tmp_path):
    book = DataFile("all.xlsx", workbook(tmp_path).read_bytes())
    for table in (file("fit.csv", limma(tmp_path)), book):
        app = press(opened(table)[0], "Test all")
        assert f"At least {WHOLE.bound()} of the 900 " in words(app)
        assert "of the 900 " not in words(press(app, "Read it as one list"))


def test_plain_answers_pick_the_rule():
    first, second = study(1), study(2).query("pvalue < 0.05")
    app, tab = opened(file("a.csv", first), file("b.csv", second))
    app = answer(app, "What do you want to know?", "any")
    app = answer(app, "Do the studies share samples?", "apart")
    app = answer(app, "Was the number of studies fixed in advance?", "open")
    assert "Table 2, “b.csv”: The list may be filtered" in words(app)
    app = run(widget(app.number_input, "Tests run in all").set_value(300))
    expected = analyse([first, second], combine="continued", each=(2, "total", 300))
    assert expected.finding() in words(app)
    assert "fresh samples" in words(app)
    assert expected.terms() in words(page("sets", tab))
    app = answer(page("data", tab), "What do you want to know?", "all")
    assert "real in every one of them" in words(app)
    assert analyse(first).finding() in words(press(app, "Remove"))


def test_looks_are_followed_in_one_click_and_take_later_rows():
    long = history(1)
    app, tab = opened(file("long.csv", long[long.day < 9].assign(pvalue=0.5 + long.z / 100)))
    app = press(app, "Follow them")
    assert "You may stop whenever you like" in words(app)
    assert "matrix at “3”" in words(run(widget(app.slider, "Look").set_value(3)))
    assert "matrix at “4”" in words(press(app, "Play"))
    work, later = tab.workspace.shown(), file("later.csv", long[long.day > 8])
    work.files, work.recipe = joining.joined(work.files, work.recipe, later, Choices())
    assert analyse(long, look="day").finding() in words(page("data", tab))


def test_questions_about_looks_take_one_click():
    long = history(1)
    daily = long[["metric", "day"]].assign(e_value=np.exp(8 * study(1, 240, 0).logFC - 2))
    app = press(opened(file("daily.csv", daily))[0], "Follow them")
    assert "Does each row cover all the data so far?" in words(app)
    app = press(app, "Each look has its own e-value")
    assert analyse(daily, look="day", covers="new").finding() in words(app)


def test_the_control_arm_is_chosen_in_one_click():
    arms = two_arms("sd_", "1", "2")
    recipe = Recipe().with_options({"look": "day", "side": "greater"})
    app = press(page("data", tab_with(Saved(file("arms.csv", arms), recipe, View()))), "“1” is")
    assert analyse(arms, look="day", side="greater", control="1").finding() in words(app)

"""Figures for a paper: their size, their text, and that they show what the screen does."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from evalues_core import METHODS, analyse
from evalues_core.commands.main import main
from evalues_core.figures.display import Display
from evalues_core.figures.printed import sheet
from evalues_core.figures.printed.choices import FIGURES, WIDTHS
from evalues_core.figures.printed.writing import drawing, write
from evalues_core.figures.view import View, Viewport
from tests.samples import HOSTILE, RECIPE, genes, simulated

ANALYSIS = analyse(genes())
ANALYSIS.recipe = ANALYSIS.recipe.keeping(*RECIPE.sets, RECIPE.sets[0].changed(name="W" * 200))
DEEP = Viewport(first_row=199_000, last_row=200_000, first_column=10_000, last_column=13_000)


def drawn(display, show, width=1, chosen=None):
    draw = drawing(display, show, chosen)
    with sheet.opened(WIDTHS[width]) as paper:
        draw(paper)
        figure = paper.finished()
        figure.set_dpi(144)
        FigureCanvasAgg(figure).draw()
    return figure


def check_text(figure):
    texts = [*figure.texts]
    for axes in figure.axes:
        texts += [*axes.texts, *axes.get_xticklabels(), *axes.get_yticklabels()]
    texts = [text for text in texts if text.get_text()]
    assert min(text.get_fontsize() for text in texts) >= 7
    with sheet.opened(1):
        boxes = [(Text.get_window_extent(text).padded(-0.5), text.get_text()) for text in texts]
    for box, words in boxes:
        assert all(figure.bbox.contains(*corner) for corner in box.corners()), words
    assert [(a, b) for (one, a), (other, b) in combinations(boxes, 2) if one.overlaps(other)] == []


@pytest.mark.filterwarnings("error:Glyph")
@pytest.mark.parametrize("width", WIDTHS)
@pytest.mark.parametrize("show", FIGURES)
def test_text_is_legible_whole_and_apart(show, width):
    display = Display(ANALYSIS, View(methods=tuple(METHODS), difference=("simes", "u2")))
    figure = drawn(display, show, width, ANALYSIS.recipe.sets[-1])
    assert figure.get_figwidth() * 25.4 == pytest.approx(WIDTHS[width])
    check_text(figure)


@pytest.mark.parametrize("show", ["heatmaps", "curves"])
def test_long_numbers_and_single_cells_fit(show):
    view = View(methods=("simes", "u1"), zoom=DEEP)
    check_text(drawn(simulated(view, size=200_000, signals=20_000, mean=-4), show))
    check_text(drawn(simulated(View(zoom=Viewport(last_row=1, last_column=0))), show))


def test_each_cell_has_the_colour_of_its_value():
    window = Viewport(first_row=50, last_row=90, first_column=45, last_column=80)
    display = Display(ANALYSIS, View(methods=(), zoom=window))
    figure, method = drawn(display, "heatmaps", 2), ANALYSIS.method
    pixels = np.asarray(figure.canvas.buffer_rgba())[::-1, :, :3]
    cells = ANALYSIS.matrices.cells(method, window.rows, window.columns)
    for (row, column), value in np.ndenumerate(cells):
        x, y = figure.axes[0].transData.transform((45 + column, 50 + row)).astype(int)
        band = display.view.colours(method).band(value, "p")
        colour = "#ffffff" if np.isnan(value) else band.colour(display.view.palette)
        assert mpl.colors.to_hex(pixels[y, x] / 255) == colour


def test_what_is_hidden_or_zoomed_stays_so():
    view = View(hidden=("simes",), curves_zoom=(10, 90, 5, 70), volcano_zoom=(1, 3, 2, 9))
    curves = drawn(Display(ANALYSIS, view), "curves")
    assert (curves.axes[0].axis(), len(curves.axes[0].lines)) == ((10, 90, 5, 70), 4)
    assert not any("Simes" in text.get_text() for text in curves.texts)
    assert drawn(Display(ANALYSIS, view), "volcano").axes[0].axis() == (1, 3, 2, 9)


def test_users_text_is_literal_whatever_the_settings_and_threads():
    def svg(_):
        return write(ANALYSIS.display, "volcano", "svg", 2)

    with mpl.rc_context({"text.usetex": True, "font.size": 3}), ThreadPoolExecutor(3) as pool:
        (made,) = set(pool.map(svg, range(3)))
        assert mpl.rcParams["font.size"] == 3
    assert {"$x$", HOSTILE[1], "−log₁₀ p"} <= set(ElementTree.fromstring(made).itertext())


def test_the_command_writes_each_format_and_names_what_is_wrong(folder):
    def run(line):
        return CliRunner().invoke(main, ["figure", "genes.csv", *line.split()])

    for line, inside in [
        ("-o a.pdf --show heatmaps --width 2", b"/FontFile2"),
        ("-o a.PNG --show sets --sets sets.gmt", b"PNG"),
        ("-o a.svg --top 30", b"At least 30 of the 30"),
        ("-o b.svg --sets sets.gmt --set strong --width 2", "of the 4 genes in “strong”".encode()),
    ]:
        assert run(line).exit_code == 0
        assert inside in Path(line.split()[1]).read_bytes()
    for line, cause in [
        ("-o c.jpg", "pdf, svg, png"),
        ("-o c.pdf --show sets", "no sets"),
        ("-o c.pdf --sets sets.gmt --set weak", "'strong'"),
        ("-o c.pdf --effect gene", "plain numbers"),
    ]:
        result = run(line)
        assert (result.exit_code, cause in result.stderr) == (2, True), result.output
    assert not list(Path().glob("c.*"))


def test_matplotlib_is_loaded_only_to_draw_and_pyplot_never(tmp_path):
    code = f"""
import sys, ui.share, evalues_core.commands.main
found = evalues_core.analyse("example:hedenfalk")
assert "matplotlib" not in sys.modules
found.figure({str(tmp_path / "a.pdf")!r})
assert "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])

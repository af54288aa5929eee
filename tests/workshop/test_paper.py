import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from helpers import SMALL, program
from PIL import Image
from pypdf import PdfReader
from scipy import ndimage

import murmel_sim as ms

pytestmark = pytest.mark.usefixtures("empty_folder")

PER_MM = 5
LONG = SMALL.replace("[0, 200]", "[0, 4970]")


def rendered(name):
    subprocess.run([program("pdftoppm"), "-r", str(25.4 * PER_MM), "-png", name, name], check=True)
    return [np.asarray(Image.open(path), int) for path in sorted(Path().glob(f"{name}-*.png"))]


def is_mark(page):
    return page[..., 0] - page[..., 1] > 30


def marks_on(page):
    """The (row, column) of the four marks: upper left, upper right, lower left and lower right."""
    weights = (page[..., 0] - page[..., 1]) * is_mark(page)
    labels, count = ndimage.label(ndimage.binary_dilation(is_mark(page), iterations=6))
    assert count == 4
    middles = ndimage.center_of_mass(weights, labels, range(1, 5))
    return np.array(sorted(middles, key=lambda at: (at[0] > len(page) / 2, at[1])))


def ink(page):
    return (page.max(axis=2) < 170) & ~is_mark(page)


@pytest.mark.slow
@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_tiles_laid_by_their_marks_are_the_template(paper, size):
    board = ms.load_board("serpentine")
    ms.export(board, "one.pdf", flights=0)
    ms.export(board, "tiles.pdf", paper=paper, flights=0)
    (whole,), tiles, pages = (
        rendered("one.pdf"),
        rendered("tiles.pdf"),
        PdfReader("tiles.pdf").pages,
    )
    laid, covered = (np.zeros(np.add(whole.shape[:2], 2000), bool) for _ in range(2))
    corners = {}  # where each tile's marks come to lie
    for tile, page in zip(tiles, pages, strict=True):
        assert (round(page.mediabox.width), round(page.mediabox.height)) == size
        assert "100 mm" in page.extract_text()
        row, column = map(int, re.search(r"Row (\d+).*column (\d+)", page.extract_text()).groups())
        marks = marks_on(tile)
        if column > 1:
            shift = corners[row, column - 1][1] - marks[0]
        elif row > 1:
            shift = corners[row - 1, column][2] - marks[0]
        else:  # The first mark lies in the middle of an overlap of 12 mm.
            shift = 6 * PER_MM - 0.5 - marks[0]
        corners[row, column] = marks + shift
        (top, left), (bottom, right) = np.round(
            [marks[0] - 5 * PER_MM, marks[3] + 5 * PER_MM]
        ).astype(int)
        dy, dx = shift.round().astype(int)
        laid[top + dy : bottom + dy, left + dx : right + dx] |= ink(tile)[top:bottom, left:right]
        covered[top + dy : bottom + dy, left + dx : right + dx] = True
    assert len(tiles) == 6
    wanted = np.pad(ink(whole), ((0, 2000), (0, 2000)))
    assert covered[wanted].all()
    for one, other in ((wanted, laid), (laid, wanted)):  # within 0.4 mm, but under the marks
        stray = one & ~ndimage.binary_dilation(other, np.ones((5, 5)))
        assert stray.sum() < 0.001 * wanted.sum()


@pytest.mark.parametrize("paper", [None, "a4"])
def test_viewers_are_told_not_to_shrink_it(load, paper):
    ms.export(load(SMALL), "x.pdf", paper=paper, flights=0)
    assert PdfReader("x.pdf").trailer["/Root"]["/ViewerPreferences"]["/PrintScaling"] == "/None"


def test_a_page_too_large_for_viewers_is_refused_but_can_be_tiled(load):
    with pytest.raises(ms.InputError, match=r"5,080 mm .* --paper"):
        ms.export(load(LONG), "x.pdf", flights=0)
    assert not Path("x.pdf").exists()
    ms.export(load(LONG), "x.pdf", paper="A4", flights=0)
    assert len(PdfReader("x.pdf").pages) > 4970 / 297


def test_only_a_pdf_is_tiled(load):
    with pytest.raises(ms.InputError, match=r"only a \.pdf"):
        ms.export(load(SMALL), "x.svg", paper="a4", flights=0)

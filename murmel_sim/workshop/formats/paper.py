"""A drawing at its true size on paper: as one page, or as tiles for a home printer."""

import io
import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import matplotlib.style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from pypdf import PdfWriter

from murmel_sim.board.values import XY
from murmel_sim.common.drawing.canvas import Backdrop, Box, Canvas, polygons
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.wording import shortened
from murmel_sim.workshop.pieces.outlines import size_of

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
INK, LINE, TEXT = "black", 0.2, 3.0
# A page of text is as wide as A4 and as long as Letter, so that it prints on both.
PAGE, LEFT = (0, 0, PAPERS["a4"][0], PAPERS["letter"][1]), 12.0

_POINTS_PER_INCH, _MM_PER_INCH = 72, 25.4
_LARGEST_PAGE = 14_400 / _POINTS_PER_INCH * _MM_PER_INCH  # Viewers refuse a larger one.
_MOST_TILES = 200
_ROW, _LETTERS = 4.2, 112  # mm from line to line, and what fits in one
# In mm: what printers leave blank, the strips for the rulers, and what two tiles both show.
_MARGIN, _BESIDE, _BELOW, _OVERLAP = 8.0, 9.0, 15.0, 12.0
_MARK = "#d00070"
# matplotlib would otherwise straighten long outlines, by up to a tenth of a unit.
_STYLE = {"path.simplify": False, "svg.fonttype": "none", "svg.hashsalt": "template"}


@dataclass(frozen=True)
class _Tiling:
    view: Box
    paper: XY

    @property
    def window(self) -> XY:
        return self.paper[0] - 2 * _MARGIN - _BESIDE, self.paper[1] - 2 * _MARGIN - _BELOW

    @property
    def counts(self) -> list[int]:
        """Of columns and of rows."""
        sizes = zip(size_of(self.view), self.window, strict=True)
        return [max(math.ceil((mm - _OVERLAP) / (seen - _OVERLAP)), 1) for mm, seen in sizes]

    def box(self, column: int, row: int) -> Box:
        width, height = self.window
        left, top = (
            self.view[0] + column * (width - _OVERLAP),
            self.view[1] + row * (height - _OVERLAP),
        )
        return left, top, left + width, top + height


def write_page_svg(drawing: Backdrop, path: Path) -> None:
    """Write an SVG whose own unit is the mm."""
    with _plain_style():
        figure = _one_page(drawing, _POINTS_PER_INCH)
        figure.savefig(page := io.BytesIO(), format="svg", metadata={"Date": None})
    path.write_bytes(
        re.sub(rb'( (?:width|height)="[\d.]+)pt"', rb'\1mm"', page.getvalue(), count=2)
    )


def write_pdf(drawing: Backdrop, path: Path, paper: str | None = None) -> None:
    if paper is None and (longest := max(size_of(drawing.view))) > _LARGEST_PAGE:
        raise InputError(
            f"a page of {longest:,.0f} mm is more than the {_LARGEST_PAGE:,.0f} mm that PDF "
            "viewers open; tile it with --paper, or write an .svg or a .dxf"
        )
    _write_figures(_tiles(drawing, PAPERS[paper]) if paper else map(_one_page, [drawing]), path)


def write_pages(drawings: Iterable[Backdrop], path: Path) -> None:
    _write_figures(map(_one_page, drawings), path)


def draw_title(canvas: Canvas, name: str, subject: str) -> None:
    canvas.text((LEFT, 14), f"{shortened(name, 36)}: {subject}", 6, INK, ha="left", weight="bold")


def draw_list(canvas: Canvas, y: float, heading: str, items: Iterable[tuple[str, str]]) -> float:
    """Each item is a mark and its text. Returns the y below them."""
    canvas.text((LEFT, y), heading, 1.25 * TEXT, INK, ha="left", weight="bold")
    y += 1.5 * _ROW
    for mark, text in items:
        canvas.text((LEFT, y), mark, TEXT, INK, ha="left", weight="bold")
        for line in textwrap.wrap(text, _LETTERS):
            canvas.text((LEFT + 7, y), line, TEXT - 0.1, INK, ha="left")
            y += _ROW
        y += _ROW / 4
    return y + _ROW


def _write_figures(figures: Iterable[Figure], path: Path) -> None:
    """The PDF asks viewers not to shrink it when they print."""
    content = io.BytesIO()
    with _plain_style(), PdfPages(content, metadata={"CreationDate": None}) as pages:
        for figure in figures:
            pages.savefig(figure)
    writer = PdfWriter(clone_from=content)
    writer.create_viewer_preferences().print_scaling = "/None"  # type: ignore[assignment]
    writer.write(path)


def draw_bar(canvas: Canvas, start: XY, direction: XY, length: int) -> None:
    """A ruler. Printers can be off in one direction only, so there is one for each."""
    (x, y), (dx, dy) = start, direction
    end = (x + dx * length, y + dy * length)
    canvas.line([start, end], INK, LINE, gid=f"bar-{length}mm")
    for along in range(0, length + 1, 10):
        px, py, tick = x + dx * along, y + dy * along, 2 if along % 50 else 3.5
        canvas.line([(px, py), (px + dy * tick, py - dx * tick)], INK, LINE)
    label = (x + dx * length / 2 + dy * 6.5, y + dy * length / 2 - dx * 6.5)
    canvas.text(label, f"{length} mm", TEXT, INK, rotation=-90 * dy, rotation_mode="anchor")


def draw_cross(canvas: Canvas, at: XY, arm: float, color: str = INK) -> None:
    x, y = at
    canvas.line([(x - arm, y), (x + arm, y)], color, LINE)
    canvas.line([(x, y - arm), (x, y + arm)], color, LINE)


def corners_of(box: Box) -> list[XY]:
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


@contextmanager
def _plain_style() -> Iterator[None]:
    """From the defaults, as a user's own style could crop or darken the page."""
    with matplotlib.style.context(["default", _STYLE]):
        yield


def _figure(size: XY, mm_per_inch: float = _MM_PER_INCH) -> Figure:
    return Figure(figsize=(size[0] / mm_per_inch, size[1] / mm_per_inch))


def _one_page(drawing: Backdrop, mm_per_inch: float = _MM_PER_INCH) -> Figure:
    figure = _figure(size_of(drawing.view), mm_per_inch)
    drawing.draw(Canvas(figure.add_axes((0, 0, 1, 1)), drawing))
    return figure


def _tiles(drawing: Backdrop, paper: XY) -> Iterator[Figure]:
    """Yield one figure again and again, with its window moved on."""
    tiling, figure = _Tiling(drawing.view, paper), _figure(paper)
    (columns, rows), (width, height) = tiling.counts, tiling.window
    if columns * rows > _MOST_TILES:
        message = f"{columns * rows} tiles are more than the limit of {_MOST_TILES}"
        raise InputError(f"{message}; write an .svg or a .dxf")
    frame = (_MARGIN / paper[0], (_MARGIN + _BELOW) / paper[1], width / paper[0], height / paper[1])
    drawing.draw(window := Canvas(figure.add_axes(frame), drawing))
    for row, column in product(range(rows), range(columns)):
        left, top, right, bottom = tiling.box(column, row)
        window.ax.set(xlim=(left, right), ylim=(bottom, top))
        page = Canvas(
            figure.add_axes((0, 0, 1, 1)), Backdrop("", (0, 0, *paper), 1, lambda _: None)
        )
        _draw_frame(page, tiling, drawing.name, column, row)
        yield figure
        page.ax.remove()


def _draw_frame(page: Canvas, tiling: _Tiling, title: str, column: int, row: int) -> None:
    """Draw the marks, the rulers and the map. A mark lies in the middle of each overlap's end."""
    (width, height), (columns, rows) = tiling.window, tiling.counts
    right, bottom, inset = _MARGIN + width, _MARGIN + height, _OVERLAP / 2
    page.shape(
        polygons([corners_of((_MARGIN, _MARGIN, right, bottom))]), edge="#c8c8c8", width=LINE / 2
    )
    for at in corners_of((_MARGIN + inset, _MARGIN + inset, right - inset, bottom - inset)):
        draw_cross(page, at, 4, _MARK)
        page.circle(at, 2.5, edge=_MARK, width=LINE)
    draw_bar(page, (_MARGIN, bottom + _BELOW - 4), (1, 0), 100)
    draw_bar(page, (right + _BESIDE, bottom), (0, -1), 50)
    advice = "Print at 100%. Lay each mark on its neighbour's."
    page.text((_MARGIN, bottom + _BELOW - 1), advice, 2.5, INK, ha="left")
    for y, text in (
        (5, shortened(title, 22)),
        (10, f"Row {row + 1} of {rows}, column {column + 1} of {columns}"),
    ):
        page.text((_MARGIN + 106, bottom + y), text, TEXT, INK, ha="left")
    cell = min(4.0, (_BELOW - 2) / rows, 24 / columns)
    for x, y in product(range(columns), range(rows)):
        left, top = right + _BESIDE - cell * (columns - x), bottom + 2 + cell * y
        fill = INK if (x, y) == (column, row) else "none"
        page.shape(
            polygons([corners_of((left, top, left + cell, top + cell))]), fill, INK, LINE / 2
        )

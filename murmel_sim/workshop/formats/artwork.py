"""The picture for the board's top, with stickers for the colour chips and the dice below it."""

from collections.abc import Iterator
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Pad, Pocket, ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Backdrop, Canvas, polygons
from murmel_sim.render import palette
from murmel_sim.render.board import artwork
from murmel_sim.workshop.formats.paper import INK, LINE, TEXT, corners_of, draw_bar
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.marks import LINE_WIDTH, Marking, lines_of
from murmel_sim.workshop.pieces.outlines import rings_of, widest_circle
from murmel_sim.workshop.pieces.sizes import CHIP_RADIUS, PLANET_RADIUS

# In mm.
DIE = 16.0
_BORDER, _STICKER, _LEAST_WIDTH = 10.0, 14.0, 160.0
_LARGEST_EARTH = 30.0
_COVER = 8  # the zorder of white paper, over the sky and under the lettering


def artwork_of(design: Design) -> Backdrop:
    left, top, right, _ = design.wood.box
    foot = max(y for _, _, (_, y) in _stickers(design)) + 2 * _STICKER
    view = (left - _BORDER, top - _BORDER, max(right, left + _LEAST_WIDTH) + _BORDER, foot)
    return Backdrop(f"{design.board.name}, artwork", view, 1, partial(_draw, design))


def _draw(design: Design, canvas: Canvas) -> None:
    areas = shapely.union_all([area.shape for area in primitives(design.board, ScoringArea)])
    artwork.draw_sky(canvas, areas.bounds, 0)
    standing = design.wood.outline.difference(design.lanes)
    _draw_earth(design, canvas, standing)
    for mark in design.marks:
        _draw_mark(canvas, mark)
    cut_away = shapely.box(*canvas.view).buffer(1).difference(standing.difference(design.recesses))
    canvas.shape(polygons(rings_of(cut_away)), "white", zorder=_COVER)
    left, _, _, bottom = design.wood.box
    advice = (
        "Glue the dark parts onto the board, and cut along their edges. These go on chips and dice:"
    )
    canvas.text((left, bottom + 7), advice, TEXT, INK, ha="left")
    for is_chip, face, (x, y) in _stickers(design):
        paint, half = palette.DIE_COLORS[face], _STICKER / 2 - 0.5
        if is_chip:
            canvas.circle((x, y), CHIP_RADIUS, paint, edge=INK, width=LINE, zorder=_COVER)
        else:
            square = corners_of((x - half, y - half, x + half, y + half))
            canvas.shape(polygons([square]), paint, INK, LINE, zorder=_COVER)
        canvas.text((x, y), palette.GLYPHS[face], 5 if is_chip else 8, theme.SKY)
    before = set(canvas.ax.get_children())
    draw_bar(canvas, (left, canvas.bottom - 6), (1, 0), 100)
    for artist in set(canvas.ax.get_children()) - before:
        artist.set_zorder(_COVER + 1)


def _draw_mark(canvas: Canvas, mark: Marking) -> None:
    if isinstance(pocket := mark.place, Pocket):
        paint = palette.paint_of((mark.planet or pocket).color)
        if mark.planet:
            artwork.draw_planet(canvas, mark.at, PLANET_RADIUS, mark.planet.name, mark.planet.color)
            sign = (mark.at[0], mark.at[1] - (PLANET_RADIUS + CHIP_RADIUS) / 2)
            canvas.symbol(sign, palette.SYMBOLS[mark.planet.color], 1.7, theme.SKY, zorder=7)
        elif pocket.color in ("black", "gold"):
            draw = artwork.draw_black_hole if pocket.color == "black" else artwork.draw_supernova
            draw(canvas, mark.at, CHIP_RADIUS)
        for line in lines_of(mark):
            if line.geom_type == "LineString" and line.length:
                canvas.line(line.coords, paint, 2 * LINE_WIDTH, zorder=2)
    if mark.text:
        words, at, size = mark.text
        color = mark.place.color if isinstance(mark.place, Pad) else None
        ink = palette.COLORS[color] if color else theme.TEXT
        canvas.text(at, words, size, ink, weight="bold", zorder=7)


def _draw_earth(design: Design, canvas: Canvas, standing: BaseGeometry) -> None:
    """In the largest free circle beside or above the starts."""
    left, top, right, _ = design.wood.box
    reach = min(pad.at[1] for pad in primitives(design.board, Pad)) + 2 * _LARGEST_EARTH
    marks = shapely.MultiPoint([mark.at for mark in design.marks]).buffer(PLANET_RADIUS + 3)
    if not (room := (shapely.box(left, top, right, reach) & standing) - marks).is_empty:
        middle, radius = widest_circle(room)
        artwork.draw_earth(canvas, middle, min(0.8 * radius, _LARGEST_EARTH))


def _stickers(design: Design) -> Iterator[tuple[bool, str, XY]]:
    """Yield whether each is a chip's, its face, and its middle. Each die begins a row."""
    left, _, right, y = design.wood.box
    in_a_row, y = int(max(right - left, _LEAST_WIDTH) // _STICKER), y + _BORDER / 2
    chips = sorted(str(mark.place.color) for mark in design.chips if isinstance(mark.place, Pocket))
    for number, faces in enumerate([chips, *design.board.rules.dice]):
        for k, face in enumerate(faces):
            y += _STICKER * (k % in_a_row == 0)
            yield number == 0, face, (left + _STICKER * (k % in_a_row + 0.5), y)

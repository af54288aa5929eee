"""A folded board's bends, the tilt of each panel, and its side view."""

import math
from collections.abc import Iterator

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, profile_of, ramp_pockets
from murmel_sim.board.panels import folds_between, panels_between
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas, mixed, polygons
from murmel_sim.render import palette
from murmel_sim.render.board.view import SIDE_VIEW, unit_of, view_of

# In units.
TAG_SIZE = (28.0, 10.0)
_SIDE_VIEW_SIZE = (270.0, SIDE_VIEW - 26.0)
_TEXT = 6.2


def tilt_text(board: Layout) -> str:
    """The tilts that the floor has, as in "Tilt 3°" or "Tilts 2° to 14°"."""
    top, bottom = _ends(board)
    tilts = [panel.tilt for panel in panels_between(board, top, bottom)]
    on_bends = (y for y in (top, bottom) if folds_between(board, y, y))
    tilts += [round(profile_of(board).tilt_at(y), 1) for y in on_bends]
    low, high = min(tilts), max(tilts)
    return f"Tilt {low:g}°" if low == high else f"Tilts {low:g}° to {high:g}°"


def tilt_tags(board: Layout) -> Iterator[tuple[XY, float]]:
    """Where each panel's tilt is written, in the left margin, if there is room."""
    last, left, unit = -math.inf, view_of(board)[0], unit_of(board)
    for top, bottom, tilt in panels_between(board, *_ends(board)) if folds_between(board) else ():
        if (y := (top + bottom) / 2) - last >= TAG_SIZE[1] * unit:
            yield (left + (2 + TAG_SIZE[0] / 2) * unit, y), tilt
            last = y


def draw_folds(canvas: Canvas, board: Layout) -> None:
    """A band across the picture for each bend, and each panel's tilt."""
    left, right, (first, last) = canvas.left, canvas.right, _ends(board)
    for fold in folds_between(board, first, last):
        top, bottom = np.clip(fold.ends, first, last)
        band = polygons([[(left, top), (right, top), (right, bottom), (left, bottom)]])
        canvas.shape(band, palette.FOLD, alpha=0.09, zorder=3.6)
        if first < fold.y < last:
            line = [(left, fold.y), (right, fold.y)]
            canvas.line(line, palette.FOLD, 0.45, alpha=0.5, linestyle=(0, (6, 6)), zorder=3.6)
    for at, tilt in tilt_tags(board):
        canvas.text(at, _degrees(tilt), 7.5, palette.FOLD, weight="bold")


def draw_side_view(canvas: Canvas, board: Layout) -> None:
    """The floor from its side, at its true angles, with Earth on the left."""
    unit, (top, bottom) = canvas.unit, _ends(board)
    bends = [y for fold in folds_between(board) for y in np.linspace(*fold.ends, num=13)]
    outline = _from_the_side(board, np.unique(np.clip([top, *bends, bottom], top, bottom)))
    corner, extent = outline.min(axis=0), np.ptp(outline, axis=0)
    scale = unit / max(extent / _SIDE_VIEW_SIZE)
    width, height = scale * extent
    left = (canvas.left + canvas.right - width) / 2
    ground = canvas.bottom - (SIDE_VIEW / 2 - 1) * unit + height / 2

    def placed(points: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.asarray((points - corner) * (scale, -scale) + (left, ground))

    def on_floor(y: float) -> XY:
        across, down = placed(_from_the_side(board, np.array([y])))[0]
        return across, down

    surface, base = placed(outline), ground + 2 * unit
    wedge = [*map(tuple, surface), (left + width, base), (left, base)]
    canvas.shape(polygons([wedge]), theme.FLOOR, zorder=3)
    for fold in folds_between(board, top, bottom):
        x, y = on_floor(min(max(fold.y, top), bottom))
        canvas.line([(x, y), (x, base)], mixed(palette.FOLD, theme.FLOOR, 0.5), 0.45, zorder=4)
    canvas.shape(Path(surface), edge=palette.FOLD, width=0.9, zorder=4)
    for pocket in ramp_pockets(board):
        x, y = on_floor(pocket.at[1])
        canvas.circle((x, y), 1.3 * unit, theme.SKY, edge=palette.FOLD, width=0.5, zorder=5)
    free_from = -math.inf
    for panel in panels_between(board, top, bottom):
        (x, y), text = on_floor((panel.top + panel.bottom) / 2), _degrees(panel.tilt)
        half = canvas.text_box(text, _TEXT)[0] / 2
        if x - half > free_from:
            clear = 6 * unit + half * abs(math.tan(math.radians(panel.tilt)))
            canvas.text((x, y - clear), text, _TEXT, palette.FOLD)
            free_from = x + half
    middle, gap = (ground - height + base) / 2, 6 * unit
    canvas.text((left - gap, middle), f"{extent[1]:.0f} mm high", 5.6, theme.MUTED, ha="right")
    canvas.text((left + width + gap, middle), "side view", 5.6, theme.MUTED, ha="left")


def _from_the_side(board: Layout, ys: NDArray[np.float64]) -> NDArray[np.float64]:
    """The floor's level distance and its height at each y."""
    profile, tilt = profile_of(board), math.radians(board.tilt)
    _, along, up = np.transpose([profile.in_space(0, y) for y in ys])
    points = (along + 1j * up) * np.exp(-1j * tilt)
    return np.column_stack([points.real, points.imag])


def _degrees(tilt: float) -> str:
    return f"{round(tilt, 2):zg}°"


def _ends(board: Layout) -> tuple[float, float]:
    _, top, _, bottom = geometry_of(board).floor.bounds
    return top, bottom

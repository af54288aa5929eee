"""The one drawing of a Rotar board. Heat maps, films and the player page all start from it."""

import cmath
import math
from collections.abc import Mapping
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.path import Path

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Backdrop, Box, Canvas, mixed, polygons
from murmel_sim.common.drawing.figures import plot_backdrop
from murmel_sim.common.files.wording import shortened
from rotar.board.board import Board, track_of
from rotar.render.plan import FIELD_RADIUS, SPACING, Plan, plan_of, xy

RECONSTRUCTION = "A reconstruction from the text of Rotar's rules; the real board may differ."
PAPER, INK = "#f7efdc", "#33281c"

_BROWN, _BLUE = "#8a5527", "#2563b0"
_RINGS = {"G": "#1c8a43", "R": "#c62828"}
_KEYS = (
    "A start",
    "B first step",
    "C into a barrier circle",
    "C or D out of it",
    "E to goal F",
)
_LETTERED = "BCDE"
_WIDTH_IN_UNITS = 560
_HEADER, _FOOTER = 34, 62  # units


class Heat(NamedTuple):
    """How a field looks on a heat map."""

    fill: Any
    ink: str
    label: str


def backdrop_of(board: Board, heat: Mapping[str, Heat] | None = None) -> Backdrop:
    plan = plan_of(track_of(board), board.pieces)
    view, unit = _view(plan)
    return Backdrop(board.name, view, unit, partial(_draw, board, plan, heat))


def plot_board(board: Board, ax: Axes | None = None) -> Axes:
    return plot_backdrop(backdrop_of(board), ax).ax


def _view(plan: Plan) -> tuple[Box, float]:
    def reach(points: list[complex]) -> float:
        return max(max(abs(point.real), abs(point.imag)) for point in points)

    circles = reach(plan.circle_centres) + plan.circle_radius
    half = max(reach(plan.points), circles, plan.radius) + 1.1 * SPACING
    unit = 2 * half / _WIDTH_IN_UNITS
    return (-half, -half - _HEADER * unit, half, half + _FOOTER * unit), unit


def _draw(board: Board, plan: Plan, heat: Mapping[str, Heat] | None, canvas: Canvas) -> None:
    left, top, right, bottom = canvas.view
    canvas.shape(polygons([[(left, top), (right, top), (right, bottom), (left, bottom)]]), PAPER)
    track, band = track_of(board), 0.3 * SPACING / canvas.unit
    for sector, centre in zip(track.sectors, plan.circle_centres, strict=True):
        canvas.circle(
            xy(centre), plan.circle_radius, mixed(_BLUE, PAPER, 0.9), edge=_BLUE, width=band
        )
        _draw_arrows(canvas, centre, plan.circle_radius, plan.shared[sector.blue[0]])
    canvas.circle((0, 0), plan.radius, edge=_BROWN, width=band)
    for color, home in track.homes.items():
        _draw_home(canvas, plan, color, home)
    for field, point in plan.shared.items():
        color = _RINGS.get(field[1:]) or (_BLUE if field in track.barriers else _BROWN)
        _draw_field(canvas, field, point, color, heat[field] if heat else None)
    title = shortened(board.name, 36)
    canvas.text((0, top + 22 * canvas.unit), title, 20, INK, weight="bold")
    _draw_legend(canvas, with_keys=heat is None)


def _draw_field(canvas: Canvas, field: str, at: complex, color: str, heat: Heat | None) -> None:
    kind = field[1:]
    is_marked = kind in _RINGS or kind in _LETTERED
    fill = heat.fill if heat else "white" if is_marked else mixed(color, "white", 0.8)
    _disc(canvas, at, fill, color, 0.24 if is_marked else 0.12)
    if heat:
        _write(canvas, at - 0.42j * FIELD_RADIUS, field, 0.44, heat.ink)
        size = min(0.72, 2.3 / len(heat.label))
        _write(canvas, at + 0.2j * FIELD_RADIUS, heat.label, size, heat.ink, weight="bold")
    elif kind in _RINGS:
        _draw_charm(canvas, kind, at, FIELD_RADIUS)
    elif is_marked:
        _write(canvas, at - 0.44 * FIELD_RADIUS, field[0], 0.55, INK)
        _write(canvas, at + 0.16 * FIELD_RADIUS, kind, 1.05, INK, weight="bold")
    else:
        _write(canvas, at, field, 0.6, INK)


def _draw_home(canvas: Canvas, plan: Plan, color: str, home: int) -> None:
    """The start A with its arrow to B, and the goal lane from E."""
    paint, starts, goal = theme.COLORS[color], plan.starts[color], plan.goals[color]
    dark, pale = mixed(paint, "black", 0.3), mixed(paint, "white", 0.45)
    yard = complex(fmean(p.real for p in starts), fmean(p.imag for p in starts))
    reach = abs(starts[0] - yard) + 1.4 * FIELD_RADIUS
    canvas.circle(xy(yard), reach, pale, edge=dark, width=0.06 * SPACING / canvas.unit)
    if len(starts) > 3:
        canvas.symbol(xy(yard), theme.SYMBOLS[color], 0.3 * SPACING, dark)
    entry, turn = plan.shared[f"{home}B"], plan.shared[f"{home}E"]
    way = (entry - yard) / abs(entry - yard)
    _draw_arrow(canvas, [yard + reach * way, entry - 1.75 * FIELD_RADIUS * way], dark)
    lane = [xy(turn), xy([*goal.values()][-1])]
    canvas.line(lane, dark, 1.04 * SPACING / canvas.unit, zorder=1.5)
    canvas.line(lane, pale, 0.92 * SPACING / canvas.unit, zorder=1.5)
    for label, point in [*(("A", point) for point in starts), *goal.items()]:
        _disc(canvas, point, "white", dark, 0.12)
        _write(canvas, point, label, 1.0 if label == "A" else 0.8, INK, weight="bold")


def _draw_arrows(canvas: Canvas, centre: complex, radius: float, entrance: complex) -> None:
    """Draw a blue circle's two arrows: outside the way in, and within the far half."""
    first = cmath.phase(entrance - centre)
    for side, begin, end in ((1, 0.55, 1.2), (-1, 3.9, 5.5)):
        reach = radius + side * 0.66 * SPACING
        arc = [cmath.rect(reach, first + angle) for angle in np.linspace(begin, end, 16)]
        _draw_arrow(canvas, [centre + point for point in arc], _BLUE)


def _draw_arrow(canvas: Canvas, points: list[complex], color: Any) -> None:
    canvas.line(list(map(xy, points)), color, 0.07 * SPACING / canvas.unit, zorder=2)
    way = (points[-1] - points[-2]) / abs(points[-1] - points[-2]) * SPACING
    head = [xy(points[-1] + way * corner) for corner in (0.22, -0.06 + 0.13j, -0.06 - 0.13j)]
    canvas.shape(polygons([head]), color, zorder=2)


def _draw_charm(canvas: Canvas, kind: str, at: complex, radius: float) -> None:
    color, stroke = _RINGS[kind], radius / canvas.unit
    if kind == "G":
        leaves = [
            Path.circle(
                xy(at + radius * cmath.rect(0.4, math.tau * (leaf + lobe) / 4)), 0.17 * radius
            )
            for leaf in range(4)
            for lobe in (0.32, 0.68)
        ]
        blades = [
            [
                xy(at),
                *(
                    xy(at + radius * cmath.rect(0.42, math.tau * (leaf + k) / 4))
                    for k in (0.08, 0.92)
                ),
            ]
            for leaf in range(4)
        ]
        canvas.shape(Path.make_compound_path(*leaves), color, zorder=4)
        canvas.shape(polygons(blades), color, zorder=4)
        canvas.line([xy(at), xy(at + radius * (0.04 + 0.72j))], color, 0.08 * stroke, zorder=4)
    else:
        bow = [
            at + radius * complex(0.42 * math.cos(a), 0.5 * math.sin(a) - 0.02)
            for a in np.linspace(-0.85, math.pi + 0.85, 24)
        ]
        ends = [bow[0] + radius * (0.1 - 0.14j), *bow, bow[-1] - radius * (0.1 + 0.14j)]
        canvas.line(list(map(xy, ends)), color, 0.24 * stroke, capstyle="butt", zorder=4)


def _draw_legend(canvas: Canvas, with_keys: bool) -> None:
    unit, bottom = canvas.unit, canvas.bottom
    canvas.text((0, bottom - 12 * unit), RECONSTRUCTION, 8.5, mixed(INK, PAPER, 0.25))
    if with_keys:
        keys = "  ·  ".join(_KEYS)
        canvas.text((0, bottom - 50 * unit), keys, 9.5, INK)
        y = bottom - 32 * unit
        for kind, x in (("G", -172), ("R", -148)):
            _draw_charm(canvas, kind, complex(x * unit, y), 13 * unit)
        rings = "Lucky rings G and R: jump to the next circle's, and roll again"
        canvas.text((-132 * unit, y), rings, 9.5, INK, ha="left")


def _disc(canvas: Canvas, at: complex, fill: Any, edge: Any, rim: float) -> None:
    width = rim * FIELD_RADIUS / canvas.unit
    canvas.circle(xy(at), FIELD_RADIUS, fill, edge=edge, width=width, zorder=3)


def _write(canvas: Canvas, at: complex, text: str, size: float, color: str, **style: Any) -> None:
    """Write text whose ``size`` is in field radii."""
    canvas.text(xy(at), text, size * FIELD_RADIUS / canvas.unit, color, zorder=5, **style)

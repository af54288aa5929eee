"""Figures in discs on a board's places, and the text beside that board."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from murmel_sim.board.board import Board
from murmel_sim.board.layout import by_name, ramp_pockets
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas, mixed, text_style
from murmel_sim.render import palette
from murmel_sim.render.board.drawing import SHORT_NAME, draw_ramps_and_planets
from murmel_sim.render.board.free_spots import room_around

PANEL_WIDTH = 5.6  # inches

_RADIUS = 16.5
_THINNEST_RIM, _THICKEST_RIM = 0.7, 4.2
BADGE_REACH = _RADIUS + _THICKEST_RIM  # in the canvas's units


@dataclass(frozen=True)
class Badge:
    """A figure over its interval. The ``weight``, from 0 to 1, thickens the rim."""

    figure: str
    interval: str
    weight: float
    is_muted: bool = False
    fill: str | None = None


def draw_badges(canvas: Canvas, board: Board, badges: Mapping[str, Badge]) -> dict[str, XY]:
    """Draw the ramps and the planets, with badges over these places. Returns where each is."""
    unit, pockets = canvas.unit, {pocket.name: pocket for pocket in ramp_pockets(board)}
    spots = {name: pocket.at for name, pocket in pockets.items() if name in badges}
    for name, area in by_name(board, ScoringArea).items():
        if name in badges:  # Clear of the points, however short the compartment is.
            spots[name] = area.point(min(0, area.length / 2 - 27 * unit))
    widest = 2 * BADGE_REACH * unit
    scales = {n: min(1, room_around(at, spots.values()) / widest) for n, at in spots.items()}
    covered = {name: (_RADIUS + _rim(badges[name])) * unit * scales[name] for name in spots}
    draw_ramps_and_planets(canvas, board, covered)
    for name, at in spots.items():
        color = pockets[name].color if name in pockets else None
        label = name if len(name) <= SHORT_NAME else ""
        _draw_badge(canvas, at, label, color, badges[name], scales[name])
    return spots


def _rim(badge: Badge) -> float:
    return _THINNEST_RIM + (_THICKEST_RIM - _THINNEST_RIM) * badge.weight


def _draw_badge(
    canvas: Canvas, at: XY, name: str, color: str | None, badge: Badge, scale: float
) -> None:
    (x, y), unit, rim = at, canvas.unit * scale, _rim(badge) * scale
    paint = palette.COLORS[color] if color else theme.VIOLET
    edge = mixed(paint, theme.SKY, 0.45) if badge.is_muted else paint
    radius = _RADIUS * unit + rim * canvas.unit / 2
    canvas.circle(at, radius, badge.fill or theme.SKY, edge=edge, width=rim, zorder=7)
    minor = theme.TEXT if badge.fill else theme.MUTED
    if color:
        size = 5.6 * scale
        left = x - canvas.text_box(name, size)[0] / 2 - 0.8 * unit
        canvas.symbol((left, y - 9 * unit), palette.SYMBOLS[color], 4.2 * unit, paint, zorder=8)
        canvas.text((x + 2.8 * unit, y - 9 * unit), name, size, minor)
    else:
        y -= 2.5 * unit
    ink = theme.MUTED if badge.is_muted else theme.TEXT
    canvas.text((x, y), badge.figure, min(7.8, 37 / len(badge.figure)) * scale, ink, weight="bold")
    size = min(4.9, 44 / max(len(badge.interval), 1)) * scale
    canvas.text((x, y + 8.3 * unit), badge.interval, size, minor)


class SidePanel:
    """A figure's right part, which is PANEL_WIDTH wide. Positions are shares of that part."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._width = figure, PANEL_WIDTH / figure.get_figwidth()

    def write(
        self, across: float, up: float, text: str, size: float, color: str, **style: Any
    ) -> None:
        self._figure.text(
            self._x(across), up, text, size=size, color=color, **text_style(), **style
        )

    def heading(self, up: float, text: str, size: float = 12) -> None:
        self.write(0.06, up, text, size, theme.TEXT, weight="bold")

    def remark(self, up: float, text: str) -> None:
        self.write(0.06, up, text, 10, theme.MUTED)

    def axes(self, up: float, height: float) -> Axes:
        return self._figure.add_axes((self._x(0.14), up, 0.8 * self._width, height))

    def _x(self, share: float) -> float:
        return 1 - self._width + share * self._width

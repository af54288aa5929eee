"""What the flat picture and the 3D view's wood both show."""

from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from murmel_sim.board.layout import Layout, ramp_pockets
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas, mixed
from murmel_sim.render.board import artwork


def draw_auras(canvas: Canvas, board: Layout) -> None:
    for ramp in ramp_pockets(board):
        if ramp.color == "black":
            artwork.draw_black_hole(canvas, ramp.at, ramp.radius)
        elif ramp.color == "gold":
            artwork.draw_supernova(canvas, ramp.at, ramp.radius)


def draw_points(canvas: Canvas, area: ScoringArea, marble_diameter: float) -> None:
    """On a square plaque, as a round one would pass for a marble."""
    unit, points = canvas.unit, str(area.points)
    size = min(13, 0.6 * area.width / unit) / max(1, 0.6 * len(points))
    # Above the first marble to arrive, where the compartment is long enough.
    x, y = area.point(max(area.length - marble_diameter - 10 * unit, area.length / 2))
    plaque = Path.unit_rectangle().transformed(
        Affine2D().translate(-0.5, -0.5).scale(min(15 * unit, 0.7 * area.width)).translate(x, y)
    )
    canvas.shape(plaque, mixed(theme.VIOLET, theme.SKY, 0.6), zorder=5)
    canvas.text((x, y), points, size, weight="bold", zorder=5)


def draw_trap_sign(canvas: Canvas, at: XY, size: float) -> None:
    canvas.circle(at, size * canvas.unit, theme.PINK, edge=theme.SKY, width=0.8, zorder=8.5)
    canvas.text(at, "!", 1.6 * size, theme.SKY, weight="bold", zorder=8.5)

"""A figure for each shared field, shown on the board."""

from collections.abc import Mapping

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from murmel_sim.common.drawing.figures import figure_of, plot_backdrop
from rotar.board.board import Board
from rotar.render.board_drawing import INK, Heat, backdrop_of

# It darkens steadily, so it also reads without colour.
_SCALE = colormaps["magma_r"]


def draw_heat(board: Board, values: Mapping[str, float], meaning: str, ax: Axes) -> None:
    most = max(values[field] for field in board.fields) or 1.0

    def heat(value: float) -> Heat:
        digits = 2 if value < 0.995 else 1 if value < 99.95 else 0
        ink = "white" if value > 0.4 * most else INK
        return Heat(_SCALE(value / most), ink, f"{value:.{digits}f}")

    plot_backdrop(backdrop_of(board, {field: heat(values[field]) for field in board.fields}), ax)
    scale = ScalarMappable(Normalize(0, most), _SCALE)
    bar = figure_of(ax).colorbar(
        scale, ax.inset_axes((0.5, 0.072, 0.42, 0.016)), orientation="horizontal"
    )
    bar.ax.tick_params(colors=INK, labelsize=7.5, length=2, pad=1)
    ax.text(
        0.48, 0.08, meaning, transform=ax.transAxes, ha="right", va="center", size=8.5, color=INK
    )

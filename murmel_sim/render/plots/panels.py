"""Figures that are a grid of charts of measures."""

import math
from collections.abc import Callable, Mapping

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter, MaxNLocator

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import text_style
from murmel_sim.common.drawing.charts import PERCENT
from murmel_sim.common.drawing.figures import new_figure
from murmel_sim.common.files.wording import shortened

_LEAST_WIDTH = 8.0  # inches, for the heading
_HEADING_HEIGHT = 0.8
_LARGE_HEIGHT = 4.2

Panels = Mapping[str, Callable[[Axes], None]]  # for each title, how to draw it


def plot_panels(
    heading: tuple[str, str],
    panels: Panels,
    size: tuple[float, float],
    ax: Axes | None,
    large: Panels | None = None,
) -> Axes:
    """``size`` is a panel's, and ``large`` ones stand above the others.

    On given Axes, only the first is drawn, in their own text colour.
    """
    large = large or {}
    if ax is not None:
        title, draw = next(iter((large or panels).items()))
        _dress(ax, title, str(ax.title.get_color()))
        draw(ax)
        return ax
    columns = len(panels) if len(panels) < 3 else 2 if len(panels) == 4 else 3
    rows = math.ceil(len(panels) / columns)
    heights = [_LARGE_HEIGHT] * math.ceil(len(large) / 2) + [rows * size[1]]
    width, height = max(columns * size[0], _LEAST_WIDTH), sum(heights) + _HEADING_HEIGHT
    figure = new_figure(figsize=(width, height), facecolor=theme.PANEL)
    figure.set_layout_engine(
        "constrained", rect=(0, 0, 1, 1 - _HEADING_HEIGHT / height), wspace=0.06, hspace=0.06
    )
    title, subtitle = (
        shortened(line, round(width * n)) for line, n in zip(heading, (8, 13), strict=True)
    )
    left = 0.15 / width
    figure.text(
        left, 1 - 0.33 / height, title, color=theme.TEXT, size=14, weight="bold", **text_style()
    )
    figure.text(left, 1 - 0.6 / height, subtitle, color=theme.MUTED, size=9.5, **text_style())
    bands = figure.add_gridspec(len(heights), 1, height_ratios=heights)
    grids = [(bands[-1].subgridspec(rows, columns), panels)]
    if large:
        grids.insert(0, (bands[:-1].subgridspec(len(heights) - 1, min(len(large), 2)), large))
    for grid, its_panels in grids:
        for number, (title, draw) in enumerate(its_panels.items()):
            panel = figure.add_subplot(grid[number])
            _dress(panel, shortened(title, round(width / grid.ncols * 11)), theme.TEXT)
            draw(panel)
    return figure.axes[0]


def scale(axis: Axis, in_percent: bool, label: str = "") -> None:
    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(PERCENT if in_percent else FuncFormatter(lambda x, _: f"{x + 0:.6g}"))
    axis.set_label_text(shortened(label, 50), **text_style())


def _dress(ax: Axes, title: str, ink: str) -> None:
    ax.set_title(title, loc="left", color=ink, size=10, weight="bold", **text_style())
    ax.set_facecolor(theme.SKY)
    ax.set_axisbelow(True)
    ax.grid(color=theme.FLOOR)
    ax.tick_params(colors=ink, labelsize=9, length=0)
    ax.spines[:].set_visible(False)
    for axis in (ax.xaxis, ax.yaxis):
        axis.label.set(color=ink, size=9.5)

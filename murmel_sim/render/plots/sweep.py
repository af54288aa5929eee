"""A sweep as curves with bands, or as heat maps."""

from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from murmel_sim.board.board import numbers_at
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.figures import figure_of
from murmel_sim.common.stats.intervals import percent
from murmel_sim.render.plots.panels import plot_panels, scale
from murmel_sim.study.sweep import Sweep

_MOST_CELLS_LABELLED = 9  # along each side


def plot_sweep(sweep: Sweep, ax: Axes | None = None) -> Axes:
    is_map = len(sweep.values) == 2
    legend = (
        "The ring is the board as it is."
        if is_map
        else "Bands are 95% intervals; the dashed line is the board as it is."
    )
    heading = (
        f"{sweep.board.name}: {' and '.join(sweep.values)}",
        f"{sweep._sample} a point, seed {sweep.seed}. {legend}",
    )
    panels = {
        name: partial(_draw_map if is_map else _draw_curve, sweep, name) for name in sweep.figures
    }
    return plot_panels(heading, panels, (5.4, 4.4) if is_map else (4.4, 3.6), ax)


def _draw_curve(sweep: Sweep, name: str, ax: Axes) -> None:
    ((path, xs),) = sweep.values.items()
    values, lows, highs = _figures(sweep, name)
    ax.fill_between(xs, lows, highs, color=theme.ACCENT, alpha=0.25, lw=0)
    ax.plot(xs, values, "o-", color=theme.ACCENT, lw=1.8, ms=4)
    if (present := _present(sweep, path)) is not None:
        ax.axvline(present, color=theme.MUTED, lw=1, ls=(0, (4, 3)))
    if faulty := [point[0] for point in sweep.faults]:
        place = ax.get_xaxis_transform()
        ax.plot(
            faulty,
            [0.04] * len(faulty),
            "x",
            color=theme.PINK,
            transform=place,
            label="no such board",
        )
        ax.legend(facecolor=theme.PANEL, edgecolor="none", labelcolor=theme.TEXT, fontsize=8.5)
    if name in sweep._in_percent:
        ax.set_ylim(0, min(max(ax.get_ylim()[1], 0.01), 1.03))
    scale(ax.xaxis, False, path)
    scale(ax.yaxis, name in sweep._in_percent)


def _draw_map(sweep: Sweep, name: str, ax: Axes) -> None:
    (across, xs), (up, ys) = sweep.values.items()
    values = _figures(sweep, name)[0].reshape(len(xs), len(ys))
    in_percent = name in sweep._in_percent
    ax.grid(visible=False)
    mesh = ax.pcolormesh(_edges(xs), _edges(ys), np.ma.masked_invalid(values.T), cmap="viridis")
    bar = figure_of(ax).colorbar(mesh, ax=ax, pad=0.02)
    bar.ax.tick_params(colors=ax.xaxis.label.get_color(), labelsize=9, length=0)
    bar.ax.spines[:].set_visible(False)
    scale(bar.ax.yaxis, in_percent)
    scale(ax.xaxis, False, across)
    scale(ax.yaxis, False, up)
    if max(values.shape) <= _MOST_CELLS_LABELLED:
        ax.set(xticks=xs, yticks=ys)
        darkest, lightest = mesh.get_clim()
        for (i, k), value in np.ndenumerate(values):
            text = (
                "–" if np.isnan(value) else f"{percent(value)}%" if in_percent else f"{value:.3g}"
            )
            ink = "black" if value > darkest + 0.55 * (lightest - darkest) else "white"
            ax.text(xs[i], ys[k], text, color=ink, size=8.5, ha="center", va="center")
    x, y = _present(sweep, across), _present(sweep, up)
    if x is not None and y is not None:
        ax.plot(x, y, "o", mec=theme.PINK, mfc="none", ms=34, mew=1.6, zorder=2)


def _figures(sweep: Sweep, name: str) -> Any:
    rows = np.array([(f.value, f.low, f.high) for f in sweep.figures[name].values()])
    return np.where(np.isnan(rows[:, :1]), np.nan, rows).T


def _edges(centres: tuple[float, ...]) -> Any:
    gaps = np.diff(centres) if len(centres) > 1 else np.ones(1)
    return np.append(
        centres - np.append(gaps[0], gaps)[: len(centres)] / 2, centres[-1] + gaps[-1] / 2
    )


def _present(sweep: Sweep, path: str) -> float | None:
    """The board's own value, if it has just one, and that lies in the sweep."""
    values, axis = set(numbers_at(sweep.board, path).values()), sweep.values[path]
    return min(values) if len(values) == 1 and axis[0] <= min(values) <= axis[-1] else None

"""Whole figures of boards, flights and stops."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from murmel_sim.board.layout import Layout
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.drawing.figures import (
    NewFigure,
    board_axes,
    figure_of,
    picture_bytes,
    plot_backdrop,
    pyplot_figure,
)
from murmel_sim.physics.flight import Flight
from murmel_sim.render.board_drawing import backdrop_of, draw_marble
from murmel_sim.render.stop_plot import CHARTS_WIDTH, draw_charts, draw_stops
from murmel_sim.study.stops import Stops


def plot_board(board: Layout, ax: Axes | None = None, new_figure: NewFigure | None = None) -> Axes:
    return plot_backdrop(backdrop_of(board), ax, new_figure).ax


def plot_flight(
    flight: Flight, ax: Axes | None = None, new_figure: NewFigure | None = None
) -> Axes:
    canvas = plot_backdrop(backdrop_of(flight.board), ax, new_figure)
    radius = flight.board.marble.diameter / 2
    for number, path in enumerate(np.swapaxes(flight.positions[..., :2], 0, 1)):
        color = theme.marble_color(number)
        canvas.line(path, color, 1.4, alpha=0.9, zorder=9.5)
        canvas.circle(tuple(path[0]), radius, edge=color, width=0.7, zorder=9.5)
        draw_marble(canvas, tuple(path[-1]), radius, number)
    return canvas.ax


def plot_stops(stops: Stops, ax: Axes | None = None, new_figure: NewFigure | None = None) -> Axes:
    """On given Axes the board alone; otherwise a new figure with the charts too."""
    backdrop = backdrop_of(stops.board)
    if ax is not None:
        draw_stops(Canvas(ax, backdrop), stops)
        return ax
    ax = board_axes(backdrop, new_figure or pyplot_figure, CHARTS_WIDTH)
    draw_charts(figure_of(ax), stops, draw_stops(Canvas(ax, backdrop), stops))
    return ax


def board_png(board: Layout) -> bytes:
    return picture_bytes(plot_board(board, new_figure=Figure), "png")


def stops_png(stops: Stops) -> bytes:
    return picture_bytes(plot_stops(stops, new_figure=Figure), "png")

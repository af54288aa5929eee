"""Whole figures of boards, flights and stops."""

import numpy as np
from matplotlib.axes import Axes

from murmel_sim.board.layout import Layout
from murmel_sim.common.drawing.canvas import Canvas
from murmel_sim.common.drawing.figures import board_axes, figure_of, plot_backdrop
from murmel_sim.physics.flight import Flight
from murmel_sim.render import palette
from murmel_sim.render.board_drawing import backdrop_of, draw_marble
from murmel_sim.render.stop_plot import CHARTS_WIDTH, draw_charts, draw_stops
from murmel_sim.study.stops import Stops


def plot_board(board: Layout, ax: Axes | None = None) -> Axes:
    return plot_backdrop(backdrop_of(board), ax).ax


def plot_flight(flight: Flight, ax: Axes | None = None) -> Axes:
    canvas = plot_backdrop(backdrop_of(flight.board), ax)
    radius = flight.board.marble.diameter / 2
    for number, path in enumerate(np.swapaxes(flight.positions[..., :2], 0, 1)):
        color = palette.marble_color(number)
        canvas.line(path, color, 1.4, alpha=0.9, zorder=9.5)
        canvas.circle(tuple(path[0]), radius, edge=color, width=0.7, zorder=9.5)
        draw_marble(canvas, tuple(path[-1]), radius, number)
    return canvas.ax


def plot_stops(stops: Stops, ax: Axes | None = None) -> Axes:
    """On given Axes the board alone; otherwise a new figure with the charts too."""
    backdrop = backdrop_of(stops.board)
    if ax is not None:
        draw_stops(Canvas(ax, backdrop), stops)
        return ax
    ax = board_axes(backdrop, CHARTS_WIDTH)
    draw_charts(figure_of(ax), stops, draw_stops(Canvas(ax, backdrop), stops))
    return ax

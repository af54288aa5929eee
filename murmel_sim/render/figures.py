"""Whole figures of boards, flights and stops: on screen, in a notebook or in a file."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import IO

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from murmel_sim.board.layout import Layout
from murmel_sim.physics.flight import Flight
from murmel_sim.render import theme
from murmel_sim.render.board_drawing import draw_board, draw_marble
from murmel_sim.render.canvas import Canvas, view_of
from murmel_sim.render.stop_plot import CHARTS_WIDTH, draw_charts, draw_stops
from murmel_sim.study.stops import Stops

HEIGHT = 9.6  # inches

_FILE_DPI = 150
_NOTEBOOK_DPI = 90
# Text stays text in an SVG, and the same picture is the same bytes.
_SAVING_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "murmel", "savefig.bbox": "standard"}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}

NewFigure = Callable[..., Figure]


def board_axes(board: Layout, new_figure: NewFigure = Figure, beside: float = 0) -> Axes:
    """Axes that show exactly the board's view, with ``beside`` inches left free to their right."""
    left, top, right, bottom = view_of(board)
    width = HEIGHT * (right - left) / (bottom - top)
    figure = new_figure(figsize=(width + beside, HEIGHT), facecolor=theme.PANEL, layout="none")
    return figure.add_axes((0, 0, width / (width + beside), 1))


def plot_board(board: Layout, ax: Axes | None = None) -> Axes:
    ax = ax or board_axes(board, pyplot_figure)
    draw_board(Canvas(ax, board), board)
    return ax


def plot_flight(flight: Flight, ax: Axes | None = None) -> Axes:
    ax = ax or board_axes(flight.board, pyplot_figure)
    canvas, radius = Canvas(ax, flight.board), flight.board.marble.diameter / 2
    draw_board(canvas, flight.board)
    for number, path in enumerate(np.swapaxes(flight.positions[..., :2], 0, 1)):
        color = theme.marble_color(number)
        canvas.line(path, color, 1.4, alpha=0.9, zorder=9.5)
        canvas.circle(tuple(path[0]), radius, edge=color, width=0.7, zorder=9.5)
        draw_marble(canvas, tuple(path[-1]), radius, number)
    return ax


def plot_stops(stops: Stops, ax: Axes | None = None, new_figure: NewFigure | None = None) -> Axes:
    """On given Axes the board alone; otherwise a new figure with the charts too."""
    if ax is not None:
        draw_stops(Canvas(ax, stops.board), stops)
        return ax
    ax = board_axes(stops.board, new_figure or pyplot_figure, CHARTS_WIDTH)
    draw_charts(figure_of(ax), stops, draw_stops(Canvas(ax, stops.board), stops))
    return ax


def figure_of(ax: Axes) -> Figure:
    figure = ax.figure
    assert isinstance(figure, Figure)
    return figure


def write_picture(ax: Axes, target: Path | IO[bytes], kind: str, dpi: float = _FILE_DPI) -> None:
    with matplotlib.rc_context(_SAVING_STYLE):  # type: ignore[arg-type]
        figure_of(ax).savefig(
            target, format=kind, dpi=dpi, facecolor=theme.PANEL, metadata=_UNDATED.get(kind)
        )


def picture_bytes(ax: Axes, kind: str, dpi: float = _NOTEBOOK_DPI) -> bytes:
    buffer = io.BytesIO()
    write_picture(ax, buffer, kind, dpi)
    return buffer.getvalue()


def board_png(board: Layout) -> bytes:
    return picture_bytes(plot_board(board, board_axes(board)), "png")


def stops_png(stops: Stops) -> bytes:
    return picture_bytes(plot_stops(stops, new_figure=Figure), "png")


def pyplot_figure(**options: object) -> Figure:
    # Only here: pyplot picks a screen backend, and keeps every figure alive.
    from matplotlib import pyplot

    return pyplot.figure(**options)  # type: ignore[arg-type]

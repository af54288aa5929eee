"""Whole figures of boards and flights."""

from matplotlib.axes import Axes

from murmel_sim.board.layout import Layout
from murmel_sim.common.drawing.figures import plot_backdrop
from murmel_sim.common.drawing.scene import CROWD
from murmel_sim.physics.flight import Flight
from murmel_sim.render.board.drawing import backdrop_of, draw_marble
from murmel_sim.render.scenes.flight import pieces_of, swivels_of
from murmel_sim.render.scenes.props import props_of


def plot_board(board: Layout, ax: Axes | None = None) -> Axes:
    return plot_backdrop(backdrop_of(board), ax).ax


def plot_flight(flight: Flight, ax: Axes | None = None) -> Axes:
    canvas = plot_backdrop(backdrop_of(flight.board, levers=False), ax)
    radius, pieces = flight.board.marble.diameter / 2, pieces_of(flight)
    # A crowd's paths are faint, so that they add up to the traffic, and it has no numbers.
    is_crowd = len(pieces) > CROWD
    width, alpha = (0.6, max(0.05, 10 / len(pieces))) if is_crowd else (1.4, 0.9)
    for piece in pieces.values():
        path, color = piece.track[:, :2], piece.color
        canvas.line(path, color, width, alpha=alpha, zorder=9.5)
        if piece.appears < 0:
            canvas.circle(tuple(path[0]), radius, edge=color, width=0.7, zorder=9.5)
        draw_marble(canvas, tuple(path[-1]), radius, color, "" if is_crowd else piece.label)
    for swivel in swivels_of(flight):
        swivel.draw(canvas, flight.duration)
    for prop in props_of(flight.shapes, flight.times):
        prop.draw(canvas, flight.duration)
    return canvas.ax

"""How much of the plane a picture of a board shows, and at what size of lettering."""

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.panels import folds_between
from murmel_sim.board.primitives import Globe
from murmel_sim.common.drawing.canvas import Box

HEADER = 84
FOOTER = 68
SIDE_VIEW = 66  # under the footer of a folded board
_SIDE = 30
_LEAST_WIDTH = 400


def unit_of(board: Layout) -> float:
    """The size of lettering and artwork: 1 mm on a board as large as Murmel7."""
    left, top, right, bottom = geometry_of(board).floor.bounds
    return max(max(right - left, bottom - top) / 500, board.marble.diameter / 24)


def view_of(board: Layout) -> Box:
    """The part of the plane that a picture shows."""
    unit = unit_of(board)
    left, top, right, bottom = geometry_of(board).floor.bounds
    for x, y in (globe.at for globe in primitives(board, Globe) if globe.at):
        left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
    side = max(_SIDE * unit, (_LEAST_WIDTH * unit - (right - left)) / 2)
    return (left - side, top - HEADER * unit, right + side, bottom + footer_of(board) * unit)


def footer_of(board: Layout) -> float:
    """The units below the floor."""
    return FOOTER + (SIDE_VIEW if folds_between(board) else 0)

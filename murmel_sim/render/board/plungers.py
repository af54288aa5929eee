"""The plungers of lifted ramps, as pictures and scenes show them."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.transforms import Affine2D
from numpy.typing import NDArray

from murmel_sim.board.layout import by_name
from murmel_sim.board.primitives import Pocket
from murmel_sim.board.values import XY
from murmel_sim.common.drawing.canvas import Canvas, polygons
from murmel_sim.common.drawing.keyframes import keyframes
from murmel_sim.common.drawing.riser import Riser
from murmel_sim.physics.flight import Flight
from murmel_sim.render import palette

_TOLERANCE = 0.01  # of a stroke
_POINTER = [(-0.3, 0.9), (0.3, 0.9), (0, 1.32)]  # on a disc of radius 1
_STROKE = np.linspace(0, 1, 9)


def draw_plunger(
    canvas: Canvas, at: XY, radius: float, heading: float | None, edge: Any, seam: Any
) -> None:
    """A seam inside the pocket's edge, and a pointer on the side to which the top slopes down."""
    canvas.circle(at, 0.77 * radius, edge=seam, width=0.04 * radius / canvas.unit, zorder=5)
    if heading is not None:
        placed = Affine2D().scale(radius).rotate_deg(-heading).translate(*at)
        canvas.shape(polygons([_POINTER]).transformed(placed), edge, zorder=5)


def downhill_of(pocket: Pocket) -> float | None:
    """The heading of the plunger's slope, if it has one."""
    return pocket.heading if pocket.gradient else None


def risers_of(flight: Flight) -> Iterator[Riser]:
    pockets = by_name(flight.board, Pocket)
    for name, raised in flight.plungers.items():
        heights = raised / pockets[name].stroke
        kept = keyframes(flight.times, heights[:, None], _TOLERANCE)
        yield _riser(pockets[name], flight.times[kept], heights[kept])


def likely_riser(pocket: Pocket, opened: float, cleared: float) -> Riser:
    """For a game, whose save has no plungers: a stroke of the mean time up, and one down."""
    assert pocket.lift
    up, heights = opened + pocket.lift.seconds * _STROKE, (1 - np.cos(math.pi * _STROKE)) / 2
    down = max(cleared, up[-1]) + pocket.lift.seconds * _STROKE
    return _riser(pocket, np.r_[up, down], np.r_[heights, heights[::-1]])


def _riser(pocket: Pocket, times: NDArray[np.float64], heights: NDArray[np.float64]) -> Riser:
    look = (pocket.at, pocket.radius, palette.COLORS[pocket.color], downhill_of(pocket))
    return Riser(*look, times, heights)

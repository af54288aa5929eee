"""The plungers of ramps and starts, as pictures and scenes show them."""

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
from murmel_sim.physics.record.events import Launched, Tapped
from murmel_sim.render import palette

_Array = NDArray[np.float64]

_TOLERANCE = 0.01  # of a stroke
_LEAN_WEIGHT = 10  # so that a lean strays by less than 0.1°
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
    pockets, times = by_name(flight.board, Pocket), flight.times
    for name, raised in flight.plungers.items():
        pocket, leans = pockets[name], np.zeros((len(times), 2))
        for event in flight.events:
            if isinstance(event, Launched) and event.place == name:
                leans[times >= event.time] = event.lean
            elif isinstance(event, Tapped) and not raised[times <= event.time][-1]:
                leans[times >= event.time] = 0  # A tap may lift a start again, and tells no lean.
        track = _track(pocket, raised, leans)
        kept = keyframes(times, track * (1, _LEAN_WEIGHT, _LEAN_WEIGHT), _TOLERANCE)
        yield _riser(pocket, times[kept], track[kept])


def likely_riser(pocket: Pocket, lean: XY, opened: float, cleared: float) -> Riser:
    """For a game, whose save has no plungers: a stroke of the mean time up, and one down."""
    assert pocket.lift
    up, heights = opened + pocket.lift.seconds * _STROKE, (1 - np.cos(math.pi * _STROKE)) / 2
    down = max(cleared, up[-1]) + pocket.lift.seconds * _STROKE
    raised = pocket.stroke * np.r_[heights, heights[::-1]]
    return _riser(pocket, np.r_[up, down], _track(pocket, raised, np.array([lean])))


def _track(pocket: Pocket, raised: _Array, leans: _Array) -> _Array:
    """It tips about its edge until it has its stroke's lean, and only then rises as a whole."""
    falls = np.tan(np.radians(leans))
    tipped_at = pocket.radius * np.linalg.norm(falls, axis=1)
    tipped = np.divide(raised, tipped_at, out=np.ones_like(raised), where=raised < tipped_at)
    return np.column_stack([raised / pocket.stroke, falls * tipped[:, None]])


def _riser(pocket: Pocket, times: _Array, track: _Array) -> Riser:
    look = (pocket.at, pocket.radius, palette.paint_of(pocket.color), downhill_of(pocket))
    return Riser(*look, times, track)

"""Find room for planets and labels between the lanes."""

import math
from collections.abc import Iterable

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.values import XY
from murmel_sim.common.drawing.canvas import Canvas

_TAKEN = 4.0  # covering a label is this much worse than covering a lane
_OUTSIDE = 1e6
# To the right first, so that all planets are on the same side of their ramps where they can be.
_DIRECTIONS = (0, 180, -25, 205, 25, 155, -50, 230, 50, 130, -90, 90)


def room_around(point: XY, points: Iterable[XY]) -> float:
    """The distance to the nearest other point."""
    return min((math.dist(point, other) for other in points if other != point), default=math.inf)


class FreeSpots:
    def __init__(self, canvas: Canvas, floor: BaseGeometry) -> None:
        self._canvas, self._cell = canvas, 1.5 * canvas.unit
        xs = np.arange(canvas.left, canvas.right, self._cell) + self._cell / 2
        ys = np.arange(canvas.top, canvas.bottom, self._cell) + self._cell / 2
        self._cost = shapely.contains_xy(floor, *np.meshgrid(xs, ys)).astype(float)

    def take(self, at: XY, size: XY) -> None:
        self._cost[self._cells(at, size)] = _TAKEN

    def choose(self, candidates: Iterable[XY], size: XY) -> XY:
        """Take the least crowded candidate for a box of this size; earlier ones are preferred."""
        _, best = min((self._crowding(at, size) + 0.004 * k, at) for k, at in enumerate(candidates))
        self.take(best, size)
        return best

    def beside(self, centre: XY, radius: float, size: XY) -> XY:
        """Take a spot next to a circle."""
        unit = self._canvas.unit
        return self.choose(
            (
                (
                    centre[0] + (radius + gap * unit + size[0] / 2) * math.cos(math.radians(angle)),
                    centre[1] + (radius + gap * unit + size[1] / 2) * math.sin(math.radians(angle)),
                )
                for gap in (3, 10, 18)
                for angle in _DIRECTIONS
            ),
            size,
        )

    def _crowding(self, at: XY, size: XY) -> float:
        view = self._canvas
        beyond = max(view.left - (at[0] - size[0] / 2), at[0] + size[0] / 2 - view.right)
        cells = self._cost[self._cells(at, size)]
        return _OUTSIDE if beyond > 0 or not cells.size else float(cells.mean())

    def _cells(self, at: XY, size: XY) -> tuple[slice, slice]:
        def span(middle: float, length: float) -> slice:
            low, high = ((middle + side * length / 2) / self._cell for side in (-1, 1))
            return slice(max(round(low), 0), max(round(high), 0))

        return span(at[1] - self._canvas.top, size[1]), span(at[0] - self._canvas.left, size[0])

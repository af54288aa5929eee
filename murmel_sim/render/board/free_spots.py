"""Find room for planets and labels between the lanes."""

import math
from collections.abc import Iterable, Mapping
from statistics import median

import numpy as np
import shapely

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, by_name, ramp_pockets
from murmel_sim.board.primitives import Globe, Pocket
from murmel_sim.board.values import XY
from murmel_sim.render.board.folds import TAG_SIZE, tilt_tags
from murmel_sim.render.board.view import unit_of, view_of

_PLANET_RADIUS = 8.5  # units
_PLANET_SHARE = 0.14  # the most that this radius is of the distance between ramps
_TAKEN = 4.0  # covering a label is this much worse than covering a lane
_A_CORNER = 0.08  # of a label's box, in which it has no ink
_OUTSIDE = 1e6
_LATER = 0.004  # what a candidate costs for each one before it
_RIGHT, _LEFT, _UPRIGHT = (0, -25, 25, -50, 50), (180, 205, 155, 230, 130), (-90, 90)  # degrees


def room_around(point: XY, points: Iterable[XY]) -> float:
    """The distance to the nearest other point."""
    return min((math.dist(point, other) for other in points if other != point), default=math.inf)


class FreeSpots:
    def __init__(self, board: Layout) -> None:
        self._left, self._top, self._right, bottom = view_of(board)
        self._unit = unit_of(board)
        self._cell = 1.5 * self._unit
        xs = np.arange(self._left, self._right, self._cell) + self._cell / 2
        ys = np.arange(self._top, bottom, self._cell) + self._cell / 2
        floor = geometry_of(board).floor
        self._cost = shapely.contains_xy(floor, *np.meshgrid(xs, ys)).astype(float)

    def take(self, at: XY, size: XY) -> None:
        self._cost[self._cells(at, size)] = _TAKEN

    def choose(self, candidates: Iterable[XY], size: XY) -> XY:
        """Take the least crowded candidate for a box of this size; earlier ones are preferred."""
        least, best = math.inf, (0.0, 0.0)
        for k, at in enumerate(candidates):
            if least < _LATER * k:
                break
            least, best = min((least, best), (self._crowding(at, size) + _LATER * k, at))
        self.take(best, size)
        return best

    def beside(self, centre: XY, radius: float, size: XY, *, left: bool = False) -> XY:
        """Take a spot next to a circle, on the wanted side unless another is clearly freer."""
        return self.choose(
            (
                (
                    centre[0] + (reach + size[0] / 2) * math.cos(angle),
                    centre[1] + (reach + size[1] / 2) * math.sin(angle),
                )
                for side in ((_LEFT, _RIGHT, _UPRIGHT) if left else (_RIGHT, _LEFT, _UPRIGHT))
                for reach in (radius + gap * self._unit for gap in (3, 7, 12, 18))
                for angle in map(math.radians, side)
            ),
            size,
        )

    def off_the_floor(self, centre: XY, radius: float, size: XY) -> XY:
        """Take a spot near a circle, and below it if the wood has room there."""
        gaps = np.linspace(0, 3 * radius, 16).tolist()
        for at in ((centre[0], centre[1] + radius + size[1] / 2 + gap) for gap in gaps):
            if self._crowding(at, size) < _A_CORNER:
                return self.choose([at], size)
        return self.beside(centre, radius, size)

    def _crowding(self, at: XY, size: XY) -> float:
        beyond = max(self._left - (at[0] - size[0] / 2), at[0] + size[0] / 2 - self._right)
        cells = self._cost[self._cells(at, size)]
        return _OUTSIDE if beyond > 0 or not cells.size else float(cells.mean())

    def _cells(self, at: XY, size: XY) -> tuple[slice, slice]:
        def span(middle: float, length: float) -> slice:
            low, high = ((middle + side * length / 2) / self._cell for side in (-1, 1))
            return slice(max(round(low), 0), max(round(high), 0))

        return span(at[1] - self._top, size[1]), span(at[0] - self._left, size[0])


def planet_radius_of(board: Layout) -> float:
    """It is smaller where ramps stand close, so that a planet fits on the wood between them."""
    ramps = [pocket.at for pocket in ramp_pockets(board)]
    apart = median(room_around(at, ramps) for at in ramps) if ramps else math.inf
    return min(_PLANET_RADIUS * unit_of(board), _PLANET_SHARE * apart)


def place_planets(
    board: Layout, radii: Mapping[str, float], radius: float, spots: FreeSpots | None = None
) -> tuple[FreeSpots, dict[str, XY]]:
    """Return the room that is left, and each planet's centre. ``radii`` are the pockets'."""
    spots, unit, size = spots or FreeSpots(board), unit_of(board), (2 * radius, 2 * radius)
    pockets, planets = by_name(board, Pocket), by_name(board, Globe)
    for at, _ in tilt_tags(board):
        spots.take(at, (TAG_SIZE[0] * unit, TAG_SIZE[1] * unit))
    for name, pocket in pockets.items():
        spots.take(pocket.at, (1.7 * radii[name], 1.7 * radii[name]))
    where = {name: planet.at for name, planet in planets.items() if planet.at}
    for at in where.values():
        spots.take(at, size)
    for name, planet in planets.items():
        if name not in where and planet.pocket in pockets:
            # All on one side, as in a kit, so that it is plain whose each is.
            ramp = pockets[planet.pocket]
            where[name] = spots.beside(ramp.at, radii[ramp.name], size, left=True)
    return spots, where

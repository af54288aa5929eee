"""Round the wood's upright corners, such as the tip of a fork."""

import cmath
import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

from murmel_sim.board.centre_line import GENTLE_TURN, PIECES_PER_HALF_CIRCLE
from murmel_sim.board.values import XY

_LONGEST_TIP = 60  # radii. A sliver of wood that is longer is a thin wall, and stays.
_OVERLAP = 0.01  # mm, so that no hairline is left between a tip and the floor


def sanded(milled: BaseGeometry, radius: float) -> tuple[BaseGeometry, tuple[XY, ...]]:
    """The milled area with the tips that sanding takes off, and the centre of each rounding.

    A disc that is pushed into a corner of the wood stops at a corner of the grown area.
    """
    if radius == 0:
        return milled, ()
    grown = milled.buffer(radius, quad_segs=PIECES_PER_HALF_CIRCLE // 2)
    block = milled.envelope.buffer(radius, join_style="mitre")
    islands = shapely.STRtree(shapely.get_parts(block.difference(milled)))
    thin_wood = grown.buffer(_OVERLAP)  # A disc that large fits nowhere in it.
    shapely.prepare(thin_wood)
    if not (corners := list(_corners_of_wood(grown))):
        return shapely.union_all([milled]), ()
    fans, apexes, far_ends = np.array([_fan(*corner, radius) for corner in corners]).T
    near, island = islands.query(apexes, "dwithin", _OVERLAP)
    cut = shapely.intersection(fans[near], islands.geometries[island])
    pieces, index = shapely.get_parts(cut, return_index=True)
    owners = near[index]
    is_tip = shapely.dwithin(pieces, apexes[owners], _OVERLAP) & (shapely.area(pieces) > 0)
    is_tip &= shapely.covers(thin_wood, pieces) & ~shapely.dwithin(
        pieces, far_ends[owners], _OVERLAP
    )
    grown_tips = shapely.buffer(pieces[is_tip], _OVERLAP, quad_segs=16, join_style="mitre")
    centres = ((corners[k][0].real, corners[k][0].imag) for k in owners[is_tip])
    tips = dict(zip(centres, shapely.intersection(fans[owners[is_tip]], grown_tips), strict=True))
    # Few tips touch each other, and `union_all` would take three times as long to find that out.
    return milled.union(shapely.disjoint_subset_union_all(list(tips.values()))), tuple(tips)


@lru_cache(maxsize=2048)  # An edit leaves most corners as they were.
def _fan(centre: complex, normal: float, turn: float, radius: float) -> list[BaseGeometry]:
    """Return all that lies beyond a rounding, the rounding's middle, and that area's far end."""
    pieces = 2 * math.ceil(abs(turn) / math.tau * PIECES_PER_HALF_CIRCLE)
    angles = normal + turn * np.arange(pieces + 1) / pieces
    spokes = radius * np.c_[np.cos(angles), np.sin(angles)]
    arc, far_end = (length * spokes + (centre.real, centre.imag) for length in (1, _LONGEST_TIP))
    fan = shapely.polygons(np.r_[arc, far_end[::-1]])
    return [fan, shapely.points(arc[pieces // 2]), shapely.linestrings(far_end)]


def _corners_of_wood(grown: BaseGeometry) -> Iterator[tuple[complex, float, float]]:
    """Each with the direction of the floor from the side before it, and how far that turns."""
    grown = shapely.remove_repeated_points(grown, 1e-6)  # A side that short has no direction.
    for ring in shapely.get_rings([orient(area) for area in shapely.get_parts(grown)]):
        points = shapely.get_coordinates(ring)[:-1] @ (1, 1j)
        arriving = points - np.roll(points, 1)
        turns = np.angle(np.roll(arriving, -1) / arriving)
        for k in np.flatnonzero(turns < -GENTLE_TURN):
            yield complex(points[k]), cmath.phase(1j * arriving[k]), float(turns[k])

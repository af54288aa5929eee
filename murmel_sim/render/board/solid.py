"""The board as the body that `export` cuts, in the form that the player draws."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.geometry import floor_around_posts, geometry_of
from murmel_sim.board.layout import Layout, gravity, primitives, profile_of
from murmel_sim.board.primitives import Pocket
from murmel_sim.board.settings import GRAVITY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Box
from murmel_sim.common.drawing.solid import Hollow, Solid

_TOLERANCE = 0.04  # mm by which an outline may stray
_FACET = math.radians(2)  # A bend is drawn as flat strips, each turned by this much.
_LEAST_MARGIN = 0.5  # mm, so that every lane has a wall


def block_of(board: Layout) -> Box:
    left, top, right, bottom = geometry_of(board).floor.bounds
    margin = max(board.stock.margin, _LEAST_MARGIN)
    return left - margin, top - margin, right + margin, bottom + margin


@lru_cache(maxsize=4)
def solid_of(board: Layout) -> Solid:
    stock, pockets = board.stock, primitives(board, Pocket)
    lanes = floor_around_posts(board).simplify(_TOLERANCE)
    left, top, right, bottom = box = block_of(board)
    block = shapely.box(*box)
    # With few corners, these holes lie within the player's pockets, and leave no gap.
    mouths = shapely.union_all([shapely.Point(p.at).buffer(p.mouth, quad_segs=6) for p in pockets])
    profile, creases = profile_of(board), _creases(board, top, bottom)
    strips = [shapely.box(left, a, right, b) for a, b in pairwise(creases)]
    walls = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(lanes)))
    gx, gy, gz = gravity(board)
    deepest = max((p.deepest for p in pockets), default=0)
    return Solid(
        box=box,
        height=stock.lane_depth,
        thickness=max(stock.thickness, stock.lane_depth + deepest + _LEAST_MARGIN),
        floor=_triangles(block.difference(mouths), strips),
        top=_triangles(block.difference(lanes), strips),
        walls=[_flat(shapely.get_coordinates(ring)[:-1]) for ring in walls],
        hollows=[
            Hollow(p.at, p.radius, p.rim, p.depth, p.gradient, p.heading, p.stroke) for p in pockets
        ],
        floor_color=theme.FLOOR,
        piece_radius=board.marble.diameter / 2,
        profile=[
            (y, *profile.span_at(y).surface_at(y), profile.span_at(y).turned_at(y)) for y in creases
        ],
        down=(gx / GRAVITY, gy / GRAVITY, gz / GRAVITY),
    )


def _creases(board: Layout, top: float, bottom: float) -> list[float]:
    """Return the wood's ends, and each y between them at which the drawn surface turns."""
    ys = {top, bottom}
    for span, following in pairwise(profile_of(board).spans):
        if span.curvature:
            facets = math.ceil(abs(following.turned - span.turned) / _FACET)
            ys |= set(np.linspace(span.begin, following.begin, facets + 1).tolist())
    return sorted(y for y in ys if top <= y <= bottom)


def _triangles(area: BaseGeometry, strips: list[shapely.Polygon]) -> list[float]:
    parts = shapely.get_parts(shapely.intersection(area, strips))
    faces = parts[shapely.area(parts) > 0]
    triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(faces))
    return _flat(shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3])


def _flat(points: np.typing.NDArray[np.float64]) -> list[float]:
    numbers: list[float] = points.round(2).ravel().tolist()
    return numbers

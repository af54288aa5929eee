"""From the parts' floors and obstacles to the one floor, its walls, and the room on it."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry
from shapely.geometry.polygon import orient

from murmel_sim.board.centre_line import GENTLE_TURN
from murmel_sim.board.layout import Layout, by_name, primitives, profile_of
from murmel_sim.board.primitives import (
    Barrier,
    Checkpoint,
    Clearing,
    Floor,
    Pad,
    Pocket,
    Post,
    Route,
    capsule,
)
from murmel_sim.board.sanding import sanded
from murmel_sim.board.values import XY

# Outline points nearer than this to a straight line are dropped, so straight walls have no seams.
_COLLINEAR = 1e-6
_SLIVER_AREA = 1e-3
_SEAT_HALVINGS = 14


@dataclass(frozen=True, eq=False)
class Geometry:
    """``floor`` is what is ``milled``, less the ``barriers``. Posts stand on it.

    Each of the ``outlines`` runs with the floor on its left, the side to which +x turns to +y.
    ``tips`` are the centres of the arcs to which `edges.tip` has rounded the wood's corners.
    """

    milled: BaseGeometry
    barriers: BaseGeometry
    floor: BaseGeometry
    outlines: tuple[tuple[XY, ...], ...]
    tips: tuple[XY, ...]


@lru_cache(maxsize=8)
def geometry_of(layout: Layout) -> Geometry:
    """The one geometry that is checked, simulated and drawn."""
    # Listed parts come first. A union's order decides its last digits, and so single flights.
    in_order = sorted(primitives(layout, Floor), key=lambda floor: isinstance(floor.path[1], str))
    floors = {(floor.ends, floor.widths): floor for floor in in_order}
    ends = {end for some, _ in floors for end in some}
    laneless = (Floor((p.at,), (p.width,)) for p in primitives(layout, Pad) if p.at not in ends)
    routes, barriers = tuple(primitives(layout, Route)), primitives(layout, Barrier)
    shapes = tuple(barrier.shape for barrier in barriers)
    clearings = (Clearing(each.shape) for each in primitives(layout, Clearing))
    return _joined((*floors.values(), *laneless, *clearings), routes, shapes, layout.edges.tip)


@lru_cache(maxsize=8)  # Boards that differ in materials, colours or depths share it.
def _joined(
    floors: tuple[Floor | Clearing, ...],
    routes: tuple[Route, ...],
    obstacles: tuple[BaseGeometry, ...],
    tip: float,
) -> Geometry:
    mitres = [mitre for route in routes for mitre in _mitres(route)]
    milled, tips = sanded(shapely.union_all([*(floor.shape for floor in floors), *mitres]), tip)
    barriers = shapely.union_all(obstacles)
    floor = (milled if barriers.is_empty else milled.difference(barriers)).simplify(_COLLINEAR)
    outlines = tuple(
        _corners(ring)
        for ring in shapely.get_rings([orient(area) for area in shapely.get_parts(floor)])
        if shapely.Polygon(ring).area > _SLIVER_AREA
    )
    return Geometry(milled, barriers, floor, outlines, tips)


def _corners(ring: BaseGeometry) -> tuple[XY, ...]:
    """`simplify` keeps a point on a straight piece where that is parallel to a longer chord."""
    points = shapely.get_coordinates(ring)[:-1]
    sides = (np.roll(points, -1, axis=0) - points) @ (1, 1j)
    turns = abs(np.angle(sides / np.roll(sides, 1))) > _COLLINEAR / 1000
    return tuple((x, y) for x, y in points[turns].tolist())


def _mitres(route: Route) -> Iterator[BaseGeometry]:
    """Fill the outside of each seam in a bend, so that the bend's wall is made of equal pieces."""
    for before, after in pairwise(map(Floor, pairwise(route.points), pairwise(route.widths))):
        start, at, end = (complex(*point) for point in (*before.ends, after.ends[1]))
        turn = cmath.phase((end - at) / (at - start))
        if 1e-3 < abs(turn) < GENTLE_TURN:
            out = after.widths[0] / 2 * before.outwards(-math.copysign(1, turn))
            tip = out * cmath.rect(1 / math.cos(turn / 2), turn / 2)
            corners = (at, at + out, at + tip, at + out * cmath.rect(1, turn))
            yield shapely.Polygon([(corner.real, corner.imag) for corner in corners])


def checkpoints(layout: Layout) -> list[Checkpoint]:
    """The parts' own, and one on each named route, where that is furthest from all others."""
    found, routes = primitives(layout, Checkpoint), primitives(layout, Route)
    lines = [shapely.LineString([route.points[0], *route.points]) for route in routes]
    # From the middle outwards, as the first of equals is taken.
    shares = sorted((n / 100 for n in range(1, 100)), key=lambda share: abs(share - 0.5))
    for k, route in enumerate(routes):
        if route.name:
            others = shapely.MultiLineString(lines[:k] + lines[k + 1 :])
            points = shapely.line_interpolate_point(lines[k], shares, normalized=True)
            widths = np.interp(shares, (0, 1), (route.widths[0], route.widths[-1]))
            best = np.fmin(widths.min(), shapely.distance(points, others)).round(3).argmax()
            at = (points[best].x, points[best].y)
            found.append(Checkpoint(at, float(widths[best]) / 2, name=route.name))
    return found


def floor_around_posts(layout: Layout) -> BaseGeometry:
    """The floor as it is cut, where posts are wood that is left standing."""
    posts = shapely.union_all([post.shape for post in primitives(layout, Post)])
    return geometry_of(layout).floor.difference(posts)


@lru_cache(maxsize=8)
def free_space(layout: Layout) -> BaseGeometry:
    """Where a marble's centre can be, with 0.01 mm of grace."""
    diameter = layout.marble.diameter - 0.02
    posts = [capsule((post.at,), 2 * post.radius + diameter) for post in primitives(layout, Post)]
    areas = [_shrunk(area, diameter / 2) for area in shapely.get_parts(geometry_of(layout).floor)]
    space = shapely.union_all(areas).difference(shapely.union_all(posts))
    shapely.prepare(space)
    return space


def _shrunk(area: shapely.Polygon, distance: float) -> BaseGeometry:
    """Ring by ring, as one `buffer` of an area with hundreds of holes is many times slower."""
    holes = [shapely.Polygon(ring).buffer(distance) for ring in area.interiors]
    return shapely.Polygon(area.exterior).buffer(-distance).difference(shapely.union_all(holes))


def has_room(layout: Layout, at: XY) -> bool:
    """Whether this point is in the `free_space`. For a few points, it is far quicker."""
    radius, floor = layout.marble.diameter / 2 - 0.01, geometry_of(layout).floor
    return (
        bool(shapely.intersects_xy(floor, *at))
        and floor.boundary.distance(shapely.Point(at)) >= radius
        and all(math.dist(post.at, at) >= radius + post.radius for post in primitives(layout, Post))
    )


def seat_of(layout: Layout, place: str) -> tuple[float, float, float]:
    """The centre of a marble that is ready to be sent off from this start or ramp."""
    diameter, pocket = layout.marble.diameter, by_name(layout, Pocket).get(place)
    if not pocket:
        return (*layout.earth[place].at.xy, diameter / 2)
    spot = seat_in(layout, pocket)
    return (*spot, pocket.height_at(spot, diameter))


def seat_in(layout: Layout, pocket: Pocket) -> XY:
    """Where a marble that rolls from the pocket's middle meets the rim, or before that a wall."""
    free = pocket.at
    blocked = pocket.seat(layout.marble.diameter, profile_of(layout).gravity_at(pocket.at[1]))
    if has_room(layout, blocked):
        return blocked
    for _ in range(_SEAT_HALVINGS):
        middle = ((free[0] + blocked[0]) / 2, (free[1] + blocked[1]) / 2)
        free, blocked = (middle, blocked) if has_room(layout, middle) else (free, middle)
    return free

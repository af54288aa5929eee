"""How far a rotor can turn among the things that stand still."""

import math
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.primitives import Barrier, Post, Rotor

GRACE = 0.02  # mm by which an arm may overlap what it rests against

_FINEST_STEP, _COARSEST_STEP = 0.02, 0.25  # degrees


def obstacle_at(layout: Layout, rotor: Rotor, angle: float) -> str | None:
    """The title of what an arm lies in at this angle, if there is anything."""
    bars, near = rotor.bars(angle), _overlap_distance(rotor)
    hit = (title for title, shape in _obstacles(layout, rotor) if shape.distance(bars) < near)
    return next(hit, None)


@lru_cache(maxsize=256)
def stops_of(layout: Layout, rotor: Rotor) -> tuple[float, float] | None:
    """Its lowest and highest angle, by its swing, walls and pegs. None if it turns all round.

    An end that an obstacle sets is the first angle found at which the arm lies in it.
    """
    solid = shapely.union_all([shape for _, shape in _obstacles(layout, rotor)])
    ends, is_stopped = [], rotor.swing is not None
    for limit in rotor.swing or (rotor.angle - 360, rotor.angle + 360):
        blocked = angles_near(rotor, (rotor.angle, limit), solid, _overlap_distance(rotor))
        ends.append(float(blocked[0]) if len(blocked) else limit)
        is_stopped |= len(blocked) > 0
    return (ends[0], ends[1]) if is_stopped else None


def angles_near(
    rotor: Rotor, span: tuple[float, float], shape: BaseGeometry, distance: float
) -> NDArray[np.float64]:
    """The angles of the span, in its order, at which a bar's centre line is this near the shape."""
    if not shapely.dwithin(shape, shapely.Point(rotor.at), rotor.reach + distance):
        return np.empty(0)
    # So fine that no arm steps over anything.
    step = np.clip(math.degrees(rotor.thickness / 2 / rotor.reach), _FINEST_STEP, _COARSEST_STEP)
    angles = np.linspace(*span, math.ceil(abs(span[1] - span[0]) / step) + 1)
    shapely.prepare(shape)
    return np.compress(shapely.dwithin(shape, rotor.bars(angles), distance), angles)


def _overlap_distance(rotor: Rotor) -> float:
    return max(rotor.thickness / 2 - GRACE, rotor.thickness / 4)


@lru_cache(maxsize=256)
def _obstacles(layout: Layout, rotor: Rotor) -> list[tuple[str, BaseGeometry]]:
    """Those within its reach, with their titles."""
    hinge = shapely.Point(rotor.at)
    wood = hinge.buffer(2 * rotor.reach).difference(geometry_of(layout).milled)
    parts: list[Post | Barrier] = [*primitives(layout, Post), *primitives(layout, Barrier)]
    found = [*((part.title, part.shape) for part in parts), ("the side of the lane", wood)]
    return [(title, shape) for title, shape in found if shapely.dwithin(shape, hinge, rotor.reach)]

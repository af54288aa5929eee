"""Where the shapes that a user has added to a Space are over time."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pymunk
import shapely
from numpy.typing import NDArray

from murmel_sim.physics.chipmunk.rig import Rig

_THINNEST = 0.4  # mm, as the radius of what would be too thin to see


@dataclass(frozen=True, eq=False)
class OwnShape:
    """A shape of the user's, or a pin joint's rod. ``outline`` is in its body's axes.

    ``poses`` has that body's x, y and degrees in each frame, or NaN while it is not in the Space.
    """

    outline: NDArray[np.float64]
    poses: NDArray[np.float64]
    is_rod: bool = False


class ShapeLog:
    """For the Space of one rig."""

    def __init__(self) -> None:
        self._changes = -1
        self._present: list[Any] = []
        self._outlines: dict[Any, NDArray[np.float64]] = {}
        self._poses: dict[Any, dict[float, tuple[float, float, float]]] = defaultdict(dict)

    def note(self, rig: Rig, time: float) -> None:
        if self._changes != rig.space._changes:
            before, self._present = self._present, list(_users_things(rig))
            self._changes = rig.space._changes
            for thing in set(before) - set(self._present):
                self._poses[thing][time] = (math.nan,) * 3
            self._outlines |= {thing: _outline(thing) for thing in self._present}
        for thing in self._present:
            self._poses[thing][time] = _pose(thing)

    def shapes(self, times: NDArray[np.float64]) -> tuple[OwnShape, ...]:
        return tuple(
            OwnShape(self._outlines[thing], _at(times, noted), isinstance(thing, pymunk.PinJoint))
            for thing, noted in self._poses.items()
        )


def _users_things(rig: Rig) -> Iterator[Any]:
    ours = {circle for _, circle in rig.marbles}.union(*rig.shapes.values())
    yield from (joint for joint in rig.space.constraints if isinstance(joint, pymunk.PinJoint))
    yield from (shape for shape in rig.space.shapes if shape not in ours and not shape.sensor)


def _at(times: NDArray[np.float64], noted: dict[float, Any]) -> NDArray[np.float64]:
    x, y, angles = np.array(list(noted.values())).T
    known = ~np.isnan(angles)
    angles[known] = np.unwrap(angles[known])
    columns = (np.interp(times, list(noted), c, left=math.nan) for c in (x, y, np.degrees(angles)))
    return np.column_stack(list(columns))


def _pose(thing: Any) -> tuple[float, float, float]:
    if isinstance(thing, pymunk.PinJoint):
        one, other = thing.a.local_to_world(thing.anchor_a), thing.b.local_to_world(thing.anchor_b)
        return (one.x, one.y, (other - one).angle)
    return (*thing.body.position, thing.body.angle)


def _outline(thing: Any) -> NDArray[np.float64]:
    points: list[Any]
    if isinstance(thing, pymunk.PinJoint):
        points, radius = [(0, 0), (thing.distance, 0)], 0.0
    elif isinstance(thing, pymunk.Circle):
        points, radius = [thing.offset], thing.radius
    elif isinstance(thing, pymunk.Segment):
        points, radius = [thing.a, thing.b], thing.radius
    else:
        points, radius = thing.get_vertices(), thing.radius
    core = shapely.MultiPoint(points).convex_hull
    area = core.buffer(radius if core.area else max(radius, _THINNEST), quad_segs=8)
    return shapely.get_coordinates(shapely.orient_polygons(area))[:-1]

"""The plane, as a pymunk Space: walls, pegs and marbles, through pymunk's public API.

Nothing in it bounces: it gets the contacts that last, after `hits.py` has dealt with hits.
"""

import math
from dataclasses import dataclass

import pymunk
from pymunk.space import SolverMode

from murmel_sim.board.values import XY

WALLS, _MARBLES = 1, 2  # categories
SLOP = 0.01  # mm of overlap that is left alone
# pymunk wants the share of an overlap that is left after a second; this clears 25% in 0.5 ms.
_OVERLAP_LEFT = 0.75**2000


@dataclass(frozen=True)
class Plane:
    """What pymunk is told about a board. A friction is that of the pair."""

    outlines: tuple[tuple[XY, ...], ...]
    pegs: tuple[tuple[XY, float], ...]
    marble_radius: float
    marble_friction: float
    wall_friction: float


def make_space(plane: Plane) -> pymunk.Space:
    space = pymunk.Space()
    space.solver_mode = SolverMode.BASELINE
    space.collision_slop = SLOP
    space.collision_bias = _OVERLAP_LEFT
    # A contact that is made again starts afresh. (0 would turn collisions off.)
    space.collision_persistence = 1

    shapes: list[pymunk.Shape] = [
        pymunk.Circle(space.static_body, radius, at) for at, radius in plane.pegs
    ]
    for ring in plane.outlines:
        for i in range(len(ring)):
            segment = pymunk.Segment(space.static_body, ring[i - 2], ring[i - 1], 0)
            segment.set_neighbors(ring[i - 3], ring[i])  # or each seam kicks the marble sideways
            shapes.append(segment)
    for shape in shapes:
        shape.friction = plane.wall_friction / _marble_factor(plane.marble_friction)
    space.add(*shapes)
    return space


def make_marble(plane: Plane) -> tuple[pymunk.Body, pymunk.Circle, pymunk.Circle]:
    """A body, its shape on the level floor, and one that other marbles do not meet."""
    body = pymunk.Body(1, 2 / 5 * plane.marble_radius**2)
    level, off_level = (pymunk.Circle(body, plane.marble_radius) for _ in range(2))
    level.friction = off_level.friction = _marble_factor(plane.marble_friction)
    level.filter = pymunk.ShapeFilter(categories=_MARBLES)
    off_level.filter = pymunk.ShapeFilter(categories=_MARBLES, mask=WALLS)
    return body, level, off_level


def _marble_factor(pair_value: float) -> float:
    """pymunk multiplies two shapes' values. Never 0, which would cancel the wall's too."""
    return max(math.sqrt(pair_value), 1e-8)

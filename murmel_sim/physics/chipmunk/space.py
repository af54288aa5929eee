"""The board as a pymunk Space, through pymunk's public API. Units are mm, s and grams.

pymunk multiplies the materials of two shapes. A marble's are 1, so that a wall's are the board's.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pymunk
from pymunk.space import SolverMode

from murmel_sim.board.primitives import Rotor
from murmel_sim.board.settings import GRAVITY
from murmel_sim.board.values import XY
from murmel_sim.physics.chipmunk.callback_errors import raising_callback_errors
from murmel_sim.physics.model.plane import Plane, Surface
from murmel_sim.physics.model.state import ObstacleRow

MARBLE, WALL, PEG, LEVER = range(1, 5)  # collision types

SLOP = 0.01  # mm of overlap that is left alone
OVERLAP_CLEARED = 0.25  # in a step
_ERROR_LEFT = (1 - OVERLAP_CLEARED) ** 2000  # after a second, which is how pymunk wants it
# A stop undoes its overshoot as a real speed, so more slowly, or the lever would bounce.
_OVERSHOOT_LEFT = 0.98**2000
_ITERATIONS, _ITERATIONS_WITH_JOINTS = 10, 40
_EVERYWHERE = 1e6  # mm
_MOTOR_LIFTS = 20  # marbles, at the end of its longest arm. A motor that never stalls would crush.


class OpenSpace(pymunk.Space):
    """A pymunk Space that notes what is added and removed, and whose `step` steps its `World`.

    A copy of it is on its own, and steps as any Space does.
    """

    _changes = 0
    _step_world: Callable[[float], None] | None = None

    def add(self, *objs: Any) -> None:
        self._changes += len(objs)
        super().add(*objs)

    def remove(self, *objs: Any) -> None:
        self._changes += len(objs)
        with raising_callback_errors():  # It calls `separate`.
            super().remove(*objs)

    def step(self, dt: float) -> None:
        """Go on by this time, in the world's own steps, so that the floor counts too."""
        if self._step_world is None:
            super().step(dt)
        else:
            self._step_world(dt)


class LeverParts(NamedTuple):
    body: pymunk.Body
    bars: list[pymunk.Shape]
    joints: list[pymunk.Constraint]


def empty_space(gravity: XY) -> OpenSpace:
    space = OpenSpace()
    space.solver_mode, space.iterations = SolverMode.BASELINE, _ITERATIONS
    space.gravity, space.collision_slop, space.collision_bias = gravity, SLOP, _ERROR_LEFT
    # A contact that is made again starts afresh. (0 would turn collisions off.)
    space.collision_persistence = 1
    return space


def make_space(plane: Plane) -> tuple[OpenSpace, dict[str, list[pymunk.Shape]]]:
    """A Space with the walls and pegs, and their shapes by each part's path."""
    space = empty_space(plane.gravity)
    space.iterations = _ITERATIONS_WITH_JOINTS if plane.rotors else _ITERATIONS
    shapes: dict[str, list[pymunk.Shape]] = {}
    for row in plane.obstacles[: len(plane.obstacles) - len(plane.rotors)].view(np.ndarray):
        surface = plane.surfaces[row.surface]
        shape = _with_surface(_fixed_shape(space.static_body, row), surface)
        space.add(shape)
        shapes.setdefault(surface.path, []).append(shape)
    return space, shapes


def _fixed_shape(ground: pymunk.Body, row: ObstacleRow) -> pymunk.Shape:
    start = pymunk.Vec2d(float(row.x), float(row.y))
    if row.radius:
        return pymunk.Circle(ground, float(row.radius), start)
    end = start + pymunk.Vec2d(float(row.dx), float(row.dy))
    segment = pymunk.Segment(ground, start, end, 0)
    before, after = pymunk.Vec2d(row.before_x, row.before_y), pymunk.Vec2d(row.after_x, row.after_y)
    segment.set_neighbors(start + before, end + after)  # or each seam kicks the marble sideways
    return segment


def make_stand_in(space: pymunk.Space) -> pymunk.Shape:
    """A shape that every marble overlaps, wherever on a board it is."""
    return _with_surface(pymunk.Circle(space.static_body, _EVERYWHERE), Surface("wall", "", 1, 1))


def make_marble(plane: Plane) -> tuple[pymunk.Body, pymunk.Circle]:
    mass, radius = plane.mass, plane.radius
    body = pymunk.Body(mass, 2 / 5 * mass * radius**2)
    circle = pymunk.Circle(body, radius)
    circle.elasticity, circle.friction, circle.collision_type = 1, 1, MARBLE
    return body, circle


def make_lever(
    plane: Plane, rotor: Rotor, surface: Surface, ground: pymunk.Body, angle: float
) -> LeverParts:
    """At rest at this angle, in degrees. Its body's position is the hinge."""
    own_moment = rotor.moment - rotor.mass * math.hypot(*rotor.centre_of_mass) ** 2
    body = pymunk.Body(rotor.mass, own_moment)
    body.center_of_gravity, body.angle = rotor.centre_of_mass, math.radians(angle)
    body.position = rotor.at
    segments = (pymunk.Segment(body, (0, 0), end, rotor.thickness / 2) for end in rotor.arms)
    bars = [_with_surface(segment, surface) for segment in segments]

    joints: list[pymunk.Constraint] = [pymunk.PivotJoint(ground, body, rotor.at, (0, 0))]
    joints[-1].error_bias = _ERROR_LEFT
    if rotor.swing:
        joints.append(pymunk.RotaryLimitJoint(ground, body, *map(math.radians, rotor.swing)))
        joints[-1].error_bias = _OVERSHOOT_LEFT
    if rotor.spring:
        stiffness = rotor.spring * GRAVITY / math.radians(1)
        slack = math.radians(rotor.angle)
        joints.append(pymunk.DampedRotarySpring(body, ground, slack, stiffness, 0))
    if rotor.hinge_friction:
        joints.append(pymunk.SimpleMotor(body, ground, 0))
        joints[-1].max_force = rotor.hinge_friction * GRAVITY
    if rotor.spin is not None:
        joints.append(pymunk.SimpleMotor(body, ground, math.radians(rotor.spin)))
        joints[-1].max_force = _MOTOR_LIFTS * plane.mass * GRAVITY * rotor.reach
    return LeverParts(body, bars, joints)


def _with_surface(shape: pymunk.Shape, surface: Surface) -> pymunk.Shape:
    shape.elasticity, shape.friction = surface.bounce, surface.friction
    shape.collision_type = {"peg": PEG, "lever": LEVER}.get(surface.kind, WALL)
    return shape

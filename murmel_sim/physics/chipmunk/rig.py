"""Python's side of the bridge: it owns the Spaces, and all whose addresses compiled code holds."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pymunk
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields, get_body_layout

from murmel_sim.physics.chipmunk import callbacks
from murmel_sim.physics.chipmunk.callback_errors import raising_callback_errors
from murmel_sim.physics.chipmunk.records import STAND_INS, Link, Twin, address
from murmel_sim.physics.chipmunk.space import (
    LeverParts,
    OpenSpace,
    empty_space,
    make_lever,
    make_marble,
    make_space,
    make_stand_in,
)
from murmel_sim.physics.jit.cache import compiled_callback
from murmel_sim.physics.jit.kernel import dtype_of, records
from murmel_sim.physics.model.plane import Plane
from murmel_sim.physics.model.state import CONTACT_MARGIN, Mover

_MOTION = BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_OFFSETS = {
    BodyFields.POSITION: (0, 2),
    BodyFields.VELOCITY: (2, 2),
    BodyFields.ANGULAR_VELOCITY: (4, 1),
}
# A hinge without friction swings for ever. This long after the marbles, a flight ends anyway.
LEVER_PATIENCE = 3.0
_FIRST_BARE_ID = 10**8  # A contact names a marble by its id, and an obstacle by a lower number.


class Rig:
    """A board's Space, with room for so many marbles. For one thread at a time.

    Between flights no marble is in the Space, so it remembers nothing of them. Unless it is open
    to a user or has levers, it is bare: it has no walls, and suits all boards that it `serves`.
    """

    def __init__(self, plane: Plane, marbles: int, spaces: int = 1, is_open: bool = False) -> None:
        _check_layout()
        self.plane, self.capacity = plane, marbles
        self.links = records(Link, spaces)
        self.links.is_open, self.links.is_bare = is_open, not (is_open or plane.rotors)
        self.twins = records(Twin, spaces * marbles).reshape(spaces, marbles)
        self.movers = records(Mover, 0)
        self.levers: list[LeverParts] = []
        self._kept: list[Any] = []
        (self.space, self.shapes, self.marbles), *_ = map(self._link, range(spaces))

    def serves(self, plane: Plane) -> bool:
        own = self.plane
        if own.rotors or plane.rotors:
            return own is plane
        return (own.radius, own.mass, own.gravity) == (plane.radius, plane.mass, plane.gravity)

    def set_levers(self, angles: Mapping[str, float]) -> None:
        """Put in new levers, whose joints remember nothing. They go by name, in degrees."""
        for lever in self.levers:
            self.space.remove(*lever.joints, *lever.bars, lever.body)
        self.levers.clear()
        lib.cpSpaceSetShapeIDCounter(self.space._space, self.links[0].end_marble_id)
        for rotor, surface in self.plane.rotors:
            angle = angles.get(rotor.name, rotor.angle)
            lever = make_lever(self.plane, rotor, surface, self.space.static_body, angle)
            self.space.add(lever.body, *lever.bars, *lever.joints)
            self.levers.append(lever)
            self.shapes[surface.path] = lever.bars
        self.set_movers([])

    def set_movers(self, users_bodies: list[pymunk.Body], patience: float = math.inf) -> None:
        """List the levers, and then a user's bodies, which are waited for so long."""
        rotors = (rotor for rotor, _ in self.plane.rotors)
        rows = [
            (lever.body, rotor.reach, 0.0 if rotor.spin else LEVER_PATIENCE)
            for lever, rotor in zip(self.levers, rotors, strict=True)
        ]
        for body in users_bodies:
            is_driven = body.body_type == pymunk.Body.KINEMATIC
            rows.append((body, _reach(body), 0.0 if is_driven else patience))
        self.movers, self._users_bodies = records(Mover, len(rows)), users_bodies
        for mover, (body, reach, waiting) in zip(self.movers, rows, strict=True):
            mover.body, (mover.own_x, mover.own_y) = address(body._body), body.center_of_gravity
            mover.angle, mover.reach, mover.patience = body.angle, reach, waiting
            mover.is_kinematic = body.body_type == pymunk.Body.KINEMATIC

    def add_marble(self, index: int) -> None:
        """Put a marble into the Space for good, where a user can see it."""
        pymunk.Space.add(self.space, *self.marbles[index])
        self.recognise(index)

    def take_out(self, index: int) -> None:
        """Remove a marble that compiled code has put in, of which Python's Space knows nothing."""
        (body, circle), space = self.marbles[index], self.space._space
        lib.cpSpaceRemoveShape(space, circle._shape)
        lib.cpSpaceRemoveBody(space, body._body)
        self.twins[0, index].is_inside = False
        self.links[0].marbles_inside -= 1

    def inside(self) -> list[int]:
        """The marbles that are in the Space."""
        return np.flatnonzero(self.twins.view(np.ndarray)["is_inside"][0]).tolist()

    def recognise(self, index: int) -> None:
        """Give a marble's shape the id by which we know it. Each `add` gives it a new one."""
        twin, space, circle = self.twins[0, index], self.space._space, self.marbles[index][1]
        twin.is_inside = True
        if circle.space and lib.cpShapeGetHashID(circle._shape) != twin.shape_id:
            next_id = lib.cpSpaceGetShapeIDCounter(space)
            lib.cpSpaceRemoveShape(space, circle._shape)
            lib.cpSpaceSetShapeIDCounter(space, twin.shape_id)
            lib.cpSpaceAddShape(space, circle._shape)
            lib.cpSpaceSetShapeIDCounter(space, next_id)

    @property
    def is_stepping(self) -> bool:
        return self.space._locked

    def step_for_user(self, work: Callable[[], bool]) -> bool:
        """Around a compiled step, do what `Space.step` does in Python, and keep our handler on."""
        space, handler = self.space, self._handler
        if handler.preSolveFunc != self._pre_solve:
            is_users = handler.preSolveFunc == lib.ext_cpCollisionPreSolveFunc
            self.links[0].has_users_pre_solve, handler.preSolveFunc = is_users, self._pre_solve
        with raising_callback_errors():
            afterwards = self._tidy_up()
            space._locked = True
            try:
                result = work()
            finally:
                afterwards |= self._tidy_up()
            for callback in afterwards.values():
                callback(space)
        return result

    def fly_for_user(self, work: Callable[[], bool]) -> bool:
        """The same for work that puts marbles in. A handler can remove only what Python knows."""

        def showing_marbles() -> bool:
            before, next_id = self.inside(), lib.cpSpaceGetShapeIDCounter(self.space._space)
            result = work()
            lib.cpSpaceSetShapeIDCounter(self.space._space, next_id)
            self.space._locked = False
            for index in sorted(set(self.inside()) - set(before)):
                self.take_out(index)
                self.add_marble(index)
            return result

        return self.step_for_user(showing_marbles)

    def _tidy_up(self) -> dict[Any, Callable[[pymunk.Space], None]]:
        """Check masses, unlock, add and remove for handlers, and take the post-step callbacks."""
        taken, self.space._post_step_callbacks = self.space._post_step_callbacks, {}
        pymunk.Space.step(self.space, 0)
        return taken

    def _link(self, k: int) -> tuple[OpenSpace, dict[str, list[pymunk.Shape]], list[Any]]:
        plane, link, twins = self.plane, self.links[k], self.twins[k]
        space, shapes = (empty_space(plane.gravity), {}) if link.is_bare else make_space(plane)
        link.radius, link.mass, (link.gx, link.gy) = plane.radius, plane.mass, plane.gravity

        batch = ffi.new("pmBatchedData *")
        batch.fields = _MOTION.value
        batch.floatArray = ffi.cast("pmFloatArray *", self.links[k:].ctypes.data)
        link.batch, link.buffer_address = address(batch), link.buffer.ctypes.data
        link.capacity = len(link.buffer)

        probe_body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        probe = pymunk.Circle(probe_body, link.radius + CONTACT_MARGIN)
        link.probe_body, link.probe = address(probe_body._body), address(probe._shape)
        link.on_found = compiled_callback(callbacks.on_found)
        link.space, link.twins = address(space._space), twins.ctypes.data
        lib.cpSpaceSetUserData(space._space, ffi.cast("void *", self.links[k:].ctypes.data))
        self._handler = lib.cpSpaceAddGlobalCollisionHandler(space._space)
        pre_solve = compiled_callback(callbacks.pre_solve)
        self._pre_solve = ffi.cast(ffi.typeof(self._handler.preSolveFunc), pre_solve)
        self._handler.preSolveFunc = self._pre_solve

        # pymunk visits shapes in the order of a hash table of their ids. Growing that table to
        # its full size now, and giving each marble the same id every time, fixes the order.
        if link.is_bare:
            lib.cpSpaceSetShapeIDCounter(space._space, _FIRST_BARE_ID)
        link.first_marble_id = first = lib.cpSpaceGetShapeIDCounter(space._space)
        link.end_marble_id = first + self.capacity
        twins.shape_id = range(first, first + self.capacity)
        marbles = [make_marble(self.plane) for _ in twins]
        bodies, circles = zip(*marbles, strict=True)
        twins.body = [address(body._body) for body in bodies]
        twins.circle = [address(circle._shape) for circle in circles]
        stand_ins = [make_stand_in(space) for _ in range(STAND_INS * link.is_bare)]
        link.stand_ins[: len(stand_ins)] = [address(shape._shape) for shape in stand_ins]
        space.add(*bodies, *circles)
        space.remove(*circles, *bodies)
        self._kept += [space, batch, probe_body, probe, marbles, stand_ins]
        return space, shapes, marbles


def _reach(body: pymunk.Body) -> float:
    """How far the body's shapes go from its centre of mass, at most."""
    x, y = body.local_to_world(body.center_of_gravity)
    boxes = (shape.cache_bb() for shape in body.shapes)
    spans = ((max(x - b.left, b.right - x), max(y - b.bottom, b.top - y)) for b in boxes)
    return max((math.hypot(*span) for span in spans), default=0.0)


def _check_layout() -> None:
    """C checks nothing, so make sure that this pymunk packs its buffers as we expect."""
    fields: Any = dtype_of(Link).fields
    ours = [fields[name][1] for name in ("cursor", "capacity", "buffer_address")]
    theirs = [ffi.offsetof("pmFloatArray", name) for name in ("num", "max", "arr")]
    if ours != theirs or get_body_layout(_MOTION).fields != _OFFSETS:
        raise RuntimeError("this pymunk packs its buffers differently; install pymunk 7.4")

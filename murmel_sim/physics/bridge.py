"""Calls into pymunk's C library from compiled code. All that is private to pymunk is here.

The functions take only pointers, integers and doubles, so no calling convention for structs is
assumed. They are registered on import, because a cached kernel that loads first would crash.
"""

from typing import Any

import llvmlite.binding
import numpy as np
from numba import types
from pymunk._chipmunk_cffi import ffi, lib
from pymunk.batch import BodyFields, get_body_layout

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.proximity import on_the_level
from murmel_sim.physics.space import Plane, make_marble, make_space
from murmel_sim.physics.state import Marble

_MOTION = BodyFields.POSITION | BodyFields.VELOCITY | BodyFields.ANGULAR_VELOCITY
_MOTION_AND_LOAD = _MOTION | BodyFields.FORCE | BodyFields.TORQUE
_OFFSETS = {
    BodyFields.POSITION: (0, 2),
    BodyFields.VELOCITY: (2, 2),
    BodyFields.ANGULAR_VELOCITY: (4, 1),
    BodyFields.FORCE: (5, 2),
    BodyFields.TORQUE: (7, 1),
}
# With room to spare: C reallocates a buffer that is nearly full, and this one is NumPy's.
_BUFFER_SIZE = 2 * get_body_layout(_MOTION_AND_LOAD).float_stride

# A lone marble's contacts barely depend on each other, and pymunk starts from the last step's.
_ITERATIONS, _LONE_ITERATIONS = 10, 2

_LINK = np.dtype(
    [
        # These three are C's `pmFloatArray`.
        ("cursor", np.intc),
        ("capacity", np.intc),
        ("buffer_address", np.uintp),
        ("buffer", np.float64, (_BUFFER_SIZE,)),
        ("space", np.uintp),
        ("getter", np.uintp),
        ("setter", np.uintp),
        ("bodies", np.uintp, (MAX_MARBLES,)),
        ("shapes", np.uintp, (MAX_MARBLES, 2)),
        ("shape_ids", np.uintp, (MAX_MARBLES,)),
    ],
    align=True,
)


def _address(pointer: Any) -> int:
    return int(ffi.cast("uintptr_t", pointer))


def _external(name: str, second: Any = types.uintp, returns: Any = types.void) -> Any:
    llvmlite.binding.add_symbol(name, _address(ffi.addressof(lib, name)))
    return types.ExternalFunction(name, returns(types.uintp, second))


_step = _external("cpSpaceStep", types.float64)
_get = _external("pmSpaceBodyGetIteratorFuncBatched")
_set = _external("pmSpaceBodySetIteratorFuncBatched")
_add_body = _external("cpSpaceAddBody", returns=types.uintp)
_add_shape = _external("cpSpaceAddShape", returns=types.uintp)
_remove_body = _external("cpSpaceRemoveBody")
_remove_shape = _external("cpSpaceRemoveShape")
_set_next_shape_id = _external("cpSpaceSetShapeIDCounter")
_set_iterations = _external("cpSpaceSetIterations", types.intc)
_update_position = _external("cpBodyUpdatePosition", types.float64)


class Bridge:
    """Owns a Space and everything whose address is in ``link``. For one thread at a time.

    Between flights no marble is in the Space, so it remembers nothing of them.
    """

    def __init__(self, plane: Plane) -> None:
        self.space = make_space(plane)
        self.marbles = [make_marble(plane) for _ in range(MAX_MARBLES)]
        self.link = np.zeros(1, _LINK)
        link = self.link[0]
        link["capacity"] = _BUFFER_SIZE
        link["buffer_address"] = self.link["buffer"].ctypes.data
        self._batches = [ffi.new("pmBatchedData *") for _ in range(2)]
        for batch, fields in zip(self._batches, (_MOTION, _MOTION_AND_LOAD), strict=True):
            batch.fields = fields.value
            batch.floatArray = ffi.cast("pmFloatArray *", self.link.ctypes.data)
        link["getter"], link["setter"] = map(_address, self._batches)
        link["space"] = _address(self.space._space)
        link["bodies"] = [_address(body._body) for body, *_ in self.marbles]
        link["shapes"] = [[_address(shape._shape) for shape in two] for _, *two in self.marbles]

        # pymunk visits shapes in the order of a hash table of their ids. Growing that table to
        # its full size now, and giving each marble the same id every time, fixes the order.
        first_id = lib.cpSpaceGetShapeIDCounter(self.space._space)
        link["shape_ids"] = range(first_id, first_id + MAX_MARBLES)
        for body, shape, _ in self.marbles:
            self.space.add(body, shape)
        for body, shape, _ in self.marbles:
            self.space.remove(shape, body)
        self._check_layout()

    def _check_layout(self) -> None:
        """C checks nothing, so make sure that this pymunk packs its buffers as we expect."""
        ours = [_LINK.fields[name][1] for name in ("cursor", "capacity", "buffer_address")]  # type: ignore[index]
        theirs = [ffi.offsetof("pmFloatArray", name) for name in ("num", "max", "arr")]
        if ours == theirs and get_body_layout(_MOTION_AND_LOAD).fields == _OFFSETS:
            link, body = self.link[0], self.marbles[0][0]
            link["cursor"], link["buffer"][:8] = 0, range(1, 9)
            lib.pmSpaceBodySetIteratorFuncBatched(body._body, self._batches[1])
            lib.cpBodyUpdatePosition(body._body, 1.0)
            link["cursor"] = 0
            lib.pmSpaceBodyGetIteratorFuncBatched(body._body, self._batches[0])
            if [*link["buffer"][:5], *body.force, body.torque] == [4, 6, 3, 4, 5, 6, 7, 8]:
                return
        raise RuntimeError("this pymunk packs its buffers differently; install pymunk 7.4")


@hot_kernel
def send(link: Any, index: int, m: Marble, radius: float, dt: float) -> None:
    """Hand pymunk a marble that has been moved and rolled, as it was before, plus that force."""
    is_level = on_the_level(m, radius)
    if m.in_space and is_level != m.is_level:
        withdraw(link, index, m)
    link.buffer[0] = m.x - m.entry_vx * dt
    link.buffer[1] = m.y - m.entry_vy * dt
    link.buffer[2] = m.entry_vx
    link.buffer[3] = m.entry_vy
    link.buffer[4] = m.entry_sz / radius
    link.buffer[5] = (m.vx - m.entry_vx) / dt
    link.buffer[6] = (m.vy - m.entry_vy) / dt
    link.buffer[7] = 2 / 5 * radius * (m.sz - m.entry_sz) / dt
    link.cursor = 0
    _set(link.bodies[index], link.setter)
    if not m.in_space:
        m.in_space, m.is_level = True, is_level
        _add_body(link.space, link.bodies[index])
        _set_next_shape_id(link.space, link.shape_ids[index])
        _add_shape(link.space, _shape(link, index, m))


@hot_kernel
def step_space(link: Any, marbles: int, dt: float) -> None:
    _set_iterations(link.space, _ITERATIONS if marbles > 1 else _LONE_ITERATIONS)
    _step(link.space, dt)


@hot_kernel
def fetch(link: Any, index: int, m: Marble, radius: float) -> None:
    link.cursor = 0
    _get(link.bodies[index], link.getter)
    m.x, m.y = link.buffer[0], link.buffer[1]
    m.vx, m.vy = link.buffer[2], link.buffer[3]
    m.sz = link.buffer[4] * radius


@kernel
def withdraw(link: Any, index: int, m: Marble) -> None:
    """Take a marble out of the Space, if it is in."""
    if m.in_space:
        m.in_space = False
        _remove_shape(link.space, _shape(link, index, m))
        _remove_body(link.space, link.bodies[index])
        _update_position(link.bodies[index], 0.0)  # drops pymunk's pending overlap correction


@hot_kernel
def _shape(link: Any, index: int, m: Marble) -> Any:
    return link.shapes[index, 0 if m.is_level else 1]

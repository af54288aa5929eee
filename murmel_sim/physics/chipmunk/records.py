"""The records that compiled code shares with pymunk's C library, and the C functions it calls.

Those functions take only pointers, integers and doubles, so no calling convention for structs is
assumed. They are registered on import, because a cached kernel that loads first would crash.
"""

from typing import Annotated, Any

import llvmlite.binding
import numpy as np
from numba import from_dtype, types
from numba.extending import intrinsic
from pymunk._chipmunk_cffi import ffi, lib

from murmel_sim.physics.jit.kernel import dtype_of

# What a request wants: only the materials, a hit, or a contact that lasts.
ASK, HIT, LEAN = range(3)

_MOST_FOUND = 256  # shapes that one marble touches
STAND_INS = 64


class Link:
    """A Space. Addresses are held as integers."""

    # These three are C's `pmFloatArray`, through which a body's motion is read and written.
    cursor: np.intc
    capacity: np.intc
    buffer_address: int
    # With room to spare: C would reallocate a buffer that is nearly full.
    buffer: Annotated[Any, (np.float64, 16)]
    batch: int

    space: int
    twins: int
    is_open: bool  # to a user, as a World's is: every marble is in it, and every step goes to it
    # Neither open nor with levers. Then pymunk applies no friction, and has no walls or pegs, but
    # stand-ins: shapes that cover the whole board, and take on a request's normal and materials.
    is_bare: bool
    stand_ins: Annotated[Any, (np.int64, STAND_INS)]  # with the ids from `end_marble_id` on
    stand_ins_inside: int
    has_users_pre_solve: bool
    first_marble_id: int  # the marbles' shapes have the ids from here on
    end_marble_id: int
    marbles_inside: int
    rejected: int  # the first of a chain of arbiters

    radius: float
    mass: float
    gx: float
    gy: float

    # A circle that is a little larger than a marble, and the shapes that it last touched.
    probe_body: int
    probe: int
    on_found: int
    found_count: int
    found: Annotated[Any, (np.float64, (_MOST_FOUND, 3))]  # normal and gap
    found_ids: Annotated[Any, (np.int64, _MOST_FOUND)]
    found_bodies: Annotated[Any, (np.int64, _MOST_FOUND)]


class Twin:
    """A marble's body and shape in a Space, and its motion as pymunk should have it."""

    body: int
    circle: int
    shape_id: int
    is_inside: bool
    requests: int  # the first of a chain
    refusals: int  # its contacts that a user's handlers rejected in the last step
    x: float
    y: float
    vx: float
    vy: float
    sz: float


class Request:
    """A contact that pymunk is to solve. It rejects every other contact of a marble."""

    mode: int
    against: int  # the other shape's id
    next: int
    nx: float
    ny: float
    sets_normal: bool
    gap: float
    speed_offset: float
    friction_share: float  # that pymunk is to apply itself
    impulse: float  # first a guess, and then the answer
    # These are first factors for the materials of the two shapes, and then the products.
    bounce: float
    friction: float
    # The rest of the answer.
    is_allowed: bool
    arbiter: int
    friction_impulse: float


def address(pointer: Any) -> int:
    return int(ffi.cast("intptr_t", pointer))


def _c_struct(name: str, **fields: tuple[Any, ...]) -> np.dtype[Any]:
    """Some fields of a C struct, each with its type and path, at the offsets that cffi knows."""
    formats = [kind for kind, *_ in fields.values()]
    offsets = [ffi.offsetof(name, *path) for _, *path in fields.values()]
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets})


def _viewer(dtype: np.dtype[Any]) -> Any:
    """A function for compiled code, from an address to the record that lies there."""
    record = from_dtype(dtype)

    def code(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(record))

    return intrinsic(lambda context, at: (record(types.intp), code))


def _address_of(_: Any, record: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], context.get_value_type(types.intp))

    return types.intp(record), code


address_of = intrinsic(_address_of)
link_at, twin_at, request_at = (_viewer(dtype_of(record)) for record in (Link, Twin, Request))
TWIN_SIZE = dtype_of(Twin).itemsize
arbiter_at = _viewer(
    _c_struct(
        "struct cpArbiter",
        bounce=(float, "e"),
        friction=(float, "u"),
        surface_vx=(float, "surface_vr", "x"),
        surface_vy=(float, "surface_vr", "y"),
        next_rejected=(np.intp, "data"),
        a=(np.intp, "a"),
        b=(np.intp, "b"),
        count=(np.intc, "count"),
        point=(np.intp, "contacts"),
        nx=(float, "n", "x"),
        ny=(float, "n", "y"),
        state=(np.intc, "state"),
        is_processed=(np.bool_, "processCollision"),
    )
)
FIRST_CONTACT = int(lib.CP_ARBITER_STATE_FIRST_COLLISION)
point_at = _viewer(
    _c_struct(
        "struct cpContact",
        arms=((float, (2, 2)), "r1"),  # from each body's centre of mass
        impulse=(float, "jnAcc"),
        friction_impulse=(float, "jtAcc"),
    )
)
overlap_at = _viewer(
    _c_struct(
        "cpContactPointSet",
        nx=(float, "normal", "x"),
        ny=(float, "normal", "y"),
        gap=(float, "points", 0, "distance"),
    )
)

_C_TYPES = {"void": types.void, "double": types.float64, "int": types.intc}
_C_TYPES["unsigned char"] = types.uint8


def c_function(name: str) -> Any:
    """One of pymunk's C functions, for compiled code to call."""
    pointer = getattr(lib, name) if name.startswith("ext_") else ffi.addressof(lib, name)
    llvmlite.binding.add_symbol(name, address(pointer))
    declared = ffi.typeof(pointer)
    result, *arguments = (
        _C_TYPES.get(kind.cname, types.intp) for kind in (declared.result, *declared.args)
    )
    return types.ExternalFunction(name, result(*arguments))

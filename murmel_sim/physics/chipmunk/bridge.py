"""What compiled code does with a Space: find shapes, send marbles, step, and fetch the result."""

import math
from collections.abc import Sequence

from murmel_sim.physics.chipmunk.records import (
    Link,
    Request,
    Twin,
    address_of,
    arbiter_at,
    c_function,
    point_at,
)
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import NONE, Ball, Contact, Mover

_step = c_function("cpSpaceStep")
_last_step = c_function("cpSpaceGetCurrentTimeStep")
_set_last_step = c_function("cpSpaceSetCurrentTimeStep")
_iterations = c_function("cpSpaceGetIterations")
_set_iterations = c_function("cpSpaceSetIterations")
_query = c_function("cpSpaceShapeQuery")
_reindex = c_function("cpSpaceReindexShapesForBody")
_add_body = c_function("cpSpaceAddBody")
_add_shape = c_function("cpSpaceAddShape")
_remove_body = c_function("cpSpaceRemoveBody")
_remove_shape = c_function("cpSpaceRemoveShape")
_set_next_shape_id = c_function("cpSpaceSetShapeIDCounter")
_get = c_function("pmSpaceBodyGetIteratorFuncBatched")
_set = c_function("pmSpaceBodySetIteratorFuncBatched")
_angle_of = c_function("cpBodyGetAngle")
_move_body = c_function("cpBodyUpdatePosition")

# A hit is a step of this many seconds, in which nothing moves and no force or motor acts.
_INSTANT = 1e-9
# A hit on a jointed body goes back and forth between the contact and the joints.
_JOINTED_ITERATIONS = 100
_UNCHANGED = 1e-4  # mm or mm/s


@hot_kernel
def find_shapes(link: Link, x: float, y: float) -> int:
    """Fill `link.found` with what a marble here would touch, and return how many those are."""
    _write(link, link.probe_body, (x, y, 0.0, 0.0, 0.0))
    link.found_count = 0
    _query(link.space, link.probe, link.on_found, address_of(link))
    return link.found_count


@kernel
def send(link: Link, twin: Twin, m: Ball, dt: float, shift: tuple[float, float]) -> None:
    """Give pymunk the marble so that its step of ``dt`` and its gravity bring it to where it is."""
    twin.x, twin.y, twin.vx, twin.vy, twin.sz = m.x + shift[0], m.y + shift[1], m.vx, m.vy, m.sz
    if link.is_bare:  # Nothing there feels the spin, and without it pymunk computes no sines.
        twin.sz = 0.0
    vx, vy = m.vx - link.gx * dt, m.vy - link.gy * dt
    _write(link, twin.body, (twin.x - vx * dt, twin.y - vy * dt, vx, vy, twin.sz / link.radius))
    if not twin.is_inside:
        twin.is_inside = True
        link.marbles_inside += 1
        _add_body(link.space, twin.body)
        _set_next_shape_id(link.space, twin.shape_id)
        _add_shape(link.space, twin.circle)


@kernel
def fetch(link: Link, twin: Twin, m: Ball) -> None:
    x, y, m.vx, m.vy, turning = _read(link, twin.body)
    m.x, m.y = m.x + (x - twin.x), m.y + (y - twin.y)
    if not link.is_bare:
        m.sz = turning * link.radius
    twin.x, twin.y, twin.vx, twin.vy, twin.sz, twin.requests = x, y, m.vx, m.vy, m.sz, 0


@kernel
def fetch_changes(link: Link, twin: Twin, m: Ball) -> bool:
    """Take over what has been done to the body since it was sent, and return whether anything."""
    x, y, vx, vy, turning = _read(link, twin.body)
    is_moved = abs(x - twin.x) + abs(y - twin.y) > _UNCHANGED
    is_pushed = abs(vx - twin.vx) + abs(vy - twin.vy) > _UNCHANGED
    is_spun = abs(turning * link.radius - twin.sz) > _UNCHANGED
    if is_moved:
        m.x, m.y = twin.x, twin.y = x, y
    if is_pushed:
        m.vx, m.vy = twin.vx, twin.vy = vx, vy
    if is_spun:
        m.sz = twin.sz = turning * link.radius
    return is_moved or is_pushed or is_spun


@hot_kernel
def clear_overlap(twin: Twin, dt: float) -> None:
    """pymunk would move the body out of its overlaps only as its next step begins."""
    _move_body(twin.body, dt)
    _move_body(twin.body, -dt)


@kernel
def withdraw(link: Link, twin: Twin) -> None:
    """Take a marble out of the Space, unless a user can see that."""
    if twin.is_inside and not link.is_open:
        twin.is_inside = False
        link.marbles_inside -= 1
        _remove_shape(link.space, twin.circle)
        _remove_body(link.space, twin.body)


@hot_kernel
def keep_stand_ins(link: Link, count: int) -> None:
    """Have so many in the Space. A marble needs one for each wall or peg that it touches."""
    while link.stand_ins_inside < count:
        _set_next_shape_id(link.space, link.end_marble_id + link.stand_ins_inside)
        _add_shape(link.space, link.stand_ins[link.stand_ins_inside])
        link.stand_ins_inside += 1
    while link.stand_ins_inside > count:
        link.stand_ins_inside -= 1
        _remove_shape(link.space, link.stand_ins[link.stand_ins_inside])


@hot_kernel
def hand_in(twin: Twin, request: Request) -> None:
    request.is_allowed, request.arbiter = False, 0
    request.next, twin.requests = twin.requests, address_of(request)


@hot_kernel
def collect(link: Link, request: Request) -> None:
    """Read the impulses that the last step gave this request."""
    request.impulse = request.friction_impulse = 0.0
    if request.arbiter and arbiter_at(request.arbiter).count:
        point = point_at(arbiter_at(request.arbiter).point)
        request.impulse = point.impulse / link.mass
        request.friction_impulse = point.friction_impulse / link.mass


@hot_kernel
def step_space(link: Link, dt: float, is_one_contact: bool) -> None:
    """A single contact without friction is solved by pymunk's first iteration."""
    iterations = _iterations(link.space)
    _set_iterations(link.space, 1 if is_one_contact else iterations)
    # pymunk scales the impulses that it remembers by the ratio of two steps.
    _set_last_step(link.space, dt)
    _step(link.space, dt)
    _set_iterations(link.space, iterations)
    while link.rejected:
        arbiter = arbiter_at(link.rejected)
        arbiter.is_processed, link.rejected, arbiter.next_rejected = True, arbiter.next_rejected, 0


@hot_kernel
def step_an_instant(link: Link, is_jointed: bool) -> None:
    iterations, last_step = _iterations(link.space), _last_step(link.space)
    _set_iterations(link.space, max(iterations, _JOINTED_ITERATIONS if is_jointed else 1))
    step_space(link, _INSTANT, link.is_bare)
    _set_iterations(link.space, iterations)
    _set_last_step(link.space, last_step)


@kernel
def shift_movers(link: Link, movers: Sequence[Mover], time: float) -> None:
    """Move levers and a user's bodies on or back, so that they are met where they are."""
    for k in range(len(movers)):
        _move_body(movers[k].body, time)
        _reindex(link.space, movers[k].body)
    read_movers(link, movers)


@hot_kernel
def set_back_movers(movers: Sequence[Mover], dt: float) -> None:
    for k in range(len(movers)):
        _move_body(movers[k].body, -dt)


@hot_kernel
def speed_up_downhill(link: Link, mover: Mover, speed: float) -> None:
    x, y, vx, vy, turning = _read(link, mover.body)
    _write(link, mover.body, (x, y, vx, vy + speed, turning))


@kernel
def read_movers(link: Link, movers: Sequence[Mover]) -> None:
    for k in range(len(movers)):
        mover = movers[k]
        x, y, mover.vx, mover.vy, mover.turning = _read(link, mover.body)
        mover.angle = _angle_of(mover.body)
        cosine, sine = math.cos(mover.angle), math.sin(mover.angle)
        mover.x = x + cosine * mover.own_x - sine * mover.own_y
        mover.y = y + sine * mover.own_x + cosine * mover.own_y


@hot_kernel
def mover_of(movers: Sequence[Mover], body: int) -> int:
    for k in range(len(movers)):
        if movers[k].body == body:
            return k
    return NONE


@hot_kernel
def speed_towards(mover: Mover, m: Ball, contact: Contact) -> float:
    """Of the body's surface, along the contact's normal."""
    vx, vy = mover.vx - mover.turning * (m.y - mover.y), mover.vy + mover.turning * (m.x - mover.x)
    return vx * contact.nx + vy * contact.ny


@hot_kernel
def _write(link: Link, body: int, motion: tuple[float, float, float, float, float]) -> None:
    for k in range(5):
        link.buffer[k] = motion[k]
    link.cursor = 0  # type: ignore[assignment]
    _set(body, link.batch)


@hot_kernel
def _read(link: Link, body: int) -> tuple[float, float, float, float, float]:
    """Position, velocity and angular velocity."""
    link.cursor = 0  # type: ignore[assignment]
    _get(body, link.batch)
    return (link.buffer[0], link.buffer[1], link.buffer[2], link.buffer[3], link.buffer[4])

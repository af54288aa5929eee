"""The two functions that pymunk calls back. They are compiled, so no Python runs in a flight."""

from typing import Any

from murmel_sim.physics.chipmunk.records import (
    ASK,
    FIRST_CONTACT,
    HIT,
    TWIN_SIZE,
    Link,
    Request,
    arbiter_at,
    c_function,
    link_at,
    overlap_at,
    point_at,
    request_at,
    twin_at,
)
from murmel_sim.physics.jit.kernel import hot_kernel
from murmel_sim.physics.model.state import CONTACT_MARGIN

_link_of = c_function("cpSpaceGetUserData")
_id_of = c_function("cpShapeGetHashID")
_body_of = c_function("cpShapeGetBody")
_is_sensor = c_function("cpShapeGetSensor")
_gap_of = c_function("cpArbiterGetDepth")
_users_pre_solve = c_function("ext_cpCollisionPreSolveFunc")


def on_found(shape: int, overlap_address: int, link_address: int) -> None:
    """Note a shape that the probe touches, unless it is a marble. The deepest comes first."""
    link, overlap, shape_id = link_at(link_address), overlap_at(overlap_address), _id_of(shape)
    if _is_marble(link, shape_id) or _is_sensor(shape):
        return
    k, gap = link.found_count, overlap.gap + CONTACT_MARGIN
    link.found_count += 1
    if k >= len(link.found):
        return
    while k > 0 and link.found[k - 1, 2] > gap:
        link.found_ids[k], link.found_bodies[k] = link.found_ids[k - 1], link.found_bodies[k - 1]
        for column in range(3):
            link.found[k, column] = link.found[k - 1, column]
        k -= 1
    link.found_ids[k], link.found_bodies[k] = shape_id, _body_of(shape)
    link.found[k, 0], link.found[k, 1], link.found[k, 2] = -overlap.nx, -overlap.ny, gap


def pre_solve(arbiter_address: int, space: int, data: int) -> None:
    """Let a marble's contact through if it was requested. This runs after the user's handlers."""
    link, arbiter = link_at(_link_of(space)), arbiter_at(arbiter_address)
    if link.has_users_pre_solve:
        _users_pre_solve(arbiter_address, space, data)
    ids = (_id_of(arbiter.a), _id_of(arbiter.b))
    is_marble = (_is_marble(link, ids[0]), _is_marble(link, ids[1]))
    for side in range(0 if arbiter.is_processed else 2):
        if is_marble[side]:
            _twin_of(link, ids[side]).refusals += 1
    if not (arbiter.is_processed and (is_marble[0] or is_marble[1])):
        return
    # Of two marbles, the one with the higher number holds the request.
    side = int(ids[1] > ids[0] if is_marble[0] and is_marble[1] else is_marble[1])
    found = _twin_of(link, ids[side]).requests
    while found and request_at(found).against != ids[1 - side]:
        found = request_at(found).next
    if found:
        request = request_at(found)
        request.is_allowed = True
        request.bounce *= arbiter.bounce
        request.friction *= arbiter.friction
        if request.mode != ASK:
            request.arbiter = arbiter_address
            _set_geometry(link, request, side)
            _set_motion(link, request, arbiter)
            return
    # pymunk would remember a rejection until the two part, so `bridge` undoes it after the step.
    arbiter.is_processed = False
    arbiter.next_rejected, link.rejected = link.rejected, arbiter_address


@hot_kernel
def _set_geometry(link: Link, request: Request, side: int) -> None:
    """Correct the normal on a curve, and the overlap of what does not meet as discs do."""
    arbiter, sign = arbiter_at(request.arbiter), 2 * side - 1
    arms, gap = point_at(arbiter.point).arms, max(_gap_of(request.arbiter, 0), request.gap)
    if request.sets_normal:
        arbiter.nx, arbiter.ny = sign * request.nx, sign * request.ny
        arms[side, 0], arms[side, 1] = -link.radius * request.nx, -link.radius * request.ny
    request.nx, request.ny = sign * arbiter.nx, sign * arbiter.ny
    shift = gap - _gap_of(request.arbiter, 0)
    arms[side, 0] += shift * request.nx
    arms[side, 1] += shift * request.ny


@hot_kernel
def _set_motion(link: Link, request: Request, arbiter: Any) -> None:
    point = point_at(arbiter.point)
    if request.mode == HIT:
        arbiter.state = FIRST_CONTACT
    arbiter.bounce = request.bounce if request.mode == HIT else 0.0
    # A conveyor's friction is pymunk's too, as only it knows the surface's speed.
    is_conveyor = arbiter.surface_vx != 0.0 or arbiter.surface_vy != 0.0
    arbiter.friction = request.friction * (1.0 if is_conveyor else request.friction_share)
    offset = (1 + arbiter.bounce) * request.speed_offset
    arbiter.surface_vx += offset * arbiter.nx
    arbiter.surface_vy += offset * arbiter.ny
    # pymunk begins with this impulse, except at a first contact.
    point.impulse = 0.0 if arbiter.state == FIRST_CONTACT else request.impulse * link.mass
    point.friction_impulse = 0.0


@hot_kernel
def _twin_of(link: Link, shape_id: int) -> Any:
    return twin_at(link.twins + (shape_id - link.first_marble_id) * TWIN_SIZE)


@hot_kernel
def _is_marble(link: Link, shape_id: int) -> bool:
    return link.first_marble_id <= shape_id < link.end_marble_id

"""Put an upright contact to pymunk, and take its answer back into three dimensions.

pymunk sees discs. Where two marbles lie at different heights, it is told a closing speed for
which its impulse is the level part of the true one.
"""

import math

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.chipmunk.records import ASK, HIT, Request
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import NONE, Contact, Simulation
from murmel_sim.physics.solver.impulses import apply, closing_speed, rub, slip_of

# What meets more slowly only leans, or a queue would never lie still.
LEAST_HIT_SPEED = 5.0

# pymunk finds only what overlaps, so for a hit the marble is shown this share of its radius deeper.
_NUDGE = 0.01


@kernel
def solve_hit(sim: Simulation, number: int) -> bool:
    """Returns whether the hit took place; a user's handler or filter may have refused it."""
    contact, request = sim.contacts[number], _request_for(sim, number, HIT)
    request.speed_offset = level_speed(sim, contact, closing_speed(sim.balls, contact))
    request.sets_normal |= sim.constants[0].roughness > 0.0
    if contact.mover != NONE:
        # Friction opposes the whole slip, so topspin uses up some of it.
        x, y, z = slip_of(sim.balls, contact)
        request.friction_share = math.sqrt(1 - z * z / (x * x + y * y + z * z + 1e-12))
    _solve_alone(sim, number)
    take_answer(sim, number)
    rub(sim.balls, contact)
    return not contact.is_off


@kernel
def ask_materials(sim: Simulation, number: int) -> None:
    """Learn the contact's bounce and friction, and whether it is allowed, but solve nothing."""
    contact, request = sim.contacts[number], _request_for(sim, number, ASK)
    _solve_alone(sim, number)
    contact.bounce, contact.friction = request.bounce, request.friction


@kernel
def deliver(sim: Simulation, number: int, impulse: float) -> None:
    """Have pymunk apply the level part of an impulse that was applied, so that handlers see it."""
    contact, request = sim.contacts[number], _request_for(sim, number, HIT)
    take_back_level_part(sim, contact, impulse)
    speed = impulse / contact.mass / (1 + contact.bounce)
    request.speed_offset = level_speed(sim, contact, speed)
    _solve_alone(sim, number)


@hot_kernel
def fill_request(sim: Simulation, number: int, mode: int, stand_in: int) -> Request:
    """In a bare Space, the contact with a wall or a peg is put to the stand-in of that number."""
    c, contact, request = sim.constants[0], sim.contacts[number], sim.requests[number]
    level = level_share(contact)
    request.mode, request.against, request.gap = mode, contact.against, contact.gap
    request.nx, request.ny = contact.nx / level, contact.ny / level
    request.sets_normal, request.bounce, request.friction = contact.turning > 0.0, 1.0, 1.0
    request.friction_share = 0.0 if contact.mover == NONE else 1.0
    request.speed_offset = request.impulse = 0.0
    if contact.other != NONE:
        request.bounce, request.friction = c.marble_bounce, c.marble_friction
        request.sets_normal = True
    elif sim.links[0].is_bare:
        obstacle = sim.obstacles[contact.against]
        request.bounce, request.friction = obstacle.bounce, obstacle.friction
        request.sets_normal, request.against = True, sim.links[0].end_marble_id + stand_in
    return request  # type: ignore[no-any-return]


@hot_kernel
def level_speed(sim: Simulation, contact: Contact, closing: float) -> float:
    """What to take off the closing speed in the plane, for an impulse that cancels ``closing``."""
    if contact.other == NONE:
        return closing_speed(sim.balls, contact) - closing
    a, b, level = sim.balls[contact.marble], sim.balls[contact.other], level_share(contact)
    in_plane = ((b.vx - a.vx) * contact.nx + (b.vy - a.vy) * contact.ny) / level
    return in_plane - level * closing


@hot_kernel
def take_back_level_part(sim: Simulation, contact: Contact, impulse: float) -> None:
    apply(sim.balls, contact, (-impulse * contact.nx, -impulse * contact.ny, 0.0), (0.0, 0.0, 0.0))


@hot_kernel
def take_answer(sim: Simulation, number: int) -> None:
    """pymunk has applied the level part of the normal impulse. Add the vertical one."""
    contact, request = sim.contacts[number], sim.requests[number]
    push = request.impulse / level_share(contact)
    apply(sim.balls, contact, (0.0, 0.0, (push - contact.push) * contact.nz), (0.0, 0.0, 0.0))
    contact.push, contact.friction = push, 0.0
    if push > 0.0:
        # What pymunk has left of Coulomb's cone.
        used = request.friction_impulse / push
        contact.friction = math.sqrt(max(request.friction**2 - used * used, 0.0))
        if contact.other == NONE:
            m = sim.balls[contact.marble]
            contact.nx, contact.ny = request.nx, request.ny
            contact.offset = contact.nx * m.x + contact.ny * m.y - contact.gap


@hot_kernel
def level_share(contact: Contact) -> float:
    """The length of the normal's part in the plane."""
    return max(math.sqrt(contact.nx * contact.nx + contact.ny * contact.ny), 1e-9)


@hot_kernel
def _request_for(sim: Simulation, number: int, mode: int) -> Request:
    request = fill_request(sim, number, mode, 0)
    request.gap = 0.0
    return request


@kernel
def _solve_alone(sim: Simulation, number: int) -> None:
    """Step the Space by an instant, with only this contact let through."""
    contact, request = sim.contacts[number], sim.requests[number]
    # A crowd has a second Space for its hits, which is otherwise empty and so steps quickly.
    which = len(sim.links) - 1 if contact.mover == NONE else 0
    link, twins = sim.links[which], sim.twins[which]
    pair, count = (contact.marble, contact.other), 1 if contact.other == NONE else 2
    nudge = max(contact.gap, 0.0) + _NUDGE * link.radius
    for k in range(count):
        depth = nudge if k == 0 else 0.0
        shift = (-depth * request.nx, -depth * request.ny)
        bridge.send(link, twins[pair[k]], sim.balls[pair[k]], 0.0, shift)
    if link.is_bare and count == 1:
        bridge.keep_stand_ins(link, max(link.stand_ins_inside, 1))
    bridge.hand_in(twins[contact.marble], request)
    bridge.step_an_instant(link, contact.mover != NONE)
    for k in range(count):
        bridge.fetch(link, twins[pair[k]], sim.balls[pair[k]])
    bridge.collect(link, request)
    contact.is_off = not request.is_allowed
    if len(sim.movers):
        bridge.read_movers(sim.links[0], sim.movers)
    for k in range(count if which else 0):
        bridge.withdraw(link, twins[pair[k]])

"""pymunk's full step, for the upright contacts that last, and what its plane cannot hold."""

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.chipmunk.records import LEAN, STAND_INS
from murmel_sim.physics.chipmunk.space import OVERLAP_CLEARED, SLOP
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import NONE, Contact, Simulation
from murmel_sim.physics.solver.folds import gravity_at
from murmel_sim.physics.solver.impulses import closing_speed, forget, press, rub
from murmel_sim.physics.solver.rest import take_users_changes
from murmel_sim.physics.solver.roll import ease_relief
from murmel_sim.physics.solver.upright import (
    fill_request,
    level_share,
    level_speed,
    take_answer,
    take_back_level_part,
)

_IN_PLACE = (0.0, 0.0)
# A marble that lies on top of another is no upright contact, and no plane can hold it.
_STEEPEST = 0.6


@kernel
def lean(sim: Simulation, dt: float) -> None:
    """pymunk moves its bodies before it solves, so each is first set back by one step."""
    run, link, twins = sim.run[0], sim.links[0], sim.twins[0]
    if link.is_open:
        take_users_changes(sim)
    requests = _hand_in_contacts(sim, dt)
    if link.is_bare and requests == 0:
        _withdraw_untouched(sim)
        return
    for index in range(run.marbles if link.is_open else 0):
        twins[index].refusals = 0
        if twins[index].is_inside and not sim.balls[index].awake:
            bridge.send(link, twins[index], sim.balls[index], dt, _IN_PLACE)
    for k in range(run.awake):
        index = sim.awake[k]
        if link.is_open or sim.nearby[index].touches_upright:
            bridge.send(link, twins[index], sim.balls[index], dt, _IN_PLACE)
    _withdraw_untouched(sim)
    if len(sim.spans) > 1:
        _pull_along_panels(sim, dt)
    bridge.set_back_movers(sim.movers, dt)

    bridge.step_space(link, dt, link.is_bare and requests == 1)

    bridge.read_movers(link, sim.movers)
    for k in range(run.awake):
        index = sim.awake[k]
        if twins[index].is_inside:
            bridge.clear_overlap(twins[index], dt)
            bridge.fetch(link, twins[index], sim.balls[index])


@kernel
def unflatten(sim: Simulation, dt: float) -> None:
    """From each of pymunk's normal impulses: its vertical part, and its friction."""
    for number in range(sim.run[0].first_contact, sim.run[0].end_contact):
        contact = sim.contacts[number]
        if contact.against >= 0 and contact.is_off:
            forget(contact)
        elif contact.against >= 0 and abs(contact.nz) > _STEEPEST:
            _bear_on_top(sim, contact)
        elif contact.against >= 0:
            bridge.collect(sim.links[0], sim.requests[number])
            was_jammed = _is_jammed(sim, contact)
            take_answer(sim, number)
            rub(sim.balls, contact)
            if was_jammed:
                ease_relief(sim, contact.marble, dt)


@hot_kernel
def _is_jammed(sim: Simulation, contact: Contact) -> bool:
    """It rubs the marble down so hard that the floor's grip could supply half of its push."""
    return -contact.fz * sim.constants[0].floor_friction > contact.push / 2


@hot_kernel
def _hand_in_contacts(sim: Simulation, dt: float) -> int:
    """Returns how many."""
    run, link, count = sim.run[0], sim.links[0], 0
    marble, walls, most_walls = NONE, 0, 0
    for k in range(run.awake):
        sim.nearby[sim.awake[k]].touches_upright = False
    for number in range(run.first_contact, run.end_contact):
        contact = sim.contacts[number]
        if contact.against < 0:
            continue
        sim.nearby[contact.marble].touches_upright = True
        if contact.other != NONE:
            sim.nearby[contact.other].touches_upright = True
        if _is_pymunks(contact):
            walls, marble = walls if contact.marble == marble else 0, contact.marble
            request = fill_request(sim, number, LEAN, walls)
            walls += contact.other == NONE
            most_walls = max(most_walls, walls)
            closing = (
                closing_speed(sim.balls, contact) + contact.turning - max(contact.gap, 0.0) / dt
            )
            request.speed_offset = level_speed(sim, contact, closing)
            request.impulse = contact.push * level_share(contact)
            bridge.hand_in(sim.twins[0, contact.marble], request)
    # `roll` applied the last step's impulses, and pymunk will begin by applying them again.
    for number in range(run.first_contact, run.end_contact):
        contact = sim.contacts[number]
        if _is_pymunks(contact):
            take_back_level_part(sim, contact, contact.push)
            count += 1
    if link.is_bare and count:
        run.overflowed |= most_walls > STAND_INS
        bridge.keep_stand_ins(link, min(most_walls, STAND_INS))
    return count


@hot_kernel
def _withdraw_untouched(sim: Simulation) -> None:
    for k in range(sim.run[0].awake):
        if not sim.nearby[sim.awake[k]].touches_upright:
            bridge.withdraw(sim.links[0], sim.twins[0, sim.awake[k]])


@hot_kernel
def _pull_along_panels(sim: Simulation, dt: float) -> None:
    """The Space's gravity is the first panel's. Give levers and a user's bodies the rest."""
    for k in range(len(sim.movers)):
        mover = sim.movers[k]
        if not mover.is_kinematic:
            more = gravity_at(sim, mover.y)[1] - sim.links[0].gy
            bridge.speed_up_downhill(sim.links[0], mover, more * dt)


@hot_kernel
def _is_pymunks(contact: Contact) -> bool:
    return contact.against >= 0 and not contact.is_off and abs(contact.nz) <= _STEEPEST


@hot_kernel
def _bear_on_top(sim: Simulation, contact: Contact) -> None:
    contact.friction = sim.constants[0].marble_friction
    press(sim.balls, contact, 0.0)
    upper = sim.balls[contact.marble if contact.nz > 0.0 else contact.other]
    upper.z += OVERLAP_CLEARED * max(-contact.gap - SLOP, 0.0)

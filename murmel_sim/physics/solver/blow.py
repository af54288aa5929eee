"""A hit that goes through touching marbles of which one is down in a pocket.

While it lasts, the blow is shared by the rim, the floor and the next marbles. Taken pair by pair
it is up to 29% off MuJoCo (docs/physics.md has the figures), so it is played out with springs
and dampers (Cundall and Strack, 1979). Time is counted in slices: linear springs have no scale, so
only the ratio of the two contact times matters.
"""

import math

import numpy as np

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import catch_up, rewind
from murmel_sim.physics.model.state import CONTACT_MARGIN, NONE, Contact, Simulation, Spring
from murmel_sim.physics.record import journal
from murmel_sim.physics.record.impacts import begin_impact, end_impacts
from murmel_sim.physics.solver.collide import is_sunk, measure
from murmel_sim.physics.solver.impulses import (
    apply_again,
    closing_speed,
    forget,
    resist_rolling,
    rub,
)
from murmel_sim.physics.solver.upright import LEAST_HIT_SPEED, ask_materials, deliver

_MOST_LINKS = 4  # from the hit. Further along a queue, it goes on pair by pair.
_NEGLIGIBLE_IMPULSE = 1e-3
_GLASS_SLICES = 12
# By Hertz's theory, glass stays about four times longer on wood than on glass.
_WOOD_SLICES = 4 * _GLASS_SLICES
_MOST_SLICES = 8 * _WOOD_SLICES


@kernel
def play_out(sim: Simulation, number: int, late: float, dt: float) -> bool:
    """Solve this hit if it is such a blow, and return whether it was."""
    run = sim.run[0]
    if sim.contacts[number].mover != NONE or not _gather(sim, sim.contacts[number]):
        return False
    for k in range(run.awake):
        if sim.nearby[sim.awake[k]].in_blow:
            rewind(sim.balls[sim.awake[k]], late)
    count, first_impact = _make_springs(sim, number), run.impacts
    for k in range(count):
        begin_impact(sim, sim.contacts[sim.springs[k].contact], late)
    _squeeze(sim, count)
    _report(sim, count)
    end_impacts(sim, first_impact)
    _drop_slight_impacts(sim, count, first_impact)
    for k in range(run.awake):
        if sim.nearby[sim.awake[k]].in_blow:
            catch_up(sim.balls[sim.awake[k]], late, dt)
    for k in range(run.first_contact, run.end_contact):
        measure(sim, sim.contacts[k])
    run.work += 10 * count
    return True


@hot_kernel
def _gather(sim: Simulation, hit: Contact) -> bool:
    """Mark the marbles that the hit reaches. Returns whether they are several, and one is sunk."""
    run = sim.run[0]
    for k in range(run.awake):
        sim.nearby[sim.awake[k]].in_blow = sim.awake[k] in (hit.marble, hit.other)
    for _ in range(_MOST_LINKS):
        for k in range(run.first_contact, run.end_contact):
            contact = sim.contacts[k]
            if contact.other != NONE and contact.gap < CONTACT_MARGIN and not contact.is_off:
                a, b = sim.nearby[contact.marble], sim.nearby[contact.other]
                a.in_blow = b.in_blow = a.in_blow or b.in_blow
    marbles = sunk = 0
    for k in range(run.awake):
        if sim.nearby[sim.awake[k]].in_blow:
            marbles += 1
            sunk += is_sunk(sim, sim.awake[k])
    return marbles > 1 and sunk > 0


@hot_kernel
def _make_springs(sim: Simulation, hit: int) -> int:
    """One for each contact within the blow. Returns how many."""
    count = 0
    for number in range(sim.run[0].first_contact, sim.run[0].end_contact):
        contact = sim.contacts[number]
        other = contact.marble if contact.other == NONE else contact.other
        if not (sim.nearby[contact.marble].in_blow and sim.nearby[other].in_blow):
            continue
        measure(sim, contact)
        if contact.mover != NONE or (contact.gap >= CONTACT_MARGIN and number != hit):
            continue
        if contact.against >= 0:
            ask_materials(sim, number)
        if not contact.is_off:
            spring = sim.springs[count]
            count += 1
            spring.contact, spring.squeeze, spring.total = number, 0.0, 0.0
            spring.damping = _damping_for(contact.bounce, _slices(contact))
            if contact.other != NONE and number == hit:
                striker = journal.striker_of(sim, contact)
                speed = closing_speed(sim.balls, contact)
                journal.note_hit(sim, striker, contact.marble + other - striker, speed)
    return count


@hot_kernel
def _squeeze(sim: Simulation, count: int) -> None:
    """Until no spring presses any more. Nothing moves measurably in that time."""
    for _ in range(_MOST_SLICES):
        largest = 0.0
        for k in range(count):
            spring = sim.springs[k]
            contact = sim.contacts[spring.contact]
            speed = closing_speed(sim.balls, contact)
            spring.squeeze += speed
            spring.impulse = _spring_impulse(
                spring.squeeze, speed, _slices(contact), spring.damping
            )
            largest = max(largest, spring.impulse)
        if largest < _NEGLIGIBLE_IMPULSE:
            break
        for k in range(count):
            spring = sim.springs[k]
            contact = sim.contacts[spring.contact]
            forget(contact)
            if spring.impulse > 0.0:
                contact.push = spring.impulse * contact.mass
                spring.total += contact.push
                apply_again(sim.balls, contact)
                rub(sim.balls, contact)
                if contact.against < 0:
                    resistance = sim.constants[0].rolling_resistance
                    resist_rolling(sim.balls[contact.marble], resistance, contact.push)


@hot_kernel
def _report(sim: Simulation, count: int) -> None:
    """Tell pymunk and the journal of each upright contact that passed on as much as a hit."""
    for k in range(count):
        spring = sim.springs[k]
        contact = sim.contacts[spring.contact]
        forget(contact)
        speed = _speed_passed_on(contact, spring)
        if contact.against >= 0 and speed > LEAST_HIT_SPEED:
            deliver(sim, spring.contact, spring.total)
            if contact.other != NONE:
                striker = journal.striker_of(sim, contact)
                journal.note_hit(sim, striker, contact.marble + contact.other - striker, speed)


@kernel
def _drop_slight_impacts(sim: Simulation, count: int, first: int) -> None:
    """Each spring has its lines from ``first`` on. Keep those that passed on as much as a hit."""
    run, line, kept = sim.run[0], first, first
    for k in range(count):
        contact = sim.contacts[sim.springs[k].contact]
        for _ in range(min(1 + (contact.other != NONE), run.impacts - line)):
            sim.impacts[kept] = sim.impacts[line]
            kept += _speed_passed_on(contact, sim.springs[k]) > LEAST_HIT_SPEED
            line += 1
    run.impacts = kept


@hot_kernel
def _speed_passed_on(contact: Contact, spring: Spring) -> float:
    return spring.total / contact.mass / (1 + contact.bounce)


@hot_kernel
def _slices(contact: Contact) -> int:
    return _WOOD_SLICES if contact.other == NONE else _GLASS_SLICES


@hot_kernel
def _spring_impulse(squeeze: float, speed: float, slices: int, damping: float) -> float:
    """In one slice, for a unit mass. A contact cannot pull."""
    if squeeze <= 0.0:
        return 0.0
    stiffness = (math.pi / slices) ** 2
    return max((1.0 - damping) * stiffness * squeeze + damping * speed, 0.0)


def _bounce_with(damping: float, slices: int) -> float:
    speed = squeeze = 1.0
    while (impulse := _spring_impulse(squeeze, speed, slices, damping)) > 1e-9:
        speed -= impulse
        squeeze += speed
    return -speed


_DAMPINGS = np.linspace(0, 1, 97) ** 3
_BOUNCES = np.array(
    [[_bounce_with(d, n) for d in _DAMPINGS] for n in (_GLASS_SLICES, _WOOD_SLICES)]
)


@kernel
def _damping_for(bounce: float, slices: int) -> float:
    """The damping, from 0 to 1, at which a lone contact has this bounce."""
    row, k = int(slices == _WOOD_SLICES), 1
    while k < len(_DAMPINGS) - 1 and _BOUNCES[row, k] > bounce:
        k += 1
    share = (_BOUNCES[row, k - 1] - bounce) / (_BOUNCES[row, k - 1] - _BOUNCES[row, k])
    return float(_DAMPINGS[k - 1] + min(max(share, 0.0), 1.0) * (_DAMPINGS[k] - _DAMPINGS[k - 1]))

"""Gravity, and the relief that bears a marble: the floor, a pocket's bottom and rim, a plunger.

Nothing here says "catch" or "carry over". A marble that drops into a pocket meets the far rim,
and either has the speed to climb it or has not.
"""

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import fall
from murmel_sim.physics.model.state import ROUNDING, Ball, Contact, Simulation
from murmel_sim.physics.solver.hit import LEAST_LANDING_SPEED
from murmel_sim.physics.solver.impulses import (
    apply_again,
    closing_speed,
    forget,
    press,
    resist_rolling,
)
from murmel_sim.physics.solver.upright import LEAST_HIT_SPEED

_MOST_PASSES = 6
_CONVERGED = 2e-3


@hot_kernel
def roll(sim: Simulation, dt: float) -> None:
    run = sim.run[0]
    # The relief must bear what leans on a marble, too. `lean` then corrects that load.
    for k in range(run.first_contact, run.end_contact if run.upright_contacts else 0):
        contact = sim.contacts[k]
        if contact.against >= 0:
            contact.is_off |= contact.gap > -ROUNDING and not _hugs_curve(sim, contact)
            if not contact.is_off:
                apply_again(sim.balls, contact)
    for k in range(run.awake):
        _roll_one(sim, sim.awake[k], dt)


@kernel
def ease_relief(sim: Simulation, index: int, dt: float) -> None:
    """Take back the push that answered a load which has gone, or it would throw the marble up.

    With much friction, a rolling marble jams between wall and floor, and then comes free at once.
    """
    for k in range(sim.nearby[index].first, sim.nearby[index].upright):
        contact = sim.contacts[k]
        if contact.push > 0.0:
            press(sim.balls, contact, _parting_speed(contact, dt))


@hot_kernel
def _hugs_curve(sim: Simulation, contact: Contact) -> bool:
    """A hollow wall must steer a marble that has a hair's gap, too, or it would hit in turn."""
    return (
        contact.turning > 0.0
        and closing_speed(sim.balls, contact) < LEAST_HIT_SPEED + contact.turning
    )


@hot_kernel
def _roll_one(sim: Simulation, index: int, dt: float) -> None:
    c, m, near = sim.constants[0], sim.balls[index], sim.nearby[index]
    # A gap that it cannot close in this step. Spin counts, as friction turns it into speed.
    reach = 2 * dt * (abs(m.vx) + abs(m.vy) + abs(m.vz) + abs(m.sx) + abs(m.sy) - m.gz * dt)
    first, bearers = near.first, 0
    for k in range(near.first, near.upright):
        contact = sim.contacts[k]
        contact.is_off = not _bears(sim, contact, reach + abs(contact.rising) * dt)
        first += contact.is_off and bearers == 0
        bearers += not contact.is_off
    fall(m, dt)
    push = 0.0
    if bearers > 1:
        push = _press_on_all(sim, first, near.upright, dt)
    elif bearers:
        contact = sim.contacts[first]
        forget(contact)
        press(sim.balls, contact, _parting_speed(contact, dt))
        push = contact.push
    m.airborne = push == 0.0
    resist_rolling(m, c.rolling_resistance, push)


@hot_kernel
def _bears(sim: Simulation, contact: Contact, reach: float) -> bool:
    """Whether it may hold the marble in this step. What it nears fast is left to be hit."""
    if contact.gap < ROUNDING:
        _lift_out(sim.balls[contact.marble], contact)
    elif (
        contact.gap > reach
        or closing_speed(sim.balls, contact) > LEAST_LANDING_SPEED + contact.turning
    ):
        forget(contact)
        return False
    return True


@hot_kernel
def _lift_out(m: Ball, contact: Contact) -> None:
    m.x -= contact.gap * contact.nx
    m.y -= contact.gap * contact.ny
    m.z -= contact.gap * contact.nz
    contact.gap = 0.0


@hot_kernel
def _press_on_all(sim: Simulation, first: int, end: int, dt: float) -> float:
    """Take those that bear in turn until they agree, and return the sum of their pushes."""
    under, push = sim.contacts[first], 0.0
    forget(under)
    for k in range(first + 1, end):
        apply_again(sim.balls, sim.contacts[k])
    for _ in range(_MOST_PASSES):
        press(sim.balls, under, _parting_speed(under, dt))
        push, change = under.push, 0.0
        for k in range(first + 1, end):
            contact = sim.contacts[k]
            if not contact.is_off:
                change += press(sim.balls, contact, _parting_speed(contact, dt))
                push += contact.push
        if change < _CONVERGED * push:
            break
    return push


@hot_kernel
def _parting_speed(contact: Contact, dt: float) -> float:
    """The least with which the marble is not inside the relief after the next step."""
    return contact.turning - contact.gap / dt

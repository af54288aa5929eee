"""Go to the earliest hit within the step, solve that pair, and repeat.

pymunk solves the hits on all that stands upright. Those on the relief are ours.
"""

import math

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import catch_up, rewind
from murmel_sim.physics.model.state import NONE, ROUNDING, Contact, Simulation
from murmel_sim.physics.record import journal
from murmel_sim.physics.record.impacts import begin_impact, end_impacts
from murmel_sim.physics.solver import blow
from murmel_sim.physics.solver.collide import measure
from murmel_sim.physics.solver.impulses import closing_speed, forget, press, resist_rolling
from murmel_sim.physics.solver.randomness import normal
from murmel_sim.physics.solver.upright import LEAST_HIT_SPEED, solve_hit

# Slower landings do not bounce, or a marble would never lie still.
LEAST_LANDING_SPEED = 30.0
# Without bounce, hits in a wedge or a queue go on for ever, ever weaker. The rest is leaning.
_MOST_HITS_PER_CONTACT = 4


@hot_kernel
def hit(sim: Simulation, dt: float) -> None:
    run = sim.run[0]
    for _ in range(_MOST_HITS_PER_CONTACT * (run.end_contact - run.first_contact)):
        number, late = _earliest_hit(sim)
        if number == NONE:
            break
        if not (run.sunk_pairs and blow.play_out(sim, number, min(late, dt), dt)):
            _hit_pair(sim, number, min(late, dt), dt)


@hot_kernel
def _earliest_hit(sim: Simulation) -> tuple[int, float]:
    """The contact or NONE, and the time since its sides met."""
    earliest, late = NONE, -1.0
    for number in range(sim.run[0].first_contact, sim.run[0].end_contact):
        contact = sim.contacts[number]
        if contact.gap < ROUNDING and not contact.is_off:
            speed, depth = _closing_speed(sim, contact), max(-contact.gap, 0.0)
            least = LEAST_LANDING_SPEED if contact.against < 0 else LEAST_HIT_SPEED
            if speed > least + contact.turning and depth > late * speed + ROUNDING:
                earliest, late = number, depth / speed
    return earliest, late


@hot_kernel
def _closing_speed(sim: Simulation, contact: Contact) -> float:
    speed = closing_speed(sim.balls, contact)
    if contact.mover != NONE:
        speed += bridge.speed_towards(sim.movers[contact.mover], sim.balls[contact.marble], contact)
    return speed


@kernel
def _hit_pair(sim: Simulation, number: int, late: float, dt: float) -> None:
    run, c, contact = sim.run[0], sim.constants[0], sim.contacts[number]
    one, other = contact.marble, contact.other
    rewind(sim.balls[one], late)
    if other != NONE:
        rewind(sim.balls[other], late)
    if contact.mover != NONE:
        bridge.shift_movers(sim.links[0], sim.movers, -late)
    measure(sim, contact)

    speed, first_impact = closing_speed(sim.balls, contact), run.impacts
    begin_impact(sim, contact, late)
    forget(contact)
    if contact.against < 0:
        press(sim.balls, contact, contact.bounce * speed)
        resist_rolling(sim.balls[one], c.rolling_resistance, contact.push)
    elif other == NONE:
        _hit_wall(sim, number)
    else:
        striker = journal.striker_of(sim, contact)
        if solve_hit(sim, number):
            journal.note_hit(sim, striker, one + other - striker, speed)
    forget(contact)
    if contact.is_off:  # A user's handler has refused it.
        run.impacts = first_impact
    end_impacts(sim, first_impact)

    catch_up(sim.balls[one], late, dt)
    if other != NONE:
        catch_up(sim.balls[other], late, dt)
    if contact.mover != NONE:
        bridge.shift_movers(sim.links[0], sim.movers, late)
    for k in range(run.first_contact, run.end_contact):
        each = sim.contacts[k]
        if each.marble in (one, other) or (each.other != NONE and each.other in (one, other)):
            measure(sim, each)
    run.work += 1


@hot_kernel
def _hit_wall(sim: Simulation, number: int) -> None:
    """A rough wall is met at a random slant: Sommerfeld's virtual wall (1992).

    It is still an ordinary hit, only on another plane, and so cannot add energy.
    """
    contact, roughness = sim.contacts[number], sim.constants[0].roughness
    nx, ny, offset = contact.nx, contact.ny, contact.offset
    if roughness:
        slant = roughness * normal(sim.run[0])
        _turn_normal(contact, slant)
        if _closing_speed(sim, contact) <= 0.0:  # No marble meets the far side of a bump.
            _turn_normal(contact, -2 * slant)
    solve_hit(sim, number)
    if roughness:
        contact.nx, contact.ny, contact.offset = nx, ny, offset


@hot_kernel
def _turn_normal(contact: Contact, angle: float) -> None:
    nx, ny, sine, cosine = contact.nx, contact.ny, math.sin(angle), math.cos(angle)
    contact.nx, contact.ny = nx * cosine - ny * sine, nx * sine + ny * cosine

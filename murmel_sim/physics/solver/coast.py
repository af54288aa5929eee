"""A shortcut: a marble that rolls on open floor crosses a whole frame in closed form.

Between contacts its acceleration is constant, as in Leckie and Greenspan, "An Event-Based Pool
Physics Simulator", 2006. That is what the steps would add up to, so they can leave it out.
"""

import math

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel
from murmel_sim.physics.model.motion import fastest_squared, slip_on_floor
from murmel_sim.physics.model.state import CONTACT_MARGIN, ROUNDING, Ball, Constants, Simulation
from murmel_sim.physics.model.whereabouts import has_room, over_pocket, within
from murmel_sim.physics.solver.impulses import ROLLING_SHARE, SPIN_PER_IMPULSE

_MOST_SLIP = 0.25  # mm/s. Rolling resistance leaves a little after each step.
_LEAST_SPEED = 20.0  # mm/s. Slower, the resistance turns too quickly to count as constant.
# Another marble can come this many times as fast as the fastest is now, after a hit.
_FASTEST_APPROACH = 4


@hot_kernel
def coast_all(sim: Simulation, seconds: float) -> int:
    """Move on the marbles that only roll, and take them off the list. Returns how many."""
    run, fastest, coasting = sim.run[0], math.sqrt(fastest_squared(sim)), 0
    for k in range(run.awake):
        index = sim.awake[k]
        if _coast(sim, index, seconds, fastest):
            sim.coasting[coasting] = index
            coasting += 1
        else:
            sim.awake[k - coasting] = index
    run.awake, run.work = run.awake - coasting, run.work + coasting
    return coasting


@hot_kernel
def rejoin(sim: Simulation, coasting: int) -> None:
    for k in range(coasting):
        sim.awake[sim.run[0].awake] = sim.coasting[k]
        sim.run[0].awake += 1


@hot_kernel
def _coast(sim: Simulation, index: int, seconds: float, fastest: float) -> bool:
    """Move the marble on if it only rolls for this long, and return whether it does."""
    c, m = sim.constants[0], sim.balls[index]
    speed = math.sqrt(m.vx * m.vx + m.vy * m.vy)
    travel = (speed + (abs(m.gx) + abs(m.gy)) * seconds) * seconds
    if not (
        speed > _LEAST_SPEED
        and _rolls(c, m)
        and _is_on_open_floor(sim, index, travel)
        and is_alone(sim, index, _FASTEST_APPROACH * fastest * seconds)
    ):
        return False
    # Rolling resistance acts against the whole spin, of which some may be about the upright.
    braking = -m.gz * c.rolling_resistance / math.sqrt(speed * speed + m.sz * m.sz)
    ax, ay = ROLLING_SHARE * (m.gx - braking * m.vx), ROLLING_SHARE * (m.gy - braking * m.vy)
    m.x += (m.vx + ax * (seconds / 2 - m.lead)) * seconds
    m.y += (m.vy + ay * (seconds / 2 - m.lead)) * seconds
    m.vx, m.vy, m.axes_y = m.vx + ax * seconds, m.vy + ay * seconds, m.y
    m.sx, m.sy = m.sx - ay * seconds, m.sy + ax * seconds
    m.sz *= 1.0 - SPIN_PER_IMPULSE * braking * seconds
    sim.nearby[index].first = sim.nearby[index].end = 0
    if sim.twins[0, index].is_inside:
        bridge.withdraw(sim.links[0], sim.twins[0, index])
    return True


@hot_kernel
def _rolls(c: Constants, m: Ball) -> bool:
    """It lies on the floor without slip, and friction can keep it so."""
    is_down = abs(m.z - c.radius) + abs(m.vz) < ROUNDING
    has_grip = abs(m.gx) + abs(m.gy) < -m.gz * (c.floor_friction - c.rolling_resistance)
    return is_down and has_grip and slip_on_floor(m) < _MOST_SLIP


@hot_kernel
def _is_on_open_floor(sim: Simulation, index: int, travel: float) -> bool:
    """It stays on one flat panel, and away from pockets, plungers and all that stands upright."""
    run, m = sim.run[0], sim.balls[index]
    span = sim.spans[m.span]
    if span.curvature or not span.begin + travel < m.y < span.end - travel:
        return False
    if over_pocket(sim, m) or index == run.opened_for:
        return False
    for k in range(run.raised):
        site, reach = sim.sites[sim.raised[k]], 2 * sim.constants[0].radius + travel
        if within(m.x, m.y, site.x, site.y, site.radius + reach):
            return False
    return has_room(sim, index, travel)


@hot_kernel
def is_alone(sim: Simulation, index: int, approach: float) -> bool:
    m, reach = sim.balls[index], 2 * sim.constants[0].radius + CONTACT_MARGIN + approach
    for other in range(sim.run[0].marbles):
        if other != index and within(m.x, m.y, sim.balls[other].x, sim.balls[other].y, reach):
            return False
    return True

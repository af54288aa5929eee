"""Give each marble its state and place, from where it lies."""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import (
    ESCAPED,
    MOVING,
    NONE,
    QUIET_DISTANCE,
    SCORED,
    SEATED,
    STALLED,
    WAITING,
    Ball,
    Simulation,
)
from murmel_sim.physics.model.whereabouts import on_grid, over_pocket, within
from murmel_sim.physics.solver.folds import gravity_at
from murmel_sim.physics.solver.relief import over_bottom


@kernel
def classify(sim: Simulation) -> None:
    run, c = sim.run[0], sim.constants[0]
    for index in range(run.marbles):
        m = sim.balls[index]
        m.place = NONE
        if m.state >= ESCAPED:
            continue
        if m.awake and run.time - sim.stillness[index].since < c.quiet_time:
            m.state = MOVING
        elif not on_grid(c, m, 0.0):
            m.state = ESCAPED
        elif m.zone >= c.pockets:
            m.state, m.place = SCORED, m.zone
        elif m.zone < c.ramps and over_pocket(sim, m) and _on_bottom(sim, m):
            m.state, m.place = WAITING, m.zone
        else:
            m.state = STALLED

    # The marble on a pocket's bottom may have wedged the one before it up onto the lower rim.
    # That one is still the first to leave, so it has the seat.
    for index in range(run.marbles):
        if sim.balls[index].state == WAITING:
            front = sim.balls[_furthest_down_its_pocket(sim, index)]
            front.state, front.place = SEATED, front.zone

    spreading, reach = True, 2 * c.radius + QUIET_DISTANCE
    while spreading:
        spreading = False
        for index in range(run.marbles):
            m = sim.balls[index]
            for k in range(run.marbles if m.state == STALLED else 0):
                other = sim.balls[k]
                if other.place != NONE and within(m.x, m.y, other.x, other.y, reach):
                    m.state, m.place, spreading = WAITING, other.place, True
                    break


@hot_kernel
def _furthest_down_its_pocket(sim: Simulation, index: int) -> int:
    """Of the marbles that rest in this one's pocket, the one furthest downhill."""
    (gx, gy, _), front, furthest = gravity_at(sim, sim.balls[index].y), index, -math.inf
    for k in range(sim.run[0].marbles):
        m = sim.balls[k]
        downhill = m.x * gx + m.y * gy
        if m.zone == sim.balls[index].zone and MOVING < m.state < ESCAPED and downhill > furthest:
            front, furthest = k, downhill
    return front


@hot_kernel
def _on_bottom(sim: Simulation, m: Ball) -> bool:
    site = sim.sites[m.zone]
    return over_bottom(site, m, sim.constants[0].radius) < min(QUIET_DISTANCE, site.depth / 2)

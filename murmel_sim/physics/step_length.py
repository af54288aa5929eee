"""How long each step is.

Most of a flight is rocking that can no longer change where it ends, so that takes a frame's time
in one step. A fast marble's step is divided.
"""

import math

from murmel_sim.physics.kernel import hot_kernel
from murmel_sim.physics.motion import kinetic_energy
from murmel_sim.physics.relief import over_bottom
from murmel_sim.physics.state import CONTACT_MARGIN, NONE, Ball, Simulation
from murmel_sim.physics.step import step
from murmel_sim.physics.whereabouts import within

# Nothing travels more than this share of a marble's radius in a step.
_MOST_TRAVEL = 1 / 16
_MOST_ROCKING = 8  # More marbles make a pile, which would sag in long steps.
_HOPPING = 5.0  # mm/s
_FASTEST_MOVER = 50_000.0  # mm/s. A user's body may fall for ever, and must not stop the clock.


@hot_kernel
def advance(sim: Simulation, ticks: int) -> None:
    """A tick is `Constants.step`."""
    run, c = sim.run[0], sim.constants[0]
    stride, strides = (ticks, 1) if _all_rock(sim) else (1, ticks)
    most_travel = _MOST_TRAVEL * c.radius
    for _ in range(strides):
        parts, dt, fastest = 1, stride * c.step, _fastest_squared(sim)
        if fastest * dt * dt > most_travel * most_travel:
            parts = math.ceil(math.sqrt(fastest) * dt / most_travel)
            dt /= parts
        for _ in range(parts):
            step(sim, dt)
        run.ticks += stride
        run.time = run.ticks * c.step


@hot_kernel
def is_decided(sim: Simulation) -> bool:
    """Does each marble that is awake rock on the bottom of a place of its own?"""
    run, c = sim.run[0], sim.constants[0]
    # A journey goes on from the very spots where the marbles come to rest.
    if (run.journey and sim.balls[0].zone < c.ramps) or not _all_rock(sim):
        return False
    for k in range(run.awake):
        m = sim.balls[sim.awake[k]]
        site = sim.sites[m.zone]
        if over_bottom(site, m, c.radius) > CONTACT_MARGIN:
            return False
        for other in range(run.marbles if m.zone < c.ramps else 0):
            b, reach = sim.balls[other], site.radius + 2 * c.radius
            if other != sim.awake[k] and within(b.x, b.y, site.x, site.y, reach):
                return False
    return True


@hot_kernel
def _all_rock(sim: Simulation) -> bool:
    """A lever or a plunger could knock a marble out of a place, and needs the short step itself."""
    rocking = len(sim.movers) + sim.run[0].raised == 0 and sim.run[0].awake <= _MOST_ROCKING
    for k in range(sim.run[0].awake):
        rocking = rocking and rocks(sim, sim.balls[sim.awake[k]])
    return rocking


@hot_kernel
def rocks(sim: Simulation, m: Ball) -> bool:
    """It has stopped hopping, and lacks the energy to leave its pocket or compartment."""
    if m.zone == NONE or m.zone == sim.run[0].open_ramp:
        return False
    energy = kinetic_energy(m) - m.gx * m.x - m.gy * m.y - m.gz * m.z
    return abs(m.vz) < _HOPPING and energy < sim.sites[m.zone].trap_energy


@hot_kernel
def _fastest_squared(sim: Simulation) -> float:
    fastest = 0.0
    for k in range(sim.run[0].awake):
        m = sim.balls[sim.awake[k]]
        fastest = max(fastest, m.vx * m.vx + m.vy * m.vy + m.vz * m.vz)
    for k in range(len(sim.movers)):
        mover = sim.movers[k]
        speed = math.hypot(mover.vx, mover.vy) + abs(mover.turning) * mover.reach
        fastest = max(fastest, min(speed, _FASTEST_MOVER) ** 2)
    for k in range(sim.run[0].raised):
        fastest = max(fastest, sim.plungers[sim.raised[k]].speed ** 2)
    return fastest

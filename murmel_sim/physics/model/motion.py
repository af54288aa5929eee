"""A marble's way between contacts, by the leapfrog method.

Its velocity is that of the middle of a step. Wherever another moment's is needed, at a hit, in a
frame or when the step changes, gravity's share is added or taken off. Otherwise each of these
would make or lose the energy of half a step's fall.
"""

import math

from murmel_sim.physics.jit.kernel import hot_kernel
from murmel_sim.physics.model.state import Ball, Mover, Simulation

Motion = tuple[float, float, float, float, float, float]  # velocity and spin
_FASTEST_MOVER = 50_000.0  # mm/s. A user's body may fall for ever, and must not stop the clock.


@hot_kernel
def move(m: Ball, dt: float) -> None:
    if m.lead != dt / 2:
        m.vx, m.vy, m.vz, m.sx, m.sy, m.sz = motion_at(m, dt / 2)
    _drift(m, dt)
    m.lead = -dt / 2


@hot_kernel
def fall(m: Ball, dt: float) -> None:
    m.vx += m.gx * dt
    m.vy += m.gy * dt
    m.vz += m.gz * dt
    m.lead = dt / 2


@hot_kernel
def rewind(m: Ball, late: float) -> None:
    """Go back to the moment of a hit, so that it does not matter where in a step that fell."""
    _drift(m, -late)
    m.vx, m.vy, m.vz, m.sx, m.sy, m.sz = motion_at(m, -late)
    m.lead = 0.0


@hot_kernel
def catch_up(m: Ball, late: float, dt: float) -> None:
    """Return from the hit to the end of the step."""
    m.vx, m.vy, m.vz, m.sx, m.sy, m.sz = motion_at(m, late - dt / 2)
    _drift(m, late)
    m.lead = -dt / 2


@hot_kernel
def motion_at(m: Ball, time: float) -> Motion:
    """The velocity and spin at this time after the moment of the marble's position."""
    span = time - m.lead
    if m.airborne:
        return (m.vx + m.gx * span, m.vy + m.gy * span, m.vz + m.gz * span, m.sx, m.sy, m.sz)
    # What bears it sets its direction, and gravity's work sets its speed.
    work = (m.gx * m.vx + m.gy * m.vy + m.gz * m.vz) * span
    k = 1.0 + min(max(work / (2 * kinetic_energy(m) + 1e-12), -0.5), 0.5)
    return (k * m.vx, k * m.vy, k * m.vz, k * m.sx, k * m.sy, k * m.sz)


@hot_kernel
def kinetic_energy(m: Ball) -> float:
    spinning = 2 / 5 * (m.sx * m.sx + m.sy * m.sy + m.sz * m.sz)
    return (m.vx * m.vx + m.vy * m.vy + m.vz * m.vz + spinning) / 2


@hot_kernel
def slip_on_floor(m: Ball) -> float:
    """Roughly how fast its lowest point moves."""
    return abs(m.vx - m.sy) + abs(m.vy + m.sx)


@hot_kernel
def fastest_squared(sim: Simulation) -> float:
    """The square of the highest speed of any marble, lever, user's body or plunger."""
    fastest = 0.0
    for k in range(sim.run[0].awake):
        m = sim.balls[sim.awake[k]]
        fastest = max(fastest, m.vx * m.vx + m.vy * m.vy + m.vz * m.vz)
    for k in range(len(sim.movers)):
        fastest = max(fastest, min(top_speed(sim.movers[k]), _FASTEST_MOVER) ** 2)
    for k in range(sim.run[0].raised):
        fastest = max(fastest, sim.plungers[sim.raised[k]].speed ** 2)
    return fastest


@hot_kernel
def top_speed(mover: Mover) -> float:
    """No point of the body is faster."""
    return math.hypot(mover.vx, mover.vy) + abs(mover.turning) * mover.reach


@hot_kernel
def _drift(m: Ball, time: float) -> None:
    m.x += m.vx * time
    m.y += m.vy * time
    m.z += m.vz * time

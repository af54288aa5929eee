"""The loop's list of hits. It is kept only for a flight whose frames are recorded."""

import math

from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.state import NONE, PLUNGER, Contact, Simulation


@hot_kernel
def begin_impact(sim: Simulation, contact: Contact, late: float) -> None:
    """Add a line for each side that is a marble. The marbles must stand where they met."""
    if len(sim.impacts):
        _add_line(sim, contact, contact.marble, contact.other, late)
        if contact.other != NONE:
            _add_line(sim, contact, contact.other, contact.marble, late)


@hot_kernel
def end_impacts(sim: Simulation, first: int) -> None:
    """Give the lines from ``first`` on the speeds that their marbles have now."""
    for k in range(first, sim.run[0].impacts):
        sim.impacts[k].speed_after = _speed(sim, sim.impacts[k].marble)


@kernel
def _add_line(sim: Simulation, contact: Contact, marble: int, other: int, late: float) -> None:
    run, m, c = sim.run[0], sim.balls[marble], sim.constants[0]
    if run.impacts == len(sim.impacts):
        run.overflowed = True
        return
    line, arm = sim.impacts[run.impacts], c.radius if marble == contact.marble else -c.radius
    run.impacts += 1
    line.time, line.marble, line.other = run.time - late, marble, other
    line.against, line.mover = contact.against, contact.mover
    line.ramp = contact.ramp if contact.against == PLUNGER else m.zone
    line.x, line.y = m.x - arm * contact.nx, m.y - arm * contact.ny
    line.speed_before = _speed(sim, marble)


@hot_kernel
def _speed(sim: Simulation, marble: int) -> float:
    m = sim.balls[marble]
    return math.sqrt(m.vx * m.vx + m.vy * m.vy + m.vz * m.vz)

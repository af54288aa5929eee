"""How long each step is.

A plain step is one tick, `Constants.step`, and a fast marble's is divided. Unless `Run.is_plain`,
a few marbles also take the shortcuts of `coast` and `long_steps`.
"""

import math

from murmel_sim.physics.coast import coast_all, rejoin
from murmel_sim.physics.kernel import hot_kernel
from murmel_sim.physics.long_steps import MOST_MARBLES, MOST_TRAVEL, longest_stride
from murmel_sim.physics.motion import fastest_squared
from murmel_sim.physics.sampling import TICKS_PER_FRAME
from murmel_sim.physics.state import Simulation
from murmel_sim.physics.step import step


@hot_kernel
def advance(sim: Simulation, most_ticks: int) -> None:
    """Go on to the next frame, or past several in one long step."""
    run, c = sim.run[0], sim.constants[0]
    ticks = min(TICKS_PER_FRAME - run.ticks % TICKS_PER_FRAME, most_ticks)
    stride, coasting = 1, 0
    if not run.is_plain and ticks == TICKS_PER_FRAME and run.awake <= MOST_MARBLES:
        stride = longest_stride(sim, most_ticks)
        if stride < ticks:
            coasting = coast_all(sim, ticks * c.step)
        if coasting:
            stride = longest_stride(sim, ticks)
    for _ in range(max(ticks // stride, 1)):
        if run.awake + len(sim.movers) + run.raised or not coasting:
            _step_in_parts(sim, stride * c.step)
        run.ticks += stride
        run.time = run.ticks * c.step
    rejoin(sim, coasting)


@hot_kernel
def _step_in_parts(sim: Simulation, dt: float) -> None:
    parts, fastest = 1, fastest_squared(sim)
    most_travel = MOST_TRAVEL * sim.constants[0].radius
    if fastest * dt * dt > most_travel * most_travel:
        parts = math.ceil(math.sqrt(fastest) * dt / most_travel)
        dt /= parts
    for _ in range(parts):
        step(sim, dt)

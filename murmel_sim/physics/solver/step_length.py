"""How long each step is.

A plain step is one tick, `Constants.step`, and a fast marble's is divided. Unless `Run.is_plain`,
a few marbles also take shortcuts: they `coast`, slow ones take longer steps, and rocking that
decides nothing can be left out.
"""

import math

from murmel_sim.physics.jit.kernel import hot_kernel
from murmel_sim.physics.model.motion import fastest_squared, kinetic_energy, slip_on_floor
from murmel_sim.physics.model.state import CONTACT_MARGIN, NONE, ROUNDING, Ball, Simulation
from murmel_sim.physics.model.whereabouts import within
from murmel_sim.physics.record.frames import TICKS_PER_FRAME
from murmel_sim.physics.solver.coast import coast_all, is_alone, rejoin
from murmel_sim.physics.solver.hit import LEAST_LANDING_SPEED
from murmel_sim.physics.solver.impulses import ROLLING_SHARE, closing_speed
from murmel_sim.physics.solver.plungers import any_stroke_is_sharp, is_raised
from murmel_sim.physics.solver.relief import over_bottom
from murmel_sim.physics.solver.step import step
from murmel_sim.physics.solver.upright import LEAST_HIT_SPEED

_MOST_MARBLES = 8  # that are awake. More make a pile, which would sag in long steps.
_HOPPING = _SLIDING = 5.0  # mm/s
_LONGEST_STRIDE = 8 * TICKS_PER_FRAME
# Shares of a marble's radius that it may travel in any step, and in long ones that may decide.
_MOST_TRAVEL, _SLOW, _CREEPING = 1 / 16, 1 / 32, 1 / 64


@hot_kernel
def advance(sim: Simulation, most_ticks: int) -> None:
    """Go on to the next frame, or past several in one long step."""
    run, c = sim.run[0], sim.constants[0]
    ticks = min(TICKS_PER_FRAME - run.ticks % TICKS_PER_FRAME, most_ticks)
    stride, coasting = 1, 0
    if not run.is_plain and ticks == TICKS_PER_FRAME and run.awake <= _MOST_MARBLES:
        stride = _longest_stride(sim, most_ticks)
        if stride < ticks:
            coasting = coast_all(sim, ticks * c.step)
        if coasting:
            stride = _longest_stride(sim, ticks)
    for _ in range(max(ticks // stride, 1)):
        if run.awake + len(sim.movers) + run.raised or not coasting:
            _step_in_parts(sim, stride * c.step)
        run.ticks += stride
        run.time = run.ticks * c.step
    rejoin(sim, coasting)


@hot_kernel
def _step_in_parts(sim: Simulation, dt: float) -> None:
    parts, fastest = 1, fastest_squared(sim)
    most_travel = _MOST_TRAVEL * sim.constants[0].radius
    if fastest * dt * dt > most_travel * most_travel:
        parts = math.ceil(math.sqrt(fastest) * dt / most_travel)
        dt /= parts
    for _ in range(parts):
        step(sim, dt)


@hot_kernel
def _longest_stride(sim: Simulation, most_ticks: int) -> int:
    """The ticks that one step may take. A lever or a sharp stroke needs the plain step."""
    run = sim.run[0]
    if len(sim.movers) or (run.raised and any_stroke_is_sharp(sim)):
        return 1
    may_skim = run.skims and most_ticks >= _LONGEST_STRIDE and not run.raised
    stride = _LONGEST_STRIDE if may_skim else TICKS_PER_FRAME
    for k in range(run.awake):
        index = sim.awake[k]
        if _rocks(sim, index):
            stride = min(stride, _stride_for_rocking(sim, index))
        else:
            stride = min(stride, _stride_for_speed(sim, index))
    return stride


@hot_kernel
def _stride_for_rocking(sim: Simulation, index: int) -> int:
    """Where it ends is certain, so only how it looks and where it lies down are at stake."""
    run, c, m = sim.run[0], sim.constants[0], sim.balls[index]
    if m.airborne or not run.skims:
        return TICKS_PER_FRAME
    # Propped on a rim by another marble, it would fall into that one, and bounce ever higher.
    is_up = run.awake > 1 and over_bottom(sim.sites[m.zone], m, c.radius) > CONTACT_MARGIN
    if is_up and not is_alone(sim, index, c.radius / 4):
        return TICKS_PER_FRAME // 2
    least = LEAST_HIT_SPEED if run.upright_contacts else LEAST_LANDING_SPEED / 2
    speed = math.sqrt(2 * kinetic_energy(m) * ROLLING_SHARE) + ROUNDING
    seconds = min(_MOST_TRAVEL * c.radius / speed, _seconds_to_gain(m, least))
    frames = min(seconds / c.step, _LONGEST_STRIDE) // TICKS_PER_FRAME
    return max(int(frames), 1) * TICKS_PER_FRAME


@hot_kernel
def _stride_for_speed(sim: Simulation, index: int) -> int:
    """A step's error grows with the way that it covers, so a slow marble can afford a long one."""
    run, c, m = sim.run[0], sim.constants[0], sim.balls[index]
    if run.sunk_pairs > 1:  # Wedged by a queue, marbles would creep up out of their pocket.
        return 1
    # Hopping, sliding, or tipping over a rim on its own, it changes speed too quickly.
    slides = abs(m.vz) < ROUNDING and slip_on_floor(m) > _SLIDING
    if m.airborne or slides or (_hops(sim, index) and not run.sunk_pairs):
        return 1
    for_four = for_two = _SLOW
    if run.sunk_pairs or 0 <= m.zone < c.pockets:
        for_four = _CREEPING  # Long steps lose a little speed here, and that can decide a catch.
    elif run.upright_contacts and len(sim.spans) == 1:
        for_four = for_two = _MOST_TRAVEL  # Along a wall, the forces are steady.
    squared = (m.vx * m.vx + m.vy * m.vy + m.vz * m.vz) * (c.step / c.radius) ** 2
    stride = 4 if squared < (for_four / 4) ** 2 else 2 if squared < (for_two / 2) ** 2 else 1
    return stride if stride == 1 or stride * c.step < _seconds_to_gain(m, LEAST_HIT_SPEED) else 1


@hot_kernel
def _seconds_to_gain(m: Ball, speed: float) -> float:
    """Rolling down the slope. After a longer step, it would hit what it only leans on."""
    return speed / (ROLLING_SHARE * math.sqrt(m.gx * m.gx + m.gy * m.gy) + ROUNDING)


@hot_kernel
def _hops(sim: Simulation, index: int) -> bool:
    """It nears or leaves what is under it, which may slope or rise."""
    near = sim.nearby[index]
    if near.first == near.end:  # It has only just woken, or it coasted.
        return abs(sim.balls[index].vz) > _HOPPING
    return abs(closing_speed(sim.balls, sim.contacts[near.first])) > _HOPPING


@hot_kernel
def _rocks(sim: Simulation, index: int) -> bool:
    m = sim.balls[index]
    return is_trapped(sim, m) and not (is_raised(sim, m.zone) or _hops(sim, index))


@hot_kernel
def is_trapped(sim: Simulation, m: Ball) -> bool:
    """It lacks the energy to leave its pocket or compartment."""
    if m.zone == NONE or m.zone == sim.run[0].open_ramp:
        return False
    energy = kinetic_energy(m) - m.gx * m.x - m.gy * m.y - m.gz * m.z
    return energy < sim.sites[m.zone].trap_energy


@hot_kernel
def is_decided(sim: Simulation) -> bool:
    """Does each marble that is awake rock on the bottom of a place of its own?"""
    run, c = sim.run[0], sim.constants[0]
    # A lever or a plunger could knock one out.
    if len(sim.movers) + run.raised or run.awake > _MOST_MARBLES:
        return False
    # A journey goes on from the very spots where the marbles come to rest.
    if run.journey and sim.balls[0].zone < c.ramps:
        return False
    for k in range(run.awake):
        if not _rocks(sim, sim.awake[k]):
            return False
    for k in range(run.awake):
        m = sim.balls[sim.awake[k]]
        site = sim.sites[m.zone]
        if over_bottom(site, m, c.radius) > CONTACT_MARGIN:
            return False
        for other in range(run.marbles if m.zone < c.pockets else 0):
            b, reach = sim.balls[other], site.radius + 2 * c.radius
            if other != sim.awake[k] and within(b.x, b.y, site.x, site.y, reach):
                return False
    return True

"""What players do to the board: launch, lift, pour and tap."""

import math

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import (
    ESCAPED,
    MOVING,
    NONE,
    STALLED,
    JournalLine,
    Run,
    Simulation,
    Site,
)
from murmel_sim.physics.model.whereabouts import find_zone, within
from murmel_sim.physics.record import journal
from murmel_sim.physics.solver.plungers import is_raised, raise_plunger
from murmel_sim.physics.solver.randomness import normal, uniform
from murmel_sim.physics.solver.rest import wake

MAX_TAPS = 5
_FIRST_TAP_SPEED = 50.0
_HARDEST_TAP_SPEED = 150.0
_QUICKEST_STROKE = 1 / 4  # of the usual time


@kernel
def release(sim: Simulation, index: int, origin: int) -> None:
    """Send a marble off as a player does: by the plunger there, or else by hand."""
    site = sim.sites[origin]
    if not site.has_plunger:
        speed, heading = draw_throw(sim.run[0], site)
        launch(sim, index, origin, speed, heading)
        return
    if origin >= sim.constants[0].ramps:
        _bring_on(sim, index, origin)
    journal.give_up_seat(sim, index)
    _lift(sim, index, origin)
    line, plunger = _note_launch(sim, index, origin, 0.0, site.heading), sim.plungers[origin]
    line.lean_x, line.lean_y = plunger.tip_x * plunger.tipped_at, plunger.tip_y * plunger.tipped_at


@kernel
def put_at_start(sim: Simulation, index: int, start: int) -> None:
    m, site = sim.balls[index], sim.sites[start]
    m.x, m.y, m.z = site.seat_x, site.seat_y, site.seat_z


@kernel
def draw_throw(run: Run, site: Site) -> tuple[float, float]:
    """The hand's speed and heading."""
    speed = max(site.speed + site.speed_spread * normal(run), 0.0)
    return speed, site.heading + site.aim_spread * normal(run)


@kernel
def launch(sim: Simulation, index: int, origin: int, speed: float, heading: float) -> None:
    """Send a marble off rolling, from a start or from a ramp whose bottom is lifted flush."""
    run, c, m = sim.run[0], sim.constants[0], sim.balls[index]
    if origin < c.ramps:
        close_ramp(sim)
        run.open_ramp, run.opened_for = origin, index
        for k in range(run.marbles):
            if sim.balls[k].zone == origin:
                sim.balls[k].z = c.radius
                journal.give_up_seat(sim, k)
                wake(sim, k)
    else:
        _bring_on(sim, index, origin)
    wake(sim, index)
    m.vx, m.vy, m.vz, m.lead = speed * math.sin(heading), speed * math.cos(heading), 0.0, 0.0
    m.sx, m.sy, m.sz = -m.vy, m.vx, 0.0
    _note_launch(sim, index, origin, speed, heading)


@kernel
def _bring_on(sim: Simulation, index: int, start: int) -> None:
    put_at_start(sim, index, start)
    sim.balls[index].state, sim.balls[index].zone = MOVING, find_zone(sim, index)


@kernel
def _lift(sim: Simulation, index: int, pocket: int) -> None:
    run, site, plunger = sim.run[0], sim.sites[pocket], sim.plungers[pocket]
    seconds = site.seconds + site.seconds_spread * normal(run)
    if site.play and plunger.height == 0.0:  # One that is not down yet still has its lean.
        plunger.tipped_at = site.radius * site.play * math.sqrt(uniform(run))
        towards = 2 * math.pi * uniform(run)
        plunger.tip_x = math.sin(towards) / site.radius
        plunger.tip_y = math.cos(towards) / site.radius
    wake(sim, index)
    raise_plunger(sim, pocket, index, max(seconds, _QUICKEST_STROKE * site.seconds))


@hot_kernel
def _note_launch(
    sim: Simulation, index: int, origin: int, speed: float, heading: float
) -> JournalLine:
    run = sim.run[0]
    run.launched_at, run.taps_left, sim.stories[index].launched = run.ticks, MAX_TAPS, True
    line = journal.note(sim, journal.LAUNCHED, index, origin)
    line.speed, line.heading = speed, heading
    return line


@kernel
def close_ramp(sim: Simulation) -> None:
    """Lower the open ramp's bottom again, under whatever is on it."""
    run = sim.run[0]
    if run.open_ramp != NONE:
        for index in range(run.marbles):
            if sim.balls[index].zone == run.open_ramp:
                sim.stories[index].entered_at = run.time
                wake(sim, index)
    run.open_ramp = run.opened_for = NONE


@kernel
def pour_next(sim: Simulation) -> None:
    """Launch the next marble of a pour, unless its start is blocked."""
    run = sim.run[0]
    start = sim.stories[run.poured].start
    if not is_blocked(sim, start):
        release(sim, run.poured, start)
        run.poured += 1


@kernel
def is_blocked(sim: Simulation, start: int) -> bool:
    """Whether a marble lies in the way of a launch, or the start's plunger is not down yet."""
    site, reach = sim.sites[start], 2 * sim.constants[0].radius
    for index in range(sim.run[0].marbles):
        m = sim.balls[index]
        is_in_the_way = m.zone == start or within(m.x, m.y, site.seat_x, site.seat_y, reach)
        if m.state < ESCAPED and is_in_the_way:
            return True
    return is_raised(sim, start)


@kernel
def tap(sim: Simulation) -> bool:
    """Kick each marble that stalled since the launch, in a random direction. False if none did.

    One that has fallen back into a start's pocket is lifted again instead.
    """
    run, c, first = sim.run[0], sim.constants[0], NONE
    speed = min(_FIRST_TAP_SPEED * (MAX_TAPS - run.taps_left + 1), _HARDEST_TAP_SPEED)
    for index in range(run.marbles if run.taps_left else 0):
        m = sim.balls[index]
        if m.state == STALLED and sim.stories[index].disturbed:
            if c.ramps <= m.zone < c.pockets and not is_raised(sim, m.zone):
                _lift(sim, index, m.zone)
            else:
                wake(sim, index)
                direction = 2 * math.pi * uniform(run)
                m.vx, m.vy = speed * math.sin(direction), speed * math.cos(direction)
            first = index if first == NONE else first
            line = journal.note(sim, journal.TAPPED, index, NONE)
            line.other, line.speed = first, speed
    run.taps_left -= first != NONE
    return first != NONE

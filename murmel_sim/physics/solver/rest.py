"""Waking, and coming to rest. A sleeping marble is on no list that a step goes through."""

import math

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import top_speed
from murmel_sim.physics.model.state import CONTACT_MARGIN, ESCAPED, NONE, QUIET_DISTANCE, Simulation
from murmel_sim.physics.model.whereabouts import on_grid, within
from murmel_sim.physics.solver.folds import take_axes

_LOST = 1000.0  # mm beyond the floor, where a marble is no longer followed
_CREEPING = 0.05  # mm/s
_SURROUNDINGS_CHANGED = 1e-3  # mm


@kernel
def wake(sim: Simulation, index: int) -> None:
    sim.stories[index].disturbed = True
    stir(sim, index)


@kernel
def stir(sim: Simulation, index: int) -> None:
    """Wake a marble in case it can now move. Unless it does, no one will tap it for that."""
    run, m, near = sim.run[0], sim.balls[index], sim.nearby[index]
    take_axes(sim, m)
    if not m.awake and m.state < ESCAPED:
        m.awake, m.airborne, m.lead = True, False, 0.0
        near.clearance, near.alone_within, near.first, near.upright, near.end = 0.0, 0.0, 0, 0, 0
        _anchor(sim, index)
        sim.awake[run.awake] = index
        run.awake += 1
        run.is_classified = False


@hot_kernel
def wake_touched(sim: Simulation) -> None:
    """Wake the sleepers that awake marbles touch, and so whole queues at once."""
    k = 0
    while k < sim.run[0].awake:
        m, near = sim.balls[sim.awake[k]], sim.nearby[sim.awake[k]]
        if not within(m.x, m.y, near.alone_x, near.alone_y, near.alone_within):
            _wake_around(sim, sim.awake[k])
        k += 1


@kernel
def wake_watched(sim: Simulation) -> None:
    """Wake the sleepers at which a shape has come, gone or moved, or a handler has let go."""
    link = sim.links[0]
    for index in range(sim.run[0].marbles):
        m, still = sim.balls[index], sim.stillness[index]
        if still.is_watched and not m.awake and m.state < ESCAPED:
            surroundings = float(sim.twins[0, index].refusals)
            for k in range(min(bridge.find_shapes(link, m.x, m.y), len(link.found))):
                surroundings += CONTACT_MARGIN - link.found[k, 2]
            if math.isnan(still.surroundings):
                still.surroundings = surroundings
            elif abs(surroundings - still.surroundings) > _SURROUNDINGS_CHANGED:
                stir(sim, index)


@kernel
def take_users_changes(sim: Simulation) -> None:
    """Take over what was done to the marbles' bodies, and wake those marbles."""
    for index in range(sim.run[0].marbles):
        m, twin = sim.balls[index], sim.twins[0, index]
        x, y, reach = m.x, m.y, 2 * sim.constants[0].radius + CONTACT_MARGIN
        if twin.is_inside and bridge.fetch_changes(sim.links[0], twin, m):
            wake(sim, index)
            for other in range(sim.run[0].marbles):
                if within(sim.balls[other].x, sim.balls[other].y, x, y, reach):
                    wake(sim, other)


@hot_kernel
def fall_asleep(sim: Simulation) -> None:
    """Put to sleep each group of touching marbles that are all quiet."""
    run, c, quiet = sim.run[0], sim.constants[0], 0
    for k in range(run.awake):
        m, still = sim.balls[sim.awake[k]], sim.stillness[sim.awake[k]]
        if (m.x - still.x) ** 2 + (m.y - still.y) ** 2 + (m.z - still.z) ** 2 > QUIET_DISTANCE**2:
            _anchor(sim, sim.awake[k])
            sim.stories[sim.awake[k]].disturbed = True
        # Along a slanting wall it turns round so slowly that only its speed gives it away.
        is_quick = m.vx * m.vx + m.vy * m.vy > (2 * QUIET_DISTANCE / c.quiet_time) ** 2
        is_still = run.time - still.since >= (2 if is_quick else 1) * c.quiet_time
        still.restless = not is_still and on_grid(c, m, _LOST)
        quiet += not still.restless
    if quiet < run.awake or (len(sim.movers) and _is_any_driven(sim)):
        run.stirred_at = run.time
    if quiet:
        _spread_restlessness(sim, run.stirred_at < run.time and movers_are_quiet(sim))
        sleep_quiet(sim)


@kernel
def sleep_quiet(sim: Simulation) -> None:
    run, kept = sim.run[0], 0
    for k in range(run.awake):
        index = sim.awake[k]
        if sim.stillness[index].restless:
            sim.awake[kept] = index
            kept += 1
        else:
            m = sim.balls[index]
            m.awake = False
            m.vx = m.vy = m.vz = m.sx = m.sy = m.sz = 0.0
            bridge.withdraw(sim.links[0], sim.twins[0, index])
            watch(sim, index)
    for k in range(kept if kept < run.awake else 0):
        sim.nearby[sim.awake[k]].alone_within = 0.0
    run.awake = kept


@kernel
def watch(sim: Simulation, index: int) -> None:
    """Decide whether `wake_watched` must look at this sleeper."""
    m, still, radius = sim.balls[index], sim.stillness[index], sim.constants[0].radius
    still.is_watched, still.surroundings = sim.links[0].is_open, math.nan
    # The last obstacles are the discs that the levers sweep.
    for k in range(0 if still.is_watched else len(sim.movers)):
        disc = sim.obstacles[len(sim.obstacles) - 1 - k]
        still.is_watched |= within(m.x, m.y, disc.x, disc.y, disc.radius + radius + QUIET_DISTANCE)


@kernel
def movers_are_quiet(sim: Simulation) -> bool:
    """Whether each lever or user's body is quiet, or has been waited for long enough."""
    run, quiet = sim.run[0], True
    for k in range(len(sim.movers)):
        mover = sim.movers[k]
        turned = mover.reach * abs(mover.angle - mover.still_angle)
        if math.hypot(mover.x - mover.still_x, mover.y - mover.still_y) + turned > QUIET_DISTANCE:
            mover.still_x, mover.still_y, mover.still_angle = mover.x, mover.y, mover.angle
            mover.still_since = run.time
        is_still = run.time - mover.still_since >= sim.constants[0].quiet_time
        quiet &= is_still or run.time - run.stirred_at >= mover.patience
    return quiet


@kernel
def _is_any_driven(sim: Simulation) -> bool:
    """Whether a marble touches a body that a motor or a user keeps moving, however slowly."""
    for k in range(sim.run[0].first_contact, sim.run[0].end_contact):
        if sim.contacts[k].mover != NONE:
            mover = sim.movers[sim.contacts[k].mover]
            if mover.patience == 0.0 and top_speed(mover) > _CREEPING:
                return True
    return False


@kernel
def _spread_restlessness(sim: Simulation, all_is_quiet: bool) -> None:
    """Sleeping one by one, the marbles of a queue would wake each other for ever."""
    spreading = not all_is_quiet
    while spreading:
        spreading = False
        for k in range(sim.run[0].first_contact, sim.run[0].end_contact):
            contact = sim.contacts[k]
            one = sim.stillness[contact.marble]
            if contact.mover != NONE and not one.restless:
                one.restless = spreading = True  # Asleep, it would no longer load that body.
            elif contact.other != NONE and one.restless != sim.stillness[contact.other].restless:
                one.restless = sim.stillness[contact.other].restless = spreading = True


@kernel
def _wake_around(sim: Simulation, index: int) -> None:
    """Wake the sleepers that the marble touches, and see how far off the others are."""
    m, near = sim.balls[index], sim.nearby[index]
    reach, nearest = 2 * sim.constants[0].radius + CONTACT_MARGIN, math.inf
    for number in range(sim.run[0].marbles):
        other = sim.balls[number]
        if not other.awake and other.state < ESCAPED:
            squared = (m.x - other.x) ** 2 + (m.y - other.y) ** 2
            if squared < reach * reach:
                wake(sim, number)
            else:
                nearest = min(nearest, squared)
    near.alone_x, near.alone_y, near.alone_within = m.x, m.y, math.sqrt(nearest) - reach


@hot_kernel
def _anchor(sim: Simulation, index: int) -> None:
    m, still = sim.balls[index], sim.stillness[index]
    still.x, still.y, still.z, still.since = m.x, m.y, m.z, sim.run[0].time

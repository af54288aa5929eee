"""One step of all the marbles that are awake.

pymunk moves a body, applies its force, then solves contacts. For a marble that touches nothing
only the first two matter, and we have done both by the time we know; so only marbles that touch
something are in the Space.
"""

import math

from murmel_sim.physics import bridge, floor, journal
from murmel_sim.physics.kernel import hot_kernel, kernel
from murmel_sim.physics.proximity import CONTACT_MARGIN, find_zone, gap_to_walls, on_grid, within
from murmel_sim.physics.rest import wake, wake_unsupported
from murmel_sim.physics.state import ESCAPED, NONE, World

_NEGLIGIBLE_ENERGY = 1.0  # mm²/s²: enough to lift a marble by 0.0001 mm


@hot_kernel
def step(w: World, dt: float) -> None:
    run = w.run[0]
    run.time += dt
    run.work += run.awake
    # Marbles woken on the way join at the next step, so a hit runs down a sleeping queue pair by
    # pair, as it does in real marbles.
    moving = run.awake
    for k in range(moving):
        _move(w, w.awake[k], dt)
    escapes = False
    for k in range(moving):
        escapes |= not _look_around(w, w.awake[k])
    if escapes:
        _drop_escaped(w)
    if run.awake > 1:
        _find_touching_pairs(w)
    _solve_contacts(w, dt)


@hot_kernel
def _move(w: World, index: int, dt: float) -> None:
    run, c, m = w.run[0], w.constants[0], w.marbles[index]
    m.x += m.vx * dt
    m.y += m.vy * dt
    m.z += m.vz * dt
    m.entry_vx, m.entry_vy, m.entry_sz = m.vx, m.vy, m.sz
    if not within(m.x, m.y, m.zone_x, m.zone_y, m.zone_slack):
        _update_zone(w, index)
    if 0 <= m.zone < c.ramps and m.zone != run.open_ramp:
        floor.roll_in_pocket(m, c, w.places[m.zone], dt)
    else:
        floor.roll_on_board(m, c, dt)


@kernel
def _update_zone(w: World, index: int) -> None:
    run, m = w.run[0], w.marbles[index]
    zone = find_zone(w, m)
    if zone != m.zone:
        journal.note_zone_change(w, index, zone)
        m.zone = zone
        if index == run.opened_for:
            close_ramp(w)


@kernel
def close_ramp(w: World) -> None:
    """Lower the open ramp's bottom again, under whatever is on it."""
    run = w.run[0]
    if run.open_ramp != NONE:
        for index in range(run.marbles):
            if w.marbles[index].zone == run.open_ramp:
                w.marbles[index].entered_at = run.time
                wake(w, index)
    run.open_ramp = run.opened_for = NONE


@hot_kernel
def _look_around(w: World, index: int) -> bool:
    """See whether the marble touches a wall or a sleeper. False if it has left the board."""
    m = w.marbles[index]
    m.touching = False
    wake_unsupported(w, m)
    if within(m.x, m.y, m.clear_x, m.clear_y, m.clearance):
        return True
    if not on_grid(w, m):
        m.state = ESCAPED
        return False
    gap = gap_to_walls(w, m)
    m.touching = gap <= CONTACT_MARGIN
    diameter = 2 * w.constants[0].radius
    for k in range(w.run[0].marbles):
        other = w.marbles[k]
        reach = diameter + max(gap, CONTACT_MARGIN)
        if not other.awake and other.state != ESCAPED and within(m.x, m.y, other.x, other.y, reach):
            between = math.sqrt((m.x - other.x) ** 2 + (m.y - other.y) ** 2) - diameter
            if between < 0.0:  # No sooner, or it would wake its own neighbours before the hit.
                wake(w, k)
            gap = min(gap, between)
    m.clear_x, m.clear_y, m.clearance = m.x, m.y, max(gap - CONTACT_MARGIN, 0.0)
    return True


@hot_kernel
def _find_touching_pairs(w: World) -> None:
    reach = 2 * w.constants[0].radius + CONTACT_MARGIN
    for i in range(1, w.run[0].awake):
        a = w.marbles[w.awake[i]]
        for k in range(i):
            b = w.marbles[w.awake[k]]
            if within(a.x, a.y, b.x, b.y, reach):
                a.touching = b.touching = True
                journal.note_contact(w, w.awake[k], w.awake[i])


@hot_kernel
def _solve_contacts(w: World, dt: float) -> None:
    run, link, radius = w.run[0], w.link[0], w.constants[0].radius
    contacts = False
    for k in range(run.awake):
        m = w.marbles[w.awake[k]]
        if m.touching:
            bridge.send(link, w.awake[k], m, radius, dt)
            contacts = True
        elif m.in_space:
            bridge.withdraw(link, w.awake[k], m)
    if contacts:
        bridge.step_space(link, dt)
        _fetch_without_gain(w)
    run.fastest_squared = 0.0
    for k in range(run.awake):
        m = w.marbles[w.awake[k]]
        run.fastest_squared = max(run.fastest_squared, m.vx * m.vx + m.vy * m.vy + m.vz * m.vz)


@hot_kernel
def _fetch_without_gain(w: World) -> None:
    """Take pymunk's impulses, but no more of them than adds no energy.

    pymunk makes every contact rebound at once, which can shoot a marble out of a wedge.
    """
    run, link, radius = w.run[0], w.link[0], w.constants[0].radius
    # A share s of the impulses changes the energy by s × linear + s² × quadratic.
    linear = quadratic = 0.0
    for k in range(run.awake):
        m = w.marbles[w.awake[k]]
        if m.touching:
            m.entry_vx, m.entry_vy, m.entry_sz = m.vx, m.vy, m.sz
            bridge.fetch(link, w.awake[k], m, radius)
            jx, jy, js = m.vx - m.entry_vx, m.vy - m.entry_vy, m.sz - m.entry_sz
            linear += m.entry_vx * jx + m.entry_vy * jy + 2 / 5 * m.entry_sz * js
            quadratic += (jx * jx + jy * jy + 2 / 5 * js * js) / 2
    if linear + quadratic > _NEGLIGIBLE_ENERGY:
        excess = 1.0 - max(-linear / quadratic, 0.0)
        for k in range(run.awake):
            m = w.marbles[w.awake[k]]
            if m.touching:
                m.vx -= excess * (m.vx - m.entry_vx)
                m.vy -= excess * (m.vy - m.entry_vy)
                m.sz -= excess * (m.sz - m.entry_sz)


@kernel
def _drop_escaped(w: World) -> None:
    run = w.run[0]
    kept = 0
    for k in range(run.awake):
        index = w.awake[k]
        m = w.marbles[index]
        if m.state == ESCAPED:
            m.awake = False
            bridge.withdraw(w.link[0], index, m)
            journal.note(w, journal.LEFT_BOARD, index, NONE)
        else:
            w.awake[kept] = index
            kept += 1
    run.awake = kept

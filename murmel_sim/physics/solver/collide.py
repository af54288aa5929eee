"""List each contact once: with the relief, with all that stands upright, and between marbles.

Walls and pegs are looked up in the board's grid. In a World or among levers, all is looked up in
the Space instead, so that what is done to it counts.
"""

import math

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import (
    CONTACT_MARGIN,
    FLAT,
    NONE,
    PLUNGER,
    RIM,
    Contact,
    Simulation,
)
from murmel_sim.physics.model.whereabouts import (
    cell_of,
    from_obstacle,
    may_touch_obstacle,
    over_pocket,
    within,
)
from murmel_sim.physics.record import journal
from murmel_sim.physics.solver.folds import hollow_turning
from murmel_sim.physics.solver.impulses import forget
from murmel_sim.physics.solver.relief import measure_relief, point_along
from murmel_sim.physics.solver.rest import wake_touched, wake_watched

_SUNK = 0.1  # mm. Marbles that are less far down in a pocket meet as discs do, to 0.001 mm.
_SAME_CONTACT = 1e-6
# A shape that is further from where the board has it was moved by a user.
_OFF_CURVE, _OFF_CORNER, _LEAST_ALIGNMENT = 0.3, 0.05, math.cos(math.radians(6))


@hot_kernel
def collide(sim: Simulation, dt: float) -> None:
    run, is_open = sim.run[0], sim.links[0].is_open
    if is_open or len(sim.movers):
        wake_watched(sim)
    if run.awake < run.marbles:
        wake_touched(sim)
    if run.awake > 1:
        _sort_downhill(sim)
    run.first_contact = run.end_contact = len(sim.contacts) // 2 - run.first_contact
    run.upright_contacts = run.sunk_pairs = 0
    for k in range(run.awake):
        index = sim.awake[k]
        near, first = sim.nearby[index], run.end_contact
        _add_relief(sim, index, dt)
        near.upright = run.end_contact
        if is_open or may_touch_obstacle(sim, index):
            if sim.links[0].is_bare:
                _add_obstacles(sim, index, dt)
            else:
                _add_shapes(sim, index, dt)
        if run.awake > 1:
            _add_marbles(sim, k)
        run.upright_contacts += run.end_contact - near.upright
        if run.end_contact > first + 1:
            _inherit_impulses(sim, index, first + 1, dt / run.dt)
        near.first, near.end = first, run.end_contact
    run.dt = dt


@hot_kernel
def measure(sim: Simulation, contact: Contact) -> None:
    """Set the contact's normal and gap from where its marbles are now."""
    m, radius = sim.balls[contact.marble], sim.constants[0].radius
    if contact.against < 0:
        measure_relief(sim, contact)
    elif contact.other != NONE:
        other = sim.balls[contact.other]
        point_along(contact, m.x - other.x, m.y - other.y, m.z - other.z, 2 * radius)
    else:
        contact.gap = contact.nx * m.x + contact.ny * m.y - contact.offset
        if contact.against < len(sim.obstacles) and contact.turning == 0.0:
            _follow_corner(sim, contact)


@hot_kernel
def is_sunk(sim: Simulation, index: int) -> bool:
    return sim.balls[index].z < sim.constants[0].radius - _SUNK


@hot_kernel
def _add(sim: Simulation, index: int, other: int, against: int) -> Contact:
    run = sim.run[0]
    if run.end_contact - run.first_contact == len(sim.contacts) // 2:
        run.overflowed = True
        run.end_contact -= 1
    contact = sim.contacts[run.end_contact]
    run.end_contact += 1
    contact.marble, contact.other, contact.against, contact.mover = index, other, against, NONE
    contact.mass, contact.turning, contact.is_off = 1.0 / sim.balls[index].inverse_mass, 0.0, False
    contact.rising = 0.0
    forget(contact)
    return contact


@hot_kernel
def _add_relief(sim: Simulation, index: int, dt: float) -> None:
    """First what is under the marble; then a pocket's rim, and the plungers raised beside it."""
    m = sim.balls[index]
    pocket = m.zone if over_pocket(sim, m) else NONE
    if pocket != NONE and sim.sites[pocket].has_plunger:
        _add_wood(sim, index, PLUNGER, pocket)
    else:
        _add_wood(sim, index, FLAT, NONE).turning = hollow_turning(sim, m, dt)
    if pocket != NONE:
        _add_wood(sim, index, RIM, NONE)
    for k in range(sim.run[0].raised):
        site, reach = sim.sites[sim.raised[k]], 2 * sim.constants[0].radius
        if sim.raised[k] != pocket and within(m.x, m.y, site.x, site.y, site.radius + reach):
            _add_wood(sim, index, PLUNGER, sim.raised[k])


@hot_kernel
def _add_wood(sim: Simulation, index: int, against: int, pocket: int) -> Contact:
    c, contact = sim.constants[0], _add(sim, index, NONE, against)
    contact.bounce, contact.friction, contact.pocket = c.floor_bounce, c.floor_friction, pocket
    measure_relief(sim, contact)
    return contact


@kernel
def _add_obstacles(sim: Simulation, index: int, dt: float) -> None:
    c, m = sim.constants[0], sim.balls[index]
    (cell, off_middle), reach = cell_of(c, m), c.radius + CONTACT_MARGIN
    for k in range(sim.cell_starts[cell], sim.cell_starts[cell + 1]):
        if sim.cell_distances[k] - off_middle > reach:
            break
        obstacle = sim.obstacles[sim.cell_obstacles[k]]
        x, y, along = from_obstacle(obstacle, m)
        if not 0.0 < x * x + y * y < (reach + obstacle.radius) ** 2:
            continue
        # As in pymunk, a seam is no corner to a marble that is beside the next piece.
        if along == 0.0 and x * obstacle.before_x + y * obstacle.before_y > 0.0:
            continue
        if along == 1.0 and x * obstacle.after_x + y * obstacle.after_y > 0.0:
            continue
        contact = _add(sim, index, NONE, sim.cell_obstacles[k])
        point_along(contact, x, y, 0.0, c.radius + obstacle.radius)
        _finish_upright(sim, contact, dt)


@kernel
def _add_shapes(sim: Simulation, index: int, dt: float) -> None:
    m, link = sim.balls[index], sim.links[0]
    for k in range(bridge.find_shapes(link, m.x, m.y)):
        if k == len(link.found):
            sim.run[0].overflowed = True
            break
        contact = _add(sim, index, NONE, link.found_ids[k])
        contact.mover = bridge.mover_of(sim.movers, link.found_bodies[k])
        if contact.mover != NONE:
            journal.note_seat(sim, index)
        contact.nx, contact.ny, contact.nz = link.found[k, 0], link.found[k, 1], 0.0
        contact.gap = link.found[k, 2]
        _finish_upright(sim, contact, dt)


@hot_kernel
def _finish_upright(sim: Simulation, contact: Contact, dt: float) -> None:
    m = sim.balls[contact.marble]
    if contact.against < len(sim.obstacles) and sim.obstacles[contact.against].curve_radius:
        _follow_curve(sim, contact, dt)
    contact.offset = contact.nx * m.x + contact.ny * m.y - contact.gap
    if _is_listed(sim, contact):
        sim.run[0].end_contact -= 1


@hot_kernel
def _is_listed(sim: Simulation, new: Contact) -> bool:
    """Two pieces of a corner or a curve can report one and the same contact."""
    for k in range(sim.nearby[new.marble].upright, sim.run[0].end_contact - 1):
        old = sim.contacts[k]
        apart = abs(old.nx - new.nx) + abs(old.ny - new.ny) + abs(old.gap - new.gap)
        if apart < _SAME_CONTACT and old.mover == new.mover:
            return True
    return False


@hot_kernel
def _follow_curve(sim: Simulation, contact: Contact, dt: float) -> None:
    """Meet the arc that a straight piece stands for, as each seam would cost speed."""
    m, piece = sim.balls[contact.marble], sim.obstacles[contact.against]
    dx, dy = piece.curve_x - m.x, piece.curve_y - m.y
    distance, path_radius = math.hypot(dx, dy), piece.curve_radius - sim.constants[0].radius
    is_aligned = dx * contact.nx + dy * contact.ny > _LEAST_ALIGNMENT * distance
    gap = path_radius - distance
    if path_radius > _OFF_CURVE and is_aligned and abs(gap - contact.gap) < _OFF_CURVE:
        contact.nx, contact.ny, contact.gap = dx / distance, dy / distance, gap
        along = m.vx * contact.ny - m.vy * contact.nx
        contact.turning = along * along * dt / (2 * path_radius) + 1e-12


@hot_kernel
def _follow_corner(sim: Simulation, contact: Contact) -> None:
    """At a corner or a peg, the normal turns as the marble moves within a step."""
    m, obstacle = sim.balls[contact.marble], sim.obstacles[contact.against]
    x, y, _ = from_obstacle(obstacle, m)
    distance = math.sqrt(x * x + y * y)
    gap = distance - obstacle.radius - sim.constants[0].radius
    is_aligned = x * contact.nx + y * contact.ny > _LEAST_ALIGNMENT * distance
    if is_aligned and abs(gap - contact.gap) < _OFF_CORNER:
        contact.nx, contact.ny, contact.gap = x / distance, y / distance, gap
        contact.offset = contact.nx * m.x + contact.ny * m.y - gap


@hot_kernel
def _add_marbles(sim: Simulation, position: int) -> None:
    """Those with lower numbers, so that a pair keeps its place from step to step."""
    index, reach = sim.awake[position], 2 * sim.constants[0].radius + CONTACT_MARGIN
    m, first = sim.balls[index], position
    while first > 0 and sim.balls[sim.awake[first - 1]].y > m.y - reach:
        first -= 1
    for k in range(first, sim.run[0].awake):
        other = sim.awake[k]
        b = sim.balls[other]
        if b.y > m.y + reach:
            break
        if other < index and within(m.x, m.y, b.x, b.y, reach):
            contact = _add(sim, index, other, sim.links[0].first_marble_id + other)
            contact.mass = 1.0 / (m.inverse_mass + b.inverse_mass)
            measure(sim, contact)
            sim.run[0].sunk_pairs += is_sunk(sim, index) or is_sunk(sim, other)
            if contact.gap < CONTACT_MARGIN:
                journal.note_touch(sim, contact)


@hot_kernel
def _inherit_impulses(sim: Simulation, index: int, first: int, scale: float) -> None:
    """Give its new contacts their last impulses. The first one's is found from the others'."""
    near = sim.nearby[index]
    for k in range(first, sim.run[0].end_contact):
        new = sim.contacts[k]
        for former in range(near.first + 1, near.end):
            old = sim.contacts[former]
            if old.against == new.against or _is_next_piece(old, new):
                tilted = old.fx * new.nx + old.fy * new.ny + old.fz * new.nz
                new.push = scale * old.push
                new.fx = scale * (old.fx - tilted * new.nx)
                new.fy = scale * (old.fy - tilted * new.ny)
                new.fz = scale * (old.fz - tilted * new.nz)
                break


@hot_kernel
def _is_next_piece(old: Contact, new: Contact) -> bool:
    """Whether a marble that leans on a wall has only passed a seam."""
    are_fixed = old.other == new.other == old.mover == new.mover == NONE
    are_upright = old.against >= 0 and new.against >= 0
    return are_fixed and are_upright and old.nx * new.nx + old.ny * new.ny > _LEAST_ALIGNMENT


@hot_kernel
def _sort_downhill(sim: Simulation) -> None:
    """By insertion, as the order hardly changes in a step."""
    for k in range(1, sim.run[0].awake):
        index, slot = sim.awake[k], k
        while slot > 0 and sim.balls[sim.awake[slot - 1]].y > sim.balls[index].y:
            sim.awake[slot] = sim.awake[slot - 1]
            slot -= 1
        sim.awake[slot] = index

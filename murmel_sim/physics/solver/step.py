"""One step of all that is awake. docs/physics.md walks through it."""

from murmel_sim.physics.chipmunk import bridge
from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.motion import move
from murmel_sim.physics.model.state import Simulation
from murmel_sim.physics.model.whereabouts import find_zone, within
from murmel_sim.physics.record import journal
from murmel_sim.physics.solver.collide import collide
from murmel_sim.physics.solver.folds import follow_surface
from murmel_sim.physics.solver.hit import hit
from murmel_sim.physics.solver.lean import lean, unflatten
from murmel_sim.physics.solver.player_actions import close_ramp
from murmel_sim.physics.solver.plungers import move_plungers
from murmel_sim.physics.solver.roll import roll


@hot_kernel
def step(sim: Simulation, dt: float) -> None:
    _move_all(sim, dt)
    collide(sim, dt)  # lists each contact once
    if sim.run[0].overflowed:
        return  # The list is not whole. The caller flies again with more room, or raises.
    hit(sim, dt)  # the earliest first; pymunk solves all that stands upright
    roll(sim, dt)  # gravity, the floor, the pockets and their plungers
    if _pymunk_has_work(sim):
        lean(sim, dt)  # pymunk: lasting contacts, joints and motors
        unflatten(sim, dt)  # their friction, and their part out of the plane


@hot_kernel
def _move_all(sim: Simulation, dt: float) -> None:
    run = sim.run[0]
    run.time += dt
    run.work += 1 + run.awake
    if len(sim.movers):
        bridge.shift_movers(sim.links[0], sim.movers, dt)
    for k in range(run.awake):
        index = sim.awake[k]
        m, near = sim.balls[index], sim.nearby[index]
        move(m, dt)
        if len(sim.spans) > 1:
            follow_surface(sim, m)
        if not within(m.x, m.y, near.zone_x, near.zone_y, near.zone_slack):
            _update_zone(sim, index)
        if index == run.opened_for:
            # A ramp stays open until no part of its marble is over it.
            ramp = sim.sites[run.open_ramp]
            if not within(m.x, m.y, ramp.x, ramp.y, ramp.radius + sim.constants[0].radius):
                close_ramp(sim)
    if run.raised:
        move_plungers(sim, dt)


@kernel
def _update_zone(sim: Simulation, index: int) -> None:
    zone = find_zone(sim, index)
    if zone != sim.balls[index].zone:
        journal.note_zone_change(sim, index, zone)
        sim.balls[index].zone = zone


@hot_kernel
def _pymunk_has_work(sim: Simulation) -> bool:
    """Otherwise it would only move marbles on, which is done."""
    link = sim.links[0]
    return bool(sim.run[0].upright_contacts + len(sim.movers) + link.marbles_inside + link.is_open)

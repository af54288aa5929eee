"""Move the plungers. A finger's stroke is half a cosine, which begins and ends at rest."""

import math
from typing import Any

import numpy as np

from murmel_sim.physics.jit.kernel import hot_kernel, kernel
from murmel_sim.physics.model.state import NONE, QUIET_DISTANCE, STALLED, PlungerState, Simulation
from murmel_sim.physics.model.whereabouts import within
from murmel_sim.physics.record import journal
from murmel_sim.physics.solver.rest import stir


@kernel
def raise_plunger(sim: Simulation, pocket: int, marble: int, seconds: float) -> None:
    run, plunger = sim.run[0], sim.plungers[pocket]
    if not is_raised(sim, pocket):
        sim.raised[run.raised] = pocket
        run.raised += 1
    plunger.marble, plunger.seconds = marble, seconds
    _begin_stroke(sim, pocket, sim.sites[pocket].stroke)


@hot_kernel
def is_raised(sim: Simulation, pocket: int) -> bool:
    found = False
    for k in range(sim.run[0].raised):
        found |= sim.raised[k] == pocket
    return found


@kernel
def lower_plunger(sim: Simulation, pocket: int) -> None:
    _begin_stroke(sim, pocket, 0.0)
    sim.plungers[pocket].marble = NONE
    for index in range(sim.run[0].marbles):
        if sim.balls[index].zone == pocket:
            sim.stories[index].entered_at = sim.run[0].time


@kernel
def move_plungers(sim: Simulation, dt: float) -> None:
    """Bring each to the present time. One goes down once no part of its marble is over it."""
    run, kept = sim.run[0], 0
    for k in range(run.raised):
        pocket = sim.raised[k]
        plunger, site = sim.plungers[pocket], sim.sites[pocket]
        plunger.height, reach = _height_at(plunger, run.time), site.radius + sim.constants[0].radius
        if plunger.marble != NONE:
            m = sim.balls[plunger.marble]
            if not within(m.x, m.y, site.x, site.y, reach):
                lower_plunger(sim, pocket)
        plunger.speed = (_height_at(plunger, run.time + dt) - plunger.height) / dt
        if _is_moving(sim, plunger):
            _keep_awake_around(sim, pocket)
        if _is_moving(sim, plunger) or plunger.marble != NONE:
            sim.raised[kept] = pocket
            kept += 1
    run.raised = kept


@kernel
def any_plunger_moves(sim: Simulation) -> bool:
    moving = False
    for k in range(sim.run[0].raised):
        moving |= _is_moving(sim, sim.plungers[sim.raised[k]])
    return moving


@hot_kernel
def any_stroke_is_sharp(sim: Simulation) -> bool:
    """Whether a plunger changes speed so quickly that a marble on it may be thrown."""
    is_sharp = False
    for k in range(sim.run[0].raised):
        plunger = sim.plungers[sim.raised[k]]
        most = abs(plunger.target - plunger.origin) / 2 * (math.pi / plunger.seconds) ** 2
        is_sharp |= most > -sim.constants[0].gz / 4 and _is_moving(sim, plunger)
    return is_sharp


@kernel
def any_lifted_marble_stalled(sim: Simulation) -> bool:
    stalled = False
    for k in range(sim.run[0].raised):
        marble = sim.plungers[sim.raised[k]].marble
        stalled |= marble != NONE and sim.balls[marble].state == STALLED
    return stalled


def heights_from(lines: Any, times: Any) -> dict[int, Any]:
    """For each pocket whose plunger has strokes in the journal, its height at these times."""
    heights: dict[int, Any] = {}
    for line in lines[lines["kind"] == journal.STROKE]:
        later = times >= line["time"]
        height = heights.setdefault(int(line["place"]), np.zeros(len(times)))
        share = _share_of_stroke(times[later] - line["time"], line["seconds"])
        height[later] = line["origin"] + (line["target"] - line["origin"]) * share
    return heights


@hot_kernel
def _begin_stroke(sim: Simulation, pocket: int, target: float) -> None:
    plunger = sim.plungers[pocket]
    plunger.origin, plunger.target, plunger.began = plunger.height, target, sim.run[0].time
    line = journal.note(sim, journal.STROKE, plunger.marble, pocket)
    line.origin, line.target, line.seconds = plunger.origin, target, plunger.seconds


@hot_kernel
def _keep_awake_around(sim: Simulation, pocket: int) -> None:
    """A slow stroke would be taken for rest."""
    site = sim.sites[pocket]
    for index in range(sim.run[0].marbles):
        m, reach = sim.balls[index], site.radius + sim.constants[0].radius + QUIET_DISTANCE
        if within(m.x, m.y, site.x, site.y, reach):
            if not m.awake:
                stir(sim, index)
            sim.stillness[index].since = sim.run[0].time


@hot_kernel
def _is_moving(sim: Simulation, plunger: PlungerState) -> bool:
    return sim.run[0].time < plunger.began + plunger.seconds


@hot_kernel
def _height_at(plunger: PlungerState, time: float) -> float:
    share: float = _share_of_stroke(time - plunger.began, plunger.seconds)
    return plunger.origin + (plunger.target - plunger.origin) * share


@hot_kernel
def _share_of_stroke(elapsed: Any, seconds: float) -> Any:
    return (1.0 - np.cos(math.pi * np.minimum(elapsed / seconds, 1.0))) / 2

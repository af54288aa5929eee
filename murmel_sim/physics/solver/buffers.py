"""The arrays that the compiled loop fills. It allocates nothing itself."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import rec

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.physics.chipmunk.records import Request
from murmel_sim.physics.chipmunk.rig import Rig
from murmel_sim.physics.jit.kernel import dtype_of, plain_records
from murmel_sim.physics.model.board_arrays import BoardArrays
from murmel_sim.physics.model.state import (
    NONE,
    Ball,
    Contact,
    ImpactLine,
    JournalLine,
    Nearby,
    PlungerState,
    Run,
    Simulation,
    Spring,
    Stillness,
    Story,
)
from murmel_sim.physics.record.frames import FRAME_FIELDS, Samples
from murmel_sim.physics.solver.player_actions import MAX_TAPS
from murmel_sim.physics.solver.plungers import heights_from

MAX_POUR = 500
MOST_ON_BOARD = MAX_POUR + MAX_MARBLES
TOO_MANY_CONTACTS = "the marbles touch more shapes at once than the simulation can list"

_MOST_IMPACTS = 400_000  # in one call of the loop; 32 MB, which are used in the same way
_CONTACTS_PER_MARBLE, _SPARE_CONTACTS = 12, 64
_FAR_PIXEL = -(10**6)


@dataclass(frozen=True, eq=False)
class Recording:
    marbles: Any
    journal: Any
    impacts: Any
    duration: float
    times: Any
    frames: Any
    levers: dict[str, Any]  # degrees in each frame
    angles: dict[str, float]  # at the end
    plungers: dict[str, Any]  # mm raised in each frame


def new_balls(count: int, **values: object) -> Any:
    fresh = {"inverse_mass": 1.0, "place": NONE, "zone": NONE}
    return plain_records(Ball, count, **fresh | values).view(rec.recarray)


def new_simulation(arrays: BoardArrays, rig: Rig, room: int, lists_hits: bool) -> Simulation:
    """For as many marbles as the rig holds. ``room`` multiplies the lengths of its lists."""
    marbles = rig.capacity
    contacts = room * (_CONTACTS_PER_MARBLE * marbles + _SPARE_CONTACTS)
    # In one launch each marble can leave each ramp, hit its neighbours, be tapped, and end.
    pockets = arrays.pockets
    lines = marbles * (pockets + min(marbles, 64) + MAX_TAPS + 3)
    return Simulation(
        constants=arrays.constants,
        sites=arrays.sites,
        spans=arrays.spans,
        obstacles=arrays.plane.obstacles,
        cell_starts=arrays.cell_starts,
        cell_obstacles=arrays.cell_obstacles,
        cell_distances=arrays.cell_distances,
        run=plain_records(Run, 1),
        plungers=plain_records(PlungerState, pockets),
        raised=np.zeros(pockets, np.int64),
        balls=new_balls(marbles),
        nearby=plain_records(Nearby, marbles),
        stillness=plain_records(Stillness, marbles),
        stories=plain_records(Story, marbles),
        met=np.zeros((marbles, marbles), np.bool_),
        awake=np.zeros(marbles, np.int64),
        coasting=np.zeros(marbles, np.int64),
        contacts=plain_records(Contact, 2 * contacts),
        springs=plain_records(Spring, contacts),
        journal=plain_records(JournalLine, room**2 * max(lines, 256)),
        impacts=np.empty(room * _MOST_IMPACTS * lists_hits, dtype_of(ImpactLine)),
        links=rig.links,
        twins=rig.twins,
        movers=rig.movers,
        requests=plain_records(Request, 2 * contacts),
    )


def take_impacts(sim: Simulation) -> Any:
    """Return the hits that are listed, and so make room for more."""
    run = sim.run[0]
    count, run.impacts = run.impacts, 0
    return np.array(sim.impacts[:count])


def new_samples(arrays: BoardArrays, marbles: int, frames: int, endings: int = 0) -> Samples:
    raster = arrays.raster_shape if endings else (0, 0)
    spots = arrays.ramps + len(arrays.checkpoints)
    return Samples(
        times=np.empty(frames),
        frames=np.empty((frames, marbles, len(FRAME_FIELDS))),
        angles=np.empty((frames, len(arrays.lever_names))),
        traffic=np.zeros(raster, np.int32),
        last_visitor=np.full(raster, NONE, np.int32),
        last_pixel=np.full((endings, 2), _FAR_PIXEL, np.int64),
        disc=arrays.disc,
        checkpoints=arrays.checkpoints,
        visits=np.zeros((endings, spots), np.bool_),
    )


def plunger_heights(arrays: BoardArrays, lines: Any, times: Any) -> dict[str, Any]:
    return {arrays.place_names[k]: heights for k, heights in heights_from(lines, times).items()}

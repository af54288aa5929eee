"""Python's side of the compiled loop: it lends out rigs, and owns the arrays to be filled."""

import math
import os
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy import rec

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.board_arrays import BoardArrays
from murmel_sim.physics.compiled import compiled_loop
from murmel_sim.physics.kernel import dtype_of, plain_records, records
from murmel_sim.physics.plane import Plane
from murmel_sim.physics.player_actions import MAX_TAPS
from murmel_sim.physics.plungers import heights_from
from murmel_sim.physics.pymunk_records import Request
from murmel_sim.physics.randomness import key_of
from murmel_sim.physics.rig import Rig
from murmel_sim.physics.sampling import FRAME_FIELDS, Samples
from murmel_sim.physics.state import (
    NONE,
    Ball,
    Contact,
    Ending,
    ImpactLine,
    JournalLine,
    Nearby,
    Plunger,
    Run,
    Simulation,
    Spring,
    Stillness,
    Story,
)

MAX_POUR = 500
MOST_ON_BOARD = MAX_POUR + MAX_MARBLES
TOO_MANY_CONTACTS = "the marbles touch more shapes at once than the simulation can list"

_MOST_MARBLE_FRAMES = 2_500_000  # 180 MB, of which only the filled part is ever used
_MOST_IMPACTS = 400_000  # in one call of the loop; 32 MB, which are used in the same way
_CONTACTS_PER_MARBLE, _SPARE_CONTACTS = 12, 64
_FAR_PIXEL = -(10**6)
_ROOMS = (1, 4, 16)  # If the buffers overflow, the flights are flown again with larger ones.

# Building a Space costs as much as a hundred flights, so idle ones are kept for the next call.
_idle: deque[Rig] = deque(maxlen=(os.cpu_count() or 1) + 2)
_idle_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Experiment:
    """Numbered flights from the same position. The first ``pour`` marbles are launched.

    With the start NONE there is no launch, and the marbles only come to rest. With ``hurry``,
    the last rocking is left out: places are right, but not positions or times. A journey, or a
    flight ``in_game``, must know where the rocking ends, but skims it in very long steps.
    """

    arrays: BoardArrays
    marbles: Any
    starts: tuple[int, ...]
    seed: int = 0
    journey: bool = False
    duration: float = math.inf
    hurry: bool = False
    in_game: bool = False
    is_plain: bool = False  # so that it takes the steps of a World
    pour: int = 1
    every: float = 0.0
    angles: Mapping[str, float] = field(default_factory=dict)  # of levers that have been turned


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


def fly_batch(experiment: Experiment, flights: range) -> tuple[Any, Any, Any]:
    """Each launched marble's ending, their traffic, and their `Samples.visits` as packed bits."""
    _, endings, samples = _fly(experiment, flights, frames=0, has_traffic=True)
    return endings, samples.traffic, np.packbits(samples.visits, axis=1)


def record_flight(experiment: Experiment, flight: int, frames: bool = True) -> Recording:
    """One flight in full."""
    capacity = _MOST_MARBLE_FRAMES // max(len(experiment.marbles), 8) if frames else 0
    sim, _, samples = _fly(experiment, range(flight, flight + 1), capacity, has_traffic=False)
    run, names = sim.run[0], experiment.arrays.lever_names
    filled = slice(run.frames)
    lines, times = sim.journal[: run.lines], samples.times[filled].copy()
    return Recording(
        marbles=sim.balls,
        journal=lines,
        impacts=sim.impacts,
        duration=float(run.time),
        times=times,
        frames=samples.frames[filled].copy(),
        levers={name: np.degrees(samples.angles[filled, k]) for k, name in enumerate(names)},
        angles={name: math.degrees(sim.movers[k].angle) for k, name in enumerate(names)},
        plungers=plunger_heights(experiment.arrays, lines, times) if frames else {},
    )


def plunger_heights(arrays: BoardArrays, lines: Any, times: Any) -> dict[str, Any]:
    return {arrays.place_names[k]: heights for k, heights in heights_from(lines, times).items()}


def settle(arrays: BoardArrays, marbles: Any) -> tuple[Any, dict[str, float]]:
    """The marbles and the levers' angles, after the marbles were let go and came to rest."""
    letting_go = Experiment(arrays, marbles, starts=(NONE,), is_plain=True)
    at_rest = record_flight(letting_go, 0, frames=False)
    settled = new_balls(len(marbles))
    for name in ("x", "y", "z", "state", "place"):
        settled[name] = at_rest.marbles[name]
    return settled, at_rest.angles


def prepare(experiment: Experiment) -> None:
    """Compile or load the loop now, rather than in a worker thread under a progress bar."""
    fly_batch(experiment, range(0))


def new_balls(count: int, **values: object) -> Any:
    fresh = {"inverse_mass": 1.0, "place": NONE, "zone": NONE}
    return plain_records(Ball, count, **fresh | values).view(rec.recarray)


def new_simulation(
    arrays: BoardArrays, rig: Rig, marbles: int, room: int, **run: object
) -> Simulation:
    """``run`` has values for the fields of `Run`."""
    contacts = room * (_CONTACTS_PER_MARBLE * marbles + _SPARE_CONTACTS)
    # In one launch each marble can leave each ramp, hit its neighbours, be tapped, and end.
    ramps = arrays.ramps
    lines = marbles * (ramps + min(marbles, 64) + MAX_TAPS + 3)
    return Simulation(
        constants=arrays.constants,
        sites=arrays.sites,
        spans=arrays.spans,
        obstacles=arrays.obstacles,
        cell_starts=arrays.cell_starts,
        cell_obstacles=arrays.cell_obstacles,
        cell_distances=arrays.cell_distances,
        run=plain_records(Run, 1, **run),
        plungers=plain_records(Plunger, ramps),
        raised=np.zeros(ramps, np.int64),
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
        impacts=np.empty(room * _MOST_IMPACTS * bool(run["recording"]), dtype_of(ImpactLine)),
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


def _fly(
    experiment: Experiment, flights: range, frames: int, has_traffic: bool
) -> tuple[Simulation, Any, Samples]:
    arrays, marbles = experiment.arrays, len(experiment.marbles)
    rig, count = _borrow_rig(arrays.plane, marbles), len(flights) * experiment.pour
    for room in _ROOMS:
        sim = new_simulation(arrays, rig, marbles, room, **_orders(experiment, flights, frames))
        endings = records(Ending, count)
        samples = new_samples(arrays, marbles, frames, count if has_traffic else 0)
        run, impacts = sim.run[0], []
        inputs = (experiment.marbles, np.array(experiment.starts, np.int64), endings, samples)
        loop = compiled_loop(sim, *inputs)
        # Each flight gets new levers. Without any, compiled code flies the whole batch.
        for end in [flight + 1 for flight in flights] if arrays.lever_names else [flights.stop]:
            if arrays.lever_names:
                rig.set_levers(experiment.angles)
                sim = sim._replace(movers=rig.movers)
            run.end_flight = end
            while not loop(sim, *inputs):
                impacts.append(take_impacts(sim))
        if not run.overflowed:
            with _idle_lock:
                _idle.append(rig)
            if frames:
                sim = sim._replace(impacts=np.concatenate([*impacts, take_impacts(sim)]))
            return sim, endings, samples
    raise InputError(TOO_MANY_CONTACTS)


def _orders(experiment: Experiment, flights: range, frames: int) -> dict[str, object]:
    """The fields of `Run` that say what to do."""
    return {
        "key": key_of(experiment.seed),
        "journey": experiment.journey,
        "duration": experiment.duration,
        "recording": frames > 0,
        "pour": experiment.pour,
        "every": round(experiment.every / experiment.arrays.step),
        "hurry": experiment.hurry and experiment.pour == 1,
        "skims": (experiment.journey or experiment.in_game) and experiment.pour == 1,
        "is_plain": experiment.is_plain,
        "flight": flights.start,
        "first_flight": flights.start,
    }


def _borrow_rig(plane: Plane, marbles: int) -> Rig:
    capacity, spaces = (MAX_MARBLES, 1) if marbles <= MAX_MARBLES else (MOST_ON_BOARD, 2)
    with _idle_lock:
        for rig in _idle:
            if rig.capacity == capacity and (rig.plane is plane or rig.plane == plane):
                _idle.remove(rig)
                return rig
    return Rig(plane, capacity, spaces)

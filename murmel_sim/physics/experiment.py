"""Numbered flights from one position, flown by the compiled loop on a borrowed rig."""

import math
import os
import threading
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.chipmunk.rig import Rig
from murmel_sim.physics.jit.cache import compiled
from murmel_sim.physics.jit.kernel import records
from murmel_sim.physics.model.board_arrays import BoardArrays
from murmel_sim.physics.model.plane import Plane
from murmel_sim.physics.model.state import (
    NONE,
    Ending,
    Simulation,
)
from murmel_sim.physics.record.frames import Samples
from murmel_sim.physics.solver.buffers import (
    MOST_ON_BOARD,
    TOO_MANY_CONTACTS,
    Recording,
    new_balls,
    new_samples,
    new_simulation,
    plunger_heights,
    take_impacts,
)
from murmel_sim.physics.solver.loop import run_loop
from murmel_sim.physics.solver.randomness import key_of

_MOST_MARBLE_FRAMES = 2_500_000  # 180 MB, of which only the filled part is ever used
_ROOMS = (1, 4, 16)  # If the buffers overflow, the flights are flown again with larger ones.

# Building a Space costs as much as many flights, so idle ones are kept for the next call.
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
        loop = compiled(run_loop, sim, *inputs)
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
            if rig.capacity == capacity and rig.serves(plane):
                _idle.remove(rig)
                return rig
    return Rig(plane, capacity, spaces)

"""Numbered flights from one position, flown by the compiled loop on a borrowed rig."""

import math
import os
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

from murmel_sim.board.settings import MAX_MARBLES
from murmel_sim.common.files.problems import InputError
from murmel_sim.physics.chipmunk.rig import Rig
from murmel_sim.physics.jit.cache import compiled
from murmel_sim.physics.jit.kernel import plain_records
from murmel_sim.physics.model.board_arrays import BoardArrays
from murmel_sim.physics.model.state import (
    NONE,
    Ending,
    Simulation,
)
from murmel_sim.physics.record.frames import Samples
from murmel_sim.physics.record.own_shapes import OwnShape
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
from murmel_sim.physics.solver.loop import WORK_PER_CALL, run_loop
from murmel_sim.physics.solver.randomness import key_of

_MOST_MARBLE_FRAMES = 2_500_000  # 180 MB, of which only the filled part is ever used
_ROOMS = (1, 4, 16)  # If the buffers overflow, the flights are flown again with larger ones.

# Making a rig and a simulation costs as much as many flights, so idle ones are kept.
_idle: deque[tuple[Rig, Simulation | None]] = deque(maxlen=(os.cpu_count() or 1) + 2)
_idle_lock = threading.Lock()


class Staging(Protocol):
    """Spaces that a user has changed, with the ``shapes`` that this added."""

    calls_python: bool
    shapes: tuple[OwnShape, ...]

    def flown(
        self, experiment: "Experiment", flights: range, endings: Any, samples: Samples
    ) -> AbstractContextManager[Any]: ...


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
    stages: Staging | None = None


def fly_batch(experiment: Experiment, flights: range) -> tuple[Any, Any, Any]:
    """Each launched marble's ending, their traffic, and their `Samples.visits` as packed bits."""
    with _flown(experiment, flights, frames=0, has_traffic=True) as (_, endings, samples):
        return endings, samples.traffic, np.packbits(samples.visits, axis=1)


def record_flight(experiment: Experiment, flight: int, frames: bool = True) -> Recording:
    """One flight in full."""
    marbles, names = len(experiment.marbles), experiment.arrays.lever_names
    capacity = _MOST_MARBLE_FRAMES // max(marbles, 8) if frames else 0
    with _flown(experiment, range(flight, flight + 1), capacity, False) as (sim, _, samples):
        lines, filled = sim.journal[: sim.run["lines"][0]].copy(), slice(sim.run["frames"][0])
        times = samples.times[filled].copy()
        return Recording(
            marbles=sim.balls[:marbles].copy(),
            journal=lines,
            impacts=sim.impacts,
            duration=float(sim.run["time"][0]),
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


@contextmanager
def _flown(
    experiment: Experiment, flights: range, frames: int, has_traffic: bool
) -> Iterator[tuple[Any, Any, Samples]]:
    """The simulation after these flights. It is lent only for the block."""
    arrays, marbles = experiment.arrays, len(experiment.marbles)
    count = len(flights) * experiment.pour

    def new_results() -> tuple[Any, Samples]:
        samples = new_samples(arrays, marbles, frames, count if has_traffic else 0)
        return plain_records(Ending, count), samples

    if experiment.stages and flights:
        endings, samples = new_results()
        with experiment.stages.flown(experiment, flights, endings, samples) as staged:
            yield staged, endings, samples
        return
    rig, sim = _borrow(arrays, marbles)
    for room in _ROOMS:
        if not sim or room > 1 or frames:
            sim = new_simulation(arrays, rig, room, lists_hits=frames > 0)
        endings, samples = new_results()
        run, impacts = order_run(sim, experiment, flights, frames > 0), []
        inputs = (experiment.marbles, np.array(experiment.starts, np.int64), endings, samples)
        loop = compiled(run_loop, sim, *inputs)
        # Each flight gets new levers. Without any, compiled code flies the whole batch.
        for end in [flight + 1 for flight in flights] if arrays.lever_names else [flights.stop]:
            if arrays.lever_names:
                rig.set_levers(experiment.angles)
                sim = sim._replace(movers=rig.movers)
            run["end_flight"] = end
            while not loop(sim, *inputs):
                impacts.append(take_impacts(sim))
        if not run["overflowed"][0]:
            hits = np.concatenate([*impacts, take_impacts(sim)]) if frames else sim.impacts
            yield sim._replace(impacts=hits) if frames else sim, endings, samples
            with _idle_lock:
                _idle.append((rig, None if frames else sim))
            return
    raise InputError(TOO_MANY_CONTACTS)


def order_run(sim: Any, experiment: Experiment, flights: range, is_recorded: bool) -> Any:
    """Tell the simulation's `Run` what to do, and return that."""
    run, is_single = sim.run, experiment.pour == 1
    run.view(np.uint8)[:] = sim.plungers.view(np.uint8)[:] = 0
    run["key"], run["flight"], run["first_flight"] = key_of(experiment.seed), *2 * [flights.start]
    run["journey"], run["duration"] = experiment.journey, experiment.duration
    run["pour"], run["every"] = experiment.pour, round(experiment.every / experiment.arrays.step)
    run["recording"], run["is_plain"] = is_recorded, experiment.is_plain
    run["pause_after"] = WORK_PER_CALL
    run["hurry"] = experiment.hurry and is_single and not experiment.stages
    run["skims"] = (experiment.journey or experiment.in_game) and is_single
    return run


def _borrow(arrays: BoardArrays, marbles: int) -> tuple[Rig, Simulation | None]:
    """A rig for so many marbles, and its last simulation if that was of this board."""
    capacity, spaces = (MAX_MARBLES, 1) if marbles <= MAX_MARBLES else (MOST_ON_BOARD, 2)
    with _idle_lock:
        for k, (rig, sim) in reversed(list(enumerate(_idle))):
            if rig.capacity == capacity and rig.serves(arrays.plane):
                del _idle[k]
                return rig, sim if sim and sim.constants is arrays.constants else None
    return Rig(arrays.plane, capacity, spaces), None

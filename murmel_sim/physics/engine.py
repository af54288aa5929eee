"""Python's side of the compiled loop: it lends out Spaces, and owns the arrays to be filled."""

import math
import os
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from murmel_sim.physics.bridge import Bridge
from murmel_sim.physics.compiled import compiled_loop
from murmel_sim.physics.course import Course
from murmel_sim.physics.kernel import records
from murmel_sim.physics.player_actions import MAX_TAPS
from murmel_sim.physics.randomness import key_of
from murmel_sim.physics.sampling import Samples
from murmel_sim.physics.space import Plane
from murmel_sim.physics.state import (
    FRAME_FIELDS,
    NONE,
    Contact,
    Entry,
    Lean,
    Marble,
    Outcome,
    Run,
    World,
)

_FIRST_FRAME_CAPACITY = 8192
_CONTACTS_PER_MARBLE = 12

# Building a Space costs as much as a hundred flights, so idle ones are kept for the next call.
_idle: deque[tuple[Plane, Bridge]] = deque(maxlen=(os.cpu_count() or 1) + 2)
_idle_lock = threading.Lock()


@dataclass(frozen=True, eq=False)
class Experiment:
    """Numbered flights from the same resting marbles. Marble 0 is the one that is launched.

    With the start NONE there is no launch, and the marbles only come to rest. With ``hurry``,
    the last rocking is left out: places are right, but not positions or times.
    """

    course: Course
    marbles: Any
    starts: tuple[int, ...]
    seed: int = 0
    journey: bool = False
    duration: float = math.inf
    hurry: bool = False


@dataclass(frozen=True, eq=False)
class Recording:
    marbles: Any
    journal: Any
    duration: float
    times: Any
    frames: Any


def fly_batch(experiment: Experiment, flights: range) -> tuple[Any, Any, Any]:
    """Each flight's outcome, their traffic, and each one's `Samples.visits` as packed bits."""
    outcomes = records(Outcome, len(flights))
    samples = _samples(experiment, batch=flights)
    with _world(experiment) as world:
        _run(world, experiment, flights.start, outcomes, samples)
    return outcomes, samples.traffic, np.packbits(samples.visits, axis=1)


def record_flight(experiment: Experiment, flight: int, frames: bool = True) -> Recording:
    """One flight in full. If it outgrows its buffers, it is flown again with larger ones."""
    room = 1
    while True:
        samples = _samples(experiment, frames=room * _FIRST_FRAME_CAPACITY if frames else 0)
        with _world(experiment, room) as world:
            run = world.run[0]
            run.recording = frames
            _run(world, experiment, flight, records(Outcome, 1), samples)
        if not run.overflowed:
            return Recording(
                world.marbles,
                world.journal[: run.entries],
                float(run.time),
                samples.times[: run.frames].copy(),
                samples.frames[: run.frames].copy(),
            )
        room *= 4


def settle(course: Course, marbles: Any) -> Any:
    """The marbles after they have been let go and come to rest, ready to be flown among."""
    at_rest = record_flight(Experiment(course, marbles, starts=(NONE,)), 0, frames=False).marbles
    settled = records(Marble, len(marbles))
    for field in ("x", "y", "z", "state", "place"):
        settled[field] = at_rest[field]
    return settled


def prepare(experiment: Experiment) -> None:
    """Compile or load the loop now, rather than in a worker thread under a progress bar."""
    fly_batch(experiment, range(0))


def _run(world: World, experiment: Experiment, first: int, outcomes: Any, samples: Samples) -> None:
    fixed = (world, experiment.marbles, np.array(experiment.starts, np.int64))
    loop = compiled_loop(*fixed, first, outcomes, samples)
    done = 0
    while done < len(outcomes):
        done += loop(*fixed, first + done, outcomes[done:], samples)


def _samples(experiment: Experiment, frames: int = 0, batch: range = range(0)) -> Samples:
    course = experiment.course
    raster = course.raster_shape if batch else (0, 0)
    spots = int(course.constants[0].ramps) + len(course.checkpoints)
    return Samples(
        times=np.empty(frames),
        frames=np.empty((frames, len(experiment.marbles), len(FRAME_FIELDS))),
        traffic=np.zeros(raster, np.int32),
        last_flight=np.full(raster, NONE, np.int64),
        checkpoints=course.checkpoints,
        visits=np.zeros((len(batch), spots), np.bool_),
        first_flight=batch.start,
    )


@contextmanager
def _world(experiment: Experiment, room: int = 1) -> Iterator[World]:
    course, count = experiment.course, len(experiment.marbles)
    run = records(Run, 1)
    run.key, run.journey = key_of(experiment.seed), experiment.journey
    run.duration, run.hurry = experiment.duration, experiment.hurry
    # In one launch each marble can leave each ramp, hit each other one, be pushed, and end.
    entries = count * (int(course.constants[0].ramps) + count + 3) + MAX_TAPS + 1
    bridge = _idle_bridge(course.plane) or Bridge(course.plane)
    yield World(
        constants=course.constants,
        places=course.places,
        obstacles=course.obstacles,
        cell_starts=course.cell_starts,
        cell_obstacles=course.cell_obstacles,
        run=run,
        marbles=records(Marble, count),
        awake=np.zeros(count, np.int64),
        contacts=records(Contact, _CONTACTS_PER_MARBLE * count),
        leans=records(Lean, _CONTACTS_PER_MARBLE * count),
        former_leans=records(Lean, _CONTACTS_PER_MARBLE * count),
        journal=records(Entry, room * max(entries, 256)),
        link=bridge.link,
    )
    with _idle_lock:
        _idle.append((course.plane, bridge))


def _idle_bridge(plane: Plane) -> Bridge | None:
    with _idle_lock:
        for index, (its_plane, bridge) in enumerate(_idle):
            if its_plane is plane or its_plane == plane:
                del _idle[index]
                return bridge
    return None

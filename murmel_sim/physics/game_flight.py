"""One flight from a position that is plain data, as a game has it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import Layout
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.model.board_arrays import BoardArrays, arrays_of
from murmel_sim.physics.model.state import STATE_NAMES
from murmel_sim.physics.placing import plan_flights
from murmel_sim.physics.record.events import Event, events_from
from murmel_sim.physics.solver.buffers import new_balls

_COLUMNS = ("state", "place", "x", "y", "z")


@dataclass(frozen=True)
class Rest:
    """Where marble number ``marble`` lies. ``state`` is as in `MarbleState`."""

    marble: int
    state: str
    place: str | None
    x: float
    y: float
    z: float


rest_of = lru_cache(maxsize=1024)(Rest)  # Most marbles lie where they did before the last flight.


@dataclass(frozen=True, eq=False)
class Motion:
    """``positions`` is indexed [frame, marble, xyz], in the order of ``marbles``.

    ``levers`` has each lever's angle in each frame, and ``angles`` its last one.
    """

    marbles: tuple[Rest, ...]
    events: tuple[Event, ...]
    duration: float
    times: NDArray[np.float64]
    positions: NDArray[np.float64]
    angles: Mapping[str, float]
    levers: Mapping[str, NDArray[np.float64]]
    plungers: Mapping[str, NDArray[np.float64]]  # as in `Flight`


def fly_from(
    board: Layout,
    marbles: Sequence[Rest],
    start: str | None,
    throw: int,
    frames: bool,
    angles: Mapping[str, float] | None = None,
) -> Motion:
    """Launch the first marble at ``start``; without one, let all of them find their rest.

    ``throw`` is a number below 2**53 from which all that is random in the flight follows.
    """
    arrays = arrays_of(board)

    rows = [(STATE_NAMES.index(m.state), arrays.numbers[m.place], m.x, m.y, m.z) for m in marbles]
    columns = dict(zip(_COLUMNS, zip(*rows, strict=True), strict=True))
    initial = new_balls(len(rows), **columns)
    starts = (arrays.numbers[start],)
    experiment = Experiment(arrays, initial, starts, in_game=True, angles=angles or {})
    recording = record_flight(experiment, throw, frames)

    numbers = [marble.marble for marble in marbles]
    return Motion(
        marbles=_rests(recording.marbles, numbers, arrays),
        events=events_from(recording.journal, board, numbers),
        duration=recording.duration,
        times=recording.times,
        positions=recording.frames[..., :3],
        angles=recording.angles,
        levers=recording.levers,
        plungers=recording.plungers,
    )


def position_for(board: Layout, start: str, resting: Sequence[str]) -> tuple[Rest, ...]:
    """A marble that is ready at ``start``, and others that have settled at those places."""
    experiment = plan_flights(board, start, resting, seed=0)
    return _rests(experiment.marbles, range(1 + len(resting)), experiment.arrays)


def _rests(marbles: Any, numbers: Sequence[int], arrays: BoardArrays) -> tuple[Rest, ...]:
    table = np.asarray(marbles)  # A record array is slow to give its columns.
    columns = [table[name].tolist() for name in _COLUMNS]
    return tuple(
        rest_of(number, STATE_NAMES[state], arrays.name_of(place), x, y, z)
        for number, state, place, x, y, z in zip(numbers, *columns, strict=True)
    )

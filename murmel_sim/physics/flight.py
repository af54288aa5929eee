"""One flight, in full."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.drawing.showing import Plottable, ShownInPlayer
from murmel_sim.common.files.arguments import seed_or_new, whole_number
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.physics.course import Course
from murmel_sim.physics.engine import record_flight
from murmel_sim.physics.events import Event, events_from
from murmel_sim.physics.placing import Resting, plan_flights
from murmel_sim.physics.state import STATE_NAMES

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from murmel_sim.common.drawing.scene import Scene

MAX_FLIGHTS = 100_000_000


@dataclass(frozen=True)
class MarbleState:
    """``state`` is seated, waiting, scored, stalled, escaped or moving. z is a height."""

    place: str | None
    state: str
    x: float
    y: float
    vx: float
    vy: float
    z: float = math.nan


@dataclass(frozen=True, eq=False, repr=False)
class Flight(ShownInPlayer, Plottable):
    """A flight's events, and its marbles ``before`` it and at its end.

    ``positions``, ``velocities`` and ``spins`` are indexed [frame, marble, xyz], with a frame at
    each of ``times``, at most 2 ms apart. z is the centre's height above the board's surface;
    spins are in radians per second.
    """

    board: Board
    seed: int
    number: int
    events: tuple[Event, ...]
    before: tuple[MarbleState, ...]
    marbles: tuple[MarbleState, ...]
    times: NDArray[np.float64]
    positions: NDArray[np.float64]
    velocities: NDArray[np.float64]
    spins: NDArray[np.float64]
    levers: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each marble's path on the board."""
        from murmel_sim.render.figures import plot_flight

        return plot_flight(self, ax)

    def _scene(self) -> "Scene":
        from murmel_sim.render.flight_scene import flight_scene

        return flight_scene(self)

    def __repr__(self) -> str:
        end = self.marbles[0]
        where = f" at {end.place}" if end.place else ""
        return f"<Flight {self.number} of seed {self.seed}: {end.state}{where}>"


def fly(
    board: Board,
    *,
    start: str | None = None,
    resting: Iterable[Resting] | None = None,
    seed: int | None = None,
    flight: int = 0,
    journey: bool = False,
    duration: float | None = None,
) -> Flight:
    """Launch a marble, and follow it until the board is at rest.

    ``start`` is a start on Earth or a ramp; by default, flights take Earth's starts in turn.
    ``resting`` puts other marbles at places or (x, y) points; they settle before the launch.
    ``flight`` is the number of the flight, from 0, among those of `sample_stops` with that seed.
    ``journey`` reopens each ramp until the Milky Way. ``duration`` cuts it short, in seconds.

    >>> from murmel_sim import load_board
    >>> flight = fly(load_board("murmel7"), start="earth2", resting=["a2"], seed=7)
    >>> flight.events[0].place, flight.before[1].state
    ('earth2', 'seated')
    """
    seed = seed_or_new(seed)
    number = whole_number("flight", flight, 0, MAX_FLIGHTS)
    experiment = plan_flights(board, start, resting, seed, journey, _seconds(duration))
    recording = record_flight(experiment, number)
    course, frames = experiment.course, recording.frames
    before = experiment.marbles.copy()
    before[0].x, before[0].y = frames[0, 0, :2]
    return Flight(
        board=board,
        seed=seed,
        number=number,
        events=events_from(recording.journal, board, range(len(before))),
        before=marble_states(before, course),
        marbles=marble_states(recording.marbles, course),
        times=recording.times,
        positions=frames[..., 0:3],
        velocities=frames[..., 3:6],
        spins=frames[..., 6:9] / course.plane.marble_radius,
    )


def marble_states(marbles: Any, course: Course) -> tuple[MarbleState, ...]:
    return tuple(
        MarbleState(
            course.name_of(m.place), STATE_NAMES[m.state], *map(float, (m.x, m.y, m.vx, m.vy, m.z))
        )
        for m in marbles
    )


def _seconds(duration: float | None) -> float:
    if duration is None:
        return math.inf
    try:
        if (seconds := parse_number(duration)) > 0:
            return seconds
    except ValueError:
        pass
    raise InputError(f"duration must be a positive number of seconds, not {quote(duration)}")

"""One flight, in full."""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.board import Board
from murmel_sim.common.drawing.showing import Plottable, ShownInPlayer
from murmel_sim.common.files.columns import Columns, Tabular
from murmel_sim.common.files.fields import parse_number
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.physics.model.board_arrays import BoardArrays, arrays_of
from murmel_sim.physics.model.state import STATE_NAMES
from murmel_sim.physics.record.encounters import Encounter, Motions, encounters_in
from murmel_sim.physics.record.events import Event, events_from
from murmel_sim.physics.record.impacts import Impact, impacts_from
from murmel_sim.physics.record.own_shapes import OwnShape
from murmel_sim.physics.solver.buffers import Recording

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from murmel_sim.common.drawing.scene import Scene

MAX_FLIGHTS = 100_000_000


@dataclass(frozen=True)
class MarbleState:
    """``state`` is seated, waiting, scored, stalled, escaped, moving or unlaunched."""

    place: str | None
    state: str
    x: float
    y: float
    vx: float
    vy: float
    z: float = math.nan  # the centre's height


@dataclass(frozen=True, eq=False, repr=False)
class Flight(ShownInPlayer, Tabular, Plottable):
    """A flight's events, and its marbles ``before`` it and at its end.

    ``positions``, ``velocities`` and ``spins`` are indexed [frame, marble, xyz], with a frame at
    each of ``times``, 2 ms apart except in a long pour. z is the centre's height above the board's
    surface; spins are in radians per second. ``levers`` has each lever's degrees in each frame,
    and ``plungers`` the mm by which each plunger that moved is raised, by its ramp's name.
    ``shapes`` are those that a user has added to the Space.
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
    plungers: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    shapes: tuple[OwnShape, ...] = ()
    _impacts: Callable[[], tuple[Impact, ...]] = field(default=tuple, kw_only=True)

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    @cached_property
    def contacts(self) -> tuple[Impact, ...]:
        """Each hit, in order of time. Rolling and leaning are no hits."""
        return self._impacts()

    @cached_property
    def why(self) -> tuple[Encounter, ...]:
        """For each ramp that a marble met, how it came in, and what decided whether it stayed."""
        motions = Motions(self.times, self.positions, self.velocities)
        return encounters_in(self.board, motions, self.events, self.contacts)

    def table(self) -> Columns:
        """The columns of its CSV, with a row for each marble in each frame."""
        frames, marbles, _ = self.positions.shape
        motion = np.concatenate([self.positions, self.velocities[..., :2]], axis=2).round(4) + 0.0
        names = ("x_mm", "y_mm", "z_mm", "vx_mm_s", "vy_mm_s")
        return {
            "time_s": self.times.round(6).repeat(marbles),
            "marble": np.tile(np.arange(marbles), frames),
            **dict(zip(names, motion.reshape(-1, len(names)).T, strict=True)),
        }

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw each marble's path on the board."""
        from murmel_sim.render.plots.figures import plot_flight

        return plot_flight(self, ax)

    def _scene(self) -> "Scene":
        from murmel_sim.render.scenes.flight import flight_scene

        return flight_scene(self)

    def __repr__(self) -> str:
        end = self.marbles[0]
        where = f" at {end.place}" if end.place else ""
        return f"<Flight {self.number} of seed {self.seed}: {end.state}{where}>"


def flight_from(
    board: Board,
    seed: int,
    number: int,
    before: Any,
    recording: Recording,
    order: Sequence[int] | None = None,
) -> Flight:
    """``order`` lists the recorded marbles as the flight is to number them."""
    arrays, columns = arrays_of(board), slice(None) if order is None else list(order)
    frames, first, last = recording.frames[:, columns], before.copy(), recording.marbles.copy()
    numbers = np.zeros(len(before), int)
    numbers[columns] = range(frames.shape[1])
    first.x, first.y = recording.frames[0, :, :2].T
    last.vx, last.vy = recording.frames[-1, :, 3:5].T
    return Flight(
        board=board,
        seed=seed,
        number=number,
        events=events_from(recording.journal, board, numbers.tolist()),
        before=marble_states(first[columns], arrays),
        marbles=marble_states(last[columns], arrays),
        times=recording.times,
        positions=frames[..., 0:3],
        velocities=frames[..., 3:6],
        spins=frames[..., 6:9] / (board.marble.diameter / 2),
        levers=recording.levers,
        plungers=recording.plungers,
        _impacts=partial(impacts_from, recording.impacts, board, numbers.tolist()),
    )


def marble_states(marbles: Any, arrays: BoardArrays) -> tuple[MarbleState, ...]:
    return tuple(
        MarbleState(
            arrays.name_of(m.place), STATE_NAMES[m.state], *map(float, (m.x, m.y, m.vx, m.vy, m.z))
        )
        for m in marbles
    )


def positive_seconds(name: str, value: float) -> float:
    with suppress(ValueError):
        if (seconds := parse_number(value)) > 0:
            return seconds
    raise InputError(f"{name} must be a positive number of seconds, not {quote(value)}")

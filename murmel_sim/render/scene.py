"""What the player page and the films show, whether of one flight or of a whole game."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from murmel_sim.board.layout import XY, Layout
from murmel_sim.physics.flight import Flight
from murmel_sim.render import theme
from murmel_sim.render.effects import Effect, effects_of
from murmel_sim.render.wording import flight_title

TRAIL_SECONDS = 1.2


@dataclass(frozen=True, eq=False)
class Piece:
    """A marble that moves in straight lines between keyframes of x, y and radius.

    It is seen from ``appears`` until just before ``vanishes``, or to the end if that is None.
    """

    label: str
    color: str
    times: NDArray[np.float64]
    track: NDArray[np.float64]
    edge: str = theme.SKY
    translucent: bool = False
    appears: float = -1.0
    vanishes: float | None = None

    def at(self, time: float) -> tuple[float, float, float]:
        x, y, radius = (float(np.interp(time, self.times, column)) for column in self.track.T)
        return x, y, radius

    def is_shown(self, time: float) -> bool:
        return self.appears <= time and (self.vanishes is None or time < self.vanishes)


@dataclass(frozen=True)
class Entry:
    """A line in the list of events."""

    time: float
    label: str
    text: str


@dataclass(frozen=True)
class Die:
    """``use`` is rolled, kept, spent or dropped."""

    face: str
    symbol: str
    color: str
    use: str


@dataclass(frozen=True)
class Score:
    name: str
    symbol: str
    color: str
    points: int
    detail: str
    active: bool


@dataclass(frozen=True)
class Status:
    """How a game stands, from ``time`` on."""

    time: float
    title: str
    dice: tuple[Die, ...]
    scores: tuple[Score, ...]


@dataclass(frozen=True, eq=False)
class Scene:
    """``boards`` pairs each look of the board with the time from which it holds."""

    subtitle: str
    duration: float
    boards: list[tuple[float, Layout]]
    pieces: list[Piece]
    effects: list[Effect]
    entries: list[Entry]
    statuses: list[Status] = field(default_factory=list)

    @property
    def board(self) -> Layout:
        return self.boards[0][1]


def track_of(board: Layout, positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """x, y and radius from x, y and z: a marble looks smaller in a pocket, and larger in a hop."""
    radius, (x, y, z) = board.marble.diameter / 2, positions.T
    size = radius * np.clip(1 + (z - radius) / (3 * radius), 0.5, 1.5)
    return np.column_stack([x, y, size]).round(2)


def flight_scene(flight: Flight) -> Scene:
    pieces = []
    for number in range(len(flight.marbles)):
        track = track_of(flight.board, flight.positions[:, number])
        # Frames in the middle of a standstill are left out.
        moved = np.diff(track, axis=0).any(axis=1)
        kept = np.append(True, moved) | np.append(moved, True)
        pieces.append(
            Piece(str(number), theme.marble_color(number), flight.times[kept], track[kept])
        )

    def where(marble: int, time: float) -> XY:
        return pieces[marble].at(time)[:2]

    return Scene(
        subtitle=flight_title(flight),
        duration=flight.duration,
        boards=[(0.0, flight.board)],
        pieces=pieces,
        effects=[fx for event in flight.events for fx in effects_of(event, flight.board, where)],
        entries=[Entry(event.time, f"{event.time:.2f} s", str(event)) for event in flight.events],
    )

"""What happens in a flight. Marble 0 is the one that was launched."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from murmel_sim.board.layout import Layout, by_name
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.files.wording import counted
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.record import journal


@dataclass(frozen=True)
class Event:
    """Something happened to ``marble``, ``time`` seconds after the launch. Prints as a sentence."""

    time: float
    marble: int


@dataclass(frozen=True)
class Launched(Event):
    """It left Earth, or its ramp was opened. ``heading`` is in degrees from downhill.

    ``lean`` has the degrees by which play made a plunger's top fall to the right, and downhill.
    """

    place: str
    speed: float
    heading: float
    lean: XY = (0.0, 0.0)

    def __str__(self) -> str:
        if self.speed == 0:  # By a plunger, or by a hand that only lets go.
            leaning = f", whose plunger leans {lean_text(self.lean)}" if any(self.lean) else ""
            return f"Marble {self.marble} is released at {self.place}{leaning}"
        return f"Marble {self.marble} is launched from {self.place} at {self.speed:.0f} mm/s"


@dataclass(frozen=True)
class CarriedOver(Event):
    """It rolled into an empty ramp, and out again."""

    place: str

    def __str__(self) -> str:
        return f"Marble {self.marble} is carried over {self.place}"


@dataclass(frozen=True)
class Hit(Event):
    """It ran into ``other``, for the first time since the launch, closing at ``speed``."""

    other: int
    speed: float

    def __str__(self) -> str:
        return f"Marble {self.marble} hits marble {self.other} at {self.speed:.0f} mm/s"


@dataclass(frozen=True)
class Pushed(Event):
    """It was seated in ``place``, and marble ``by`` pushed it out. If none did, that is itself."""

    place: str
    by: int

    def __str__(self) -> str:
        by = "" if self.by == self.marble else f" by marble {self.by}"
        return f"Marble {self.marble} is pushed out of {self.place}{by}"


@dataclass(frozen=True)
class Tapped(Event):
    """The board was tapped to free ``marbles``, of which ``marble`` is the first."""

    marbles: tuple[int, ...]
    speed: float

    def __str__(self) -> str:
        numbers = ", ".join(map(str, self.marbles))
        return f"The board is tapped to free marble{'s' * (len(self.marbles) > 1)} {numbers}"


@dataclass(frozen=True)
class Caught(Event):
    """It dropped into the ramp in which it then came to rest."""

    place: str

    def __str__(self) -> str:
        return f"Marble {self.marble} is caught by {self.place}"


@dataclass(frozen=True)
class Queued(Event):
    """It came to rest behind the marbles at ``place``."""

    place: str

    def __str__(self) -> str:
        return f"Marble {self.marble} waits in the queue at {self.place}"


@dataclass(frozen=True)
class Scored(Event):
    """It rolled into the compartment that it then stayed in."""

    place: str
    points: int

    def __str__(self) -> str:
        return f"Marble {self.marble} scores {counted(self.points, 'point')} in {self.place}"


@dataclass(frozen=True)
class Stalled(Event):
    """It lies at no place, and taps did not free it."""

    def __str__(self) -> str:
        return f"Marble {self.marble} has stalled"


@dataclass(frozen=True)
class Escaped(Event):
    """It got past the walls."""

    def __str__(self) -> str:
        return f"Marble {self.marble} has left the board"


def lean_text(lean: XY) -> str:
    x, y = lean
    across, along = "left" if x < 0 else "right", "uphill" if y < 0 else "downhill"
    return f"{abs(x):.1f}° {across} and {abs(y):.1f}° {along}"


def events_from(lines: Any, board: Layout, numbers: Sequence[int]) -> tuple[Event, ...]:
    """The journal's lines as events, in order of time. ``numbers`` are those of its marbles."""
    events: list[Event] = []
    for line in lines.tolist():
        if line[0] in (journal.RETRACTED, journal.STROKE):
            continue
        event, last = _event(board, numbers, *line), events[-1] if events else None
        if isinstance(event, Tapped) and isinstance(last, Tapped) and event.time == last.time:
            events[-1] = replace(last, marbles=(*last.marbles, event.marble))
        else:
            events.append(event)
    return tuple(sorted(events, key=lambda event: event.time))


def _event(board: Layout, numbers: Sequence[int], *line: Any) -> Event:
    kind, time, marble, other, place_number, speed, heading, lean_x, lean_y, *_ = line
    when_and_who = (round(time, 9), numbers[marble])
    place = arrays_of(board).name_of(place_number) or ""
    match kind:
        case journal.LAUNCHED:
            x, y = (round(math.degrees(math.atan(fall)), 3) for fall in (lean_x, lean_y))
            return Launched(*when_and_who, place, speed, math.degrees(heading), (x, y))
        case journal.CARRIED_OVER:
            return CarriedOver(*when_and_who, place)
        case journal.HIT:
            return Hit(*when_and_who, numbers[other], speed)
        case journal.PUSHED:
            return Pushed(*when_and_who, place, numbers[marble if other < 0 else other])
        case journal.TAPPED:
            return Tapped(*when_and_who, (numbers[marble],), speed)
        case journal.CAUGHT:
            return Caught(*when_and_who, place)
        case journal.QUEUED:
            return Queued(*when_and_who, place)
        case journal.REACHED_COMPARTMENT:
            return Scored(*when_and_who, place, by_name(board, ScoringArea)[place].points)
        case journal.STUCK:
            return Stalled(*when_and_who)
        case _:
            return Escaped(*when_and_who)

"""What players do, and what chance does. A start's ``die`` pays for it; None is a free start."""

from dataclasses import dataclass, field

from murmel_sim.board.settings import SPECIAL_FACES
from murmel_sim.board.values import RAMP_COLORS
from murmel_sim.physics.game_flight import Rest
from murmel_sim.physics.record.events import Event

_FACE_ORDER = {face: rank for rank, face in enumerate((*RAMP_COLORS, *SPECIAL_FACES))}


@dataclass(frozen=True)
class Roll:
    """Chance: a face for each die."""

    faces: tuple[str, ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "faces", tuple(self.faces))


@dataclass(frozen=True)
class Keep:
    """Keep up to two of the faces rolled. Their order does not matter."""

    faces: tuple[str, ...]

    def __post_init__(self) -> None:
        in_order = sorted(self.faces, key=lambda face: _FACE_ORDER.get(face, -1))
        object.__setattr__(self, "faces", tuple(in_order))


@dataclass(frozen=True)
class Launch:
    """Send a marble from the base down ``lane``, which is a start on Earth."""

    lane: str
    special: bool
    die: str | None


@dataclass(frozen=True)
class Open:
    """Open ``ramp``, and send off marble number ``marble``, which is seated in it."""

    ramp: str
    marble: int
    die: str | None


@dataclass(frozen=True)
class Exchange:
    """Swap the colours of two ramps. Their order does not matter."""

    ramps: tuple[str, str]

    def __post_init__(self) -> None:
        object.__setattr__(self, "ramps", tuple(sorted(self.ramps)))


@dataclass(frozen=True)
class EndTurn:
    """Dice that are left go unused."""


@dataclass(frozen=True)
class Path:
    """How a marble got there, for replays: time, x, y and z, to be joined by straight lines."""

    marble: int
    points: tuple[tuple[float, float, float, float], ...]


@dataclass(frozen=True)
class Swing:
    """The ``angle`` at which a flight left a lever. ``points`` are its times and angles."""

    lever: str
    angle: float
    points: tuple[tuple[float, float], ...] = field(default=(), repr=False)


@dataclass(frozen=True)
class Landing:
    """Chance: how a flight ended. The rules look only at ``marbles``, those that it moved.

    Marbles that scored are listed in the order in which they entered their compartments.
    ``levers`` are those that it moved, which stay so until the next flight.
    """

    marbles: tuple[Rest, ...]
    events: tuple[Event, ...] = ()
    duration: float = 0.0
    paths: tuple[Path, ...] = field(default=(), repr=False)
    levers: tuple[Swing, ...] = field(default=(), repr=False)


Start = Launch | Open
Action = Roll | Keep | Launch | Open | Exchange | EndTurn | Landing

"""What the player page and the films show, whether of one flight or of a whole game."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.prop import Prop
from murmel_sim.common.drawing.readout import Readout
from murmel_sim.common.drawing.riser import Riser
from murmel_sim.common.drawing.swivel import Swivel

TRAIL_SECONDS = 1.2
CROWD = 30  # The whole paths of more pieces would hide the board.


@dataclass(frozen=True, eq=False)
class GamePiece:
    """A game piece, which moves in straight lines between keyframes of x, y and radius.

    It is seen from ``appears`` until just before ``vanishes``, or to the end if that is None.
    A ball has a row of ``motion`` for each keyframe: its height, its speed, and the sums of the
    radians that it has turned about x, y and z. The camera goes to it at the times ``leads``.
    """

    label: str
    color: str
    times: NDArray[np.float64]
    track: NDArray[np.float64]
    edge: str = theme.SKY
    translucent: bool = False
    appears: float = -1.0
    vanishes: float | None = None
    motion: NDArray[np.float64] | None = None
    leads: tuple[float, ...] = ()

    def at(self, time: float) -> tuple[float, float, float]:
        x, y, radius = (float(np.interp(time, self.times, column)) for column in self.track.T)
        return x, y, radius

    def is_shown(self, time: float) -> bool:
        return self.appears <= time and (self.vanishes is None or time < self.vanishes)


@dataclass(frozen=True)
class Effect:
    """A passing mark: a "disc" with an arrow, a "ring" that spreads out, or a steady "halo"."""

    kind: str
    start: float
    end: float
    x: float
    y: float
    radius: float
    color: str
    label: str = ""
    heading: float = 0.0


@dataclass(frozen=True)
class ContactMark:
    """A spot at which the piece of that number touched something, shown from then on if asked."""

    time: float
    piece: int
    x: float
    y: float
    z: float
    color: str
    label: str


@dataclass(frozen=True)
class Caption:
    """A line in the list of events. Choosing it jumps to its ``cue``, or else to its time.

    One that ``is_reason`` explains the others, and is set in italics.
    """

    time: float
    label: str
    text: str
    cue: float | None = None
    is_reason: bool = False


@dataclass(frozen=True)
class Die:
    """A die as it is shown. ``use`` is rolled, kept, spent or dropped."""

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

    @classmethod
    def of(cls, color: str, player: str, points: int, detail: str, active: bool) -> "Score":
        name = f"{color.capitalize()} ({player})"
        return cls(name, theme.GLYPHS[color], theme.COLORS[color], points, detail, active)


@dataclass(frozen=True)
class Status:
    """How a game stands, from ``time`` on."""

    time: float
    title: str
    dice: tuple[Die, ...]
    scores: tuple[Score, ...]


@dataclass(eq=False)
class Scene:
    """All that is shown over time. ``boards`` has each look of the board, and when it begins."""

    subtitle: str
    boards: list[tuple[float, Backdrop]]
    duration: float = 0.0
    pieces: list[GamePiece] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    captions: list[Caption] = field(default_factory=list)
    statuses: list[Status] = field(default_factory=list)
    swivels: list[Swivel] = field(default_factory=list)
    props: list[Prop] = field(default_factory=list)
    readouts: list[Readout] = field(default_factory=list)
    marks: list[ContactMark] = field(default_factory=list)
    risers: list[Riser] = field(default_factory=list)

    @property
    def board(self) -> Backdrop:
        return self.boards[0][1]

"""What parts are made of. Physics, drawing, workshop and studio read these, and know no parts."""

import cmath
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.centre_line import PIECES_PER_HALF_CIRCLE
from murmel_sim.board.settings import Hand, Lift
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import KeyPath


@dataclass(frozen=True, kw_only=True)
class Primitive:
    """These say which part it belongs to. A part leaves them out, and they are filled in."""

    path: KeyPath = ()  # ("pegs", "p1")
    name: str = ""  # p1
    title: str = ""  # peg p1


@dataclass(frozen=True)
class Floor(Primitive):
    """An area that is milled out: a disc, or a straight groove with a width at each end."""

    ends: tuple[XY, ...]
    widths: tuple[float, ...]

    @property
    def shape(self) -> BaseGeometry:
        if len(set(self.widths)) == 1:
            return capsule(self.ends, self.widths[0])
        discs = [capsule((end,), width) for end, width in zip(self.ends, self.widths, strict=True)]
        # A disc is a polygon, so the sides must be given the very points at which they touch it.
        touching = [
            complex(*end) + width / 2 * normal
            for end, width in zip(self.ends, self.widths, strict=True)
            for normal in (self.outwards(-1), self.outwards(1))
        ]
        sides = shapely.MultiPoint([(point.real, point.imag) for point in touching])
        return shapely.GeometryCollection([*discs, sides]).convex_hull

    def outwards(self, side: float) -> complex:
        """The normal of a groove's side, where 1 is the side to which +x turns to +y."""
        along = complex(*self.ends[1]) - complex(*self.ends[0])
        narrowing = (self.widths[0] - self.widths[1]) / 2 / abs(along)
        return cmath.rect(1, cmath.phase(along) + side * math.acos(np.clip(narrowing, -1, 1)))


@dataclass(frozen=True)
class Clearing(Primitive):
    """An area of any outline that is milled out. Marbles may cross it in any direction."""

    shape: BaseGeometry


@dataclass(frozen=True, kw_only=True)
class Upright(Primitive):
    """Something that marbles hit. A material that is None is the board's `wall`."""

    bounce: float | None = None
    friction: float | None = None


@dataclass(frozen=True)
class Barrier(Upright):
    """An upright obstacle of any outline."""

    shape: BaseGeometry


@dataclass(frozen=True)
class Post(Upright):
    """An upright obstacle that is exactly round."""

    at: XY
    radius: float

    @property
    def shape(self) -> BaseGeometry:
        return capsule((self.at,), 2 * self.radius)


@dataclass(frozen=True)
class Rotor(Upright):
    """A moving body: bars from a hinge to the ends ``arms``, which are given from it at angle 0.

    Angles are in degrees, and turn +x towards +y. A torque is in grams' weight times mm.
    """

    at: XY
    arms: tuple[XY, ...]
    thickness: float
    mass: float  # grams, shared by length
    angle: float  # at the start, and where the spring is slack
    swing: tuple[float, float] | None
    hinge_friction: float  # a torque
    spring: float  # a torque for each degree
    spin: float | None  # of a motor, in degrees a second

    @property
    def reach(self) -> float:
        """The radius of the circle that it can sweep."""
        return max(math.hypot(*arm) for arm in self.arms) + self.thickness / 2

    @property
    def centre_of_mass(self) -> XY:
        """From the hinge, at angle 0."""
        bars = list(zip(self._bar_masses, self.arms, strict=True))
        x, y = (sum(mass * end[axis] / 2 for mass, end in bars) / self.mass for axis in (0, 1))
        return (x, y)

    @property
    def moment(self) -> float:
        """About the hinge, in g mm². Each bar counts as a thin rod."""
        bars = zip(self._bar_masses, self.arms, strict=True)
        return sum(mass * (x * x + y * y) / 3 for mass, (x, y) in bars)

    def bars(self, angles: ArrayLike) -> Any:
        """The bars' centre lines on the board at an angle, or an array of them for many angles."""
        turns = np.exp(1j * np.radians(angles))[..., None, None]
        ends = complex(*self.at) + turns * [(0, complex(*arm)) for arm in self.arms]
        return shapely.multilinestrings(shapely.linestrings(ends.real, ends.imag))

    def shape_at(self, angle: float) -> BaseGeometry:
        bars = self.bars(angle).geoms
        return shapely.union_all([capsule(tuple(bar.coords), self.thickness) for bar in bars])

    @property
    def _bar_masses(self) -> list[float]:
        lengths = [math.hypot(*arm) for arm in self.arms]
        return [self.mass * length / sum(lengths) for length in lengths]


@dataclass(frozen=True)
class Launcher(Primitive):
    """A spot from which marbles are sent off. ``width`` is that of the floor there."""

    at: XY
    width: float
    color: str | None
    heading: float
    hand: Hand


@dataclass(frozen=True)
class Pad(Launcher):
    """Where new marbles are put on the board. A start that lifts also has a `Pocket`."""


@dataclass(frozen=True)
class Pocket(Launcher):
    """Relief: a round hollow, which can be opened. Its rim is rounded to the radius ``rim``.

    With ``lift``, its whole bottom is a plunger, and ``depth`` is that of the middle. It is a
    ramp's, or else that of a start, which may have no colour.
    """

    depth: float
    rim: float = 0.0
    lift: Lift | None = None
    is_ramp: bool = True

    @property
    def radius(self) -> float:
        return self.width / 2

    @property
    def mouth(self) -> float:
        """The radius at which the rounded rim meets the floor."""
        return self.radius + self.rim

    @property
    def gradient(self) -> float:
        """The mm that its bottom falls with each mm along ``heading``."""
        return math.tan(math.radians(self.lift.slope)) if self.lift else 0.0

    @property
    def play(self) -> float:
        """The most that a stroke adds to the gradient, in any direction."""
        return math.tan(math.radians(self.lift.play)) if self.lift else 0.0

    @property
    def deepest(self) -> float:
        """A sloping plunger is deepest at its front, and its bore must still guide it there."""
        return self.depth + self.radius * self.gradient

    @property
    def stroke(self) -> float:
        """How far its bottom goes up: so far that no lean leaves a step for the marble to climb."""
        lowest = self.radius * (self.gradient + self.play)
        return self.depth + lowest + (self.lift.rise if self.lift else 0.0)

    def depth_at(self, point: XY) -> float:
        sin, cos = math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading))
        along = (point[0] - self.at[0]) * sin + (point[1] - self.at[1]) * cos
        return self.depth + along * self.gradient

    def seat(self, marble_diameter: float, gravity: tuple[float, float, float]) -> XY:
        """The spot to which a marble on its bottom rolls."""
        fall = cmath.rect(self.gradient, math.radians(90 - self.heading))
        pull, spot = complex(*gravity[:2]) - gravity[2] * fall, complex(*self.at)
        for _ in range(3 if pull else 0):  # On a sloping bottom, the depth depends on the spot.
            reach = rim_reach(marble_diameter, self.depth_at((spot.real, spot.imag)), self.rim)
            spot = complex(*self.at) + max(self.radius - reach, 0.0) * pull / abs(pull)
        return (spot.real, spot.imag)

    def height_at(self, spot: XY, marble_diameter: float) -> float:
        """Of the centre of a marble that lies here, on its bottom or its rim."""
        radius, from_rim = marble_diameter / 2, self.mouth - math.dist(spot, self.at)
        on_bottom = radius * math.hypot(1, self.gradient) - self.depth_at(spot)
        on_rim = math.sqrt(max((radius + self.rim) ** 2 - from_rim**2, 0)) - self.rim
        return max(on_bottom, on_rim)


@dataclass(frozen=True)
class Fold(Primitive):
    """Relief: the tilt changes by ``turn`` degrees, in a bend whose middle is at ``y``.

    A positive turn is a crest, and a negative one a hollow.
    """

    y: float
    turn: float
    radius: float

    @property
    def ends(self) -> tuple[float, float]:
        """The y at which its bend begins, and that at which it ends."""
        half = self.radius * abs(math.radians(self.turn)) / 2
        return (self.y - half, self.y + half)


@dataclass(frozen=True)
class ScoringArea(Primitive):
    """A rectangle from ``at`` along ``heading``. A marble whose centre rests in it has scored."""

    at: XY
    heading: float
    width: float
    length: float
    points: int

    def point(self, along: float, across: float = 0) -> XY:
        sin, cos = math.sin(math.radians(self.heading)), math.cos(math.radians(self.heading))
        return (self.at[0] + along * sin + across * cos, self.at[1] + along * cos - across * sin)

    @property
    def shape(self) -> BaseGeometry:
        corners = ((0, -0.5), (0, 0.5), (1, 0.5), (1, -0.5))
        return shapely.Polygon([self.point(a * self.length, b * self.width) for a, b in corners])


@dataclass(frozen=True)
class Route(Primitive):
    """A line along which marbles travel, with the floor's width at each of its points."""

    points: tuple[XY, ...]
    widths: tuple[float, ...]


@dataclass(frozen=True)
class Checkpoint(Primitive):
    """A circle. The marbles that cross it are counted as having passed."""

    at: XY
    radius: float


@dataclass(frozen=True)
class Globe(Primitive):
    """Artwork beside the pocket of that name. Without ``at``, a free spot is found for it."""

    at: XY | None
    pocket: str
    color: str


@dataclass(frozen=True)
class Handle:
    """A grip in the studio. ``point`` is the path, within the part, of the value that it moves.

    One that moves nothing has the ``line`` along which the part can be clicked. One that
    ``follows`` goes along when the part's first handle moves.
    """

    noun: str
    name: str
    point: KeyPath
    at: XY
    radius: float
    line: tuple[XY, ...] = ()
    follows: bool = False


@lru_cache(maxsize=2048)  # An edit leaves most of a board's as they were.
def capsule(points: tuple[XY, ...], width: float) -> BaseGeometry:
    """All that lies within half the width of a point or a line."""
    core = shapely.Point(points[0]) if len(points) == 1 else shapely.LineString(points)
    return core.buffer(width / 2, quad_segs=PIECES_PER_HALF_CIRCLE // 2)


def rim_reach(marble_diameter: float, depth: float, rim: float = 0.0) -> float:
    """How far from a pocket's side a marble's centre is when it touches both rim and bottom."""
    return math.sqrt(depth * (marble_diameter + 2 * rim - depth)) - rim

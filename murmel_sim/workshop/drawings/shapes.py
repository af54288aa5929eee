"""What a drawing holds, whichever format it came in. Points are complex numbers, with +y down."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
import shapely
from numpy.typing import NDArray

from murmel_sim.board.validation import MAX_PARTS
from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.yaml_nodes import MAX_DEPTH

MOST_PIECES = 20_000
PIECES_IN_A_CIRCLE = 8
SAMPLES = np.linspace(0, 1, 129)  # along each curved piece
TOLERANCE = 0.1  # mm
GAP = 2.0  # mm. Ends that are nearer than this were meant to meet.

DASHED, HIDDEN = "dashed line", "hidden layer or shape"
UNPAINTED = "shape with neither fill nor stroke"
OUTSIDE = "link to something outside the file"

Points = NDArray[np.complex128]
RGB = tuple[int, int, int]


@dataclass(frozen=True)
class Look:
    """``layers`` names the layers and groups around it, the innermost first.

    ``aid`` says why it seems to be only an aid to drawing. ``width`` is the stroke's mean, and
    ``taper`` is how much wider it ends than it starts. It ``is_uneven`` if a transform distorts it.
    """

    layers: tuple[str, ...] = ()
    width: float = 0.0
    fill: RGB | None = None
    stroke: RGB | None = None
    label: str = ""
    aid: str = ""
    taper: float = 0.0
    is_uneven: bool = False

    def widened(self, factor: float) -> "Look":
        return replace(self, width=self.width * factor, taper=self.taper * factor)


@dataclass(frozen=True, eq=False)
class Curve:
    """Points that lie exactly on it. Its straight and curved pieces meet at the ``knots``."""

    points: Points
    knots: NDArray[np.bool_]
    look: Look

    @classmethod
    def of(cls, pieces: Iterable[Points], look: Look) -> Self:
        """A straight piece may be given by its two ends."""
        filled = [np.linspace(p[0], p[1], 3) if len(p) == 2 else p for p in pieces]
        points = np.concatenate([filled[0][:1], *(piece[1:] for piece in filled)])
        knots = np.zeros(len(points), bool)
        knots[np.cumsum([0, *(len(piece) - 1 for piece in filled)])] = True
        return cls(points, knots, look)

    @property
    def ends(self) -> tuple[complex, complex]:
        return complex(self.points[0]), complex(self.points[-1])

    @cached_property
    def line(self) -> shapely.LineString:
        return line_of(self.points)

    @property
    def distances(self) -> NDArray[np.float64]:
        """How far along it each point lies."""
        return np.concatenate([[0], np.cumsum(abs(np.diff(self.points)))])

    def __getitem__(self, span: slice) -> "Curve":
        knots = self.knots[span].copy()
        knots[[0, -1]] = True
        if (look := self.look).taper:
            first, last = (self.distances[span][[0, -1]] / self.line.length - 0.5) * look.taper
            look = replace(look, width=look.width + (first + last) / 2, taper=last - first)
        return Curve(self.points[span], knots, look)

    def scaled(self, factor: float, origin: complex = 0) -> "Curve":
        return Curve((self.points - origin) * factor, self.knots, self.look.widened(factor))

    def transformed(self, x_axis: complex, y_axis: complex, shift: complex) -> "Curve":
        """Its stroke covers the area that the transform makes of it."""
        points = self.points.real * x_axis + self.points.imag * y_axis + shift
        before, after = abs(np.diff(self.points)), abs(np.diff(points))
        if not (is_long := after > after.max() / 1000).any():
            return replace(self, points=points)
        area, shares = abs((x_axis.conjugate() * y_axis).imag), before[is_long] / after[is_long]
        look = self.look.widened(float(area * before.sum() / after.sum()))
        is_uneven = look.is_uneven or bool(np.ptp(shares) > shares.max() / 100)
        return Curve(points, self.knots, replace(look, is_uneven=is_uneven))

    def starting_at(self, start: complex) -> "Curve":
        """Move its start. The move fades out up to a knot, so that a straight piece stays one."""
        move, along = start - self.points[0], self.distances
        reach = next(iter(along[self.knots & (along > 10 * abs(move))]), along[-1])
        return replace(self, points=self.points + move * np.clip(1 - along / (reach or 1), 0, 1))

    def spot_near(self, point: complex) -> complex:
        """Return its nearest spot, or a knot at which a point beside it seems to be aimed."""
        spot = complex(*self.line.interpolate(self._along(point)).coords[0])
        knots = self.points[self.knots]
        knot = complex(knots[abs(knots - point).argmin()])
        return knot if abs(knot - point) <= min(GAP, 4 * abs(spot - point)) else spot

    def _along(self, point: complex) -> float:
        return self.line.project(shapely.Point(point.real, point.imag))

    def cut_at(self, point: complex) -> tuple["Curve", "Curve"]:
        """Return its two halves on either side of the spot near the point."""
        spot = self.spot_near(point)
        k = int(self.distances[1:-1].searchsorted(self._along(spot))) + 1
        whole = Curve(np.insert(self.points, k, spot), np.insert(self.knots, k, True), self.look)
        return whole[: k + 1], whole[k:]


@dataclass
class Drawing:
    """``unit`` is in mm, or None if the file does not say. ``skipped`` counts things by noun."""

    unit: float | None = None
    curves: list[Curve] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)


def box_around(curves: Iterable[Curve], with_strokes: bool = True) -> tuple[complex, complex]:
    """Return the top left corner and the size."""
    rims = (-0.5 - 0.5j, 0.5 + 0.5j) if with_strokes else (0,)
    edges = np.concatenate([c.points + rim * c.look.width for c in curves for rim in rims])
    corner = complex(edges.real.min(), edges.imag.min())
    return corner, complex(edges.real.max(), edges.imag.max()) - corner


def line_of(points: Iterable[complex]) -> shapely.LineString:
    array = np.array(list(points))
    return shapely.LineString(np.c_[array.real, array.imag])


def check_parts(parts: int) -> None:
    if parts > MAX_PARTS:
        raise InputError(f"the drawing has more than the limit of {MAX_PARTS:,} parts")


def check_size(pieces: float, depth: int = 0) -> None:
    """Readers count before they expand clones and blocks, which can multiply without end."""
    if depth > MAX_DEPTH:
        raise InputError(f"nested deeper than the limit of {MAX_DEPTH} levels, or within itself")
    if pieces > MOST_PIECES:
        raise InputError(f"more than the limit of {MOST_PIECES:,} shapes and pieces of line")

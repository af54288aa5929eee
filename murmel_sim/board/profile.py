"""The board seen from its side: flat panels, and the bends that join them.

A board's y runs along its surface, and z away from it. "Space" has the axes of the first panel.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from murmel_sim.board.primitives import Fold
from murmel_sim.board.settings import GRAVITY, Settings
from murmel_sim.board.values import XY

XYZ = tuple[float, float, float]

_SHARPEST = 1e-3  # mm. A sharp crest is a bend too, around which a marble's y can be told.


class Span(NamedTuple):
    """A panel or a bend, from ``begin`` to the next span. The first also runs back for ever."""

    begin: float
    turned: float  # radians by which it is steeper than the first panel, at ``begin``
    curvature: float  # positive on a crest
    space_y: float  # where ``begin`` is
    space_z: float

    def turned_at(self, y: float) -> float:
        return self.turned + self.curvature * (y - self.begin)

    def surface_at(self, y: float) -> XY:
        """As y and z in space."""
        length, half_turn = y - self.begin, self.curvature * (y - self.begin) / 2
        chord = length * math.sin(half_turn) / half_turn if half_turn else length
        middle = self.turned + half_turn
        return (self.space_y + chord * math.cos(middle), self.space_z - chord * math.sin(middle))


class Profile:
    def __init__(self, settings: Settings, folds: Iterable[Fold]) -> None:
        self._tilt, self._gravity = settings.tilt, settings.gravity
        self.spans = [Span(0.0, 0.0, 0.0, 0.0, 0.0)]
        for fold in (fold for fold in folds if fold.turn):
            radius = max(fold.radius, _SHARPEST)
            half = radius * abs(math.radians(fold.turn)) / 2
            self._add(fold.y - half, math.copysign(1 / radius, fold.turn))
            self._add(fold.y + half, 0.0)
        self._begins = [span.begin for span in self.spans[1:]]

    def span_at(self, y: float) -> Span:
        return self.spans[bisect_right(self._begins, y)]

    def tilt_at(self, y: float) -> float:
        return self._tilt + math.degrees(self.span_at(y).turned_at(y))

    def gravity_at(self, y: float) -> XYZ:
        """In the axes that the board has there."""
        (gx, gy, gz), turned = self._gravity, self.span_at(y).turned_at(y)
        sin, cos = math.sin(turned), math.cos(turned)
        return (gx, gy * cos - gz * sin, gy * sin + gz * cos)

    def in_space(self, x: float, y: float, z: float = 0.0) -> XYZ:
        span = self.span_at(y)
        (space_y, space_z), turned = span.surface_at(y), span.turned_at(y)
        return (x, space_y + z * math.sin(turned), space_z + z * math.cos(turned))

    def height_of(self, x: float, y: float, z: float = 0.0) -> float:
        """Against gravity, in mm, from the first panel's point (0, 0)."""
        point = self.in_space(x, y, z)
        return -sum(g * p for g, p in zip(self._gravity, point, strict=True)) / GRAVITY

    def _add(self, begin: float, curvature: float) -> None:
        last = self.spans[-1]
        self.spans.append(Span(begin, last.turned_at(begin), curvature, *last.surface_at(begin)))

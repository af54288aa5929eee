"""A stand that gives the board its tilts: two rails under its sides, slotted into cross braces.

The rails stand on legs, so that a hand can reach the plungers between those. A lip at each
rail's lower end and a post at each end of a brace keep the board from sliding off.
"""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.layout import gravity, profile_of
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.piece import Piece
from murmel_sim.workshop.pieces.sizes import FIT

# In mm.
_HEADROOM = 75.0  # under the board's lowest edge
_RAIL, _BRACE = 25.0, 36.0  # their heights
_LEG = 15.0  # beside a slot
_LIP = 12.0
_SPAN = 400.0  # the most between two legs


class Stand:
    """A rail's outline has x along the table and y downwards, from the first panel's origin."""

    def __init__(self, design: Design) -> None:
        self._plate, self._cutter = design.sizes.plate, design.sizes.cutter
        gx, gy, gz = gravity(design.board)
        down = complex(gy, gz) / math.hypot(gy, gz)
        self._down, self._lean = down, gx / math.hypot(gy, gz)
        left, top, right, bottom = design.wood.box
        self._xs = (left + self._plate / 2, right - self._plate / 2)
        profile, z = profile_of(design.board), -design.under - design.base
        bends = (y for fold in design.wood.folds for y in np.linspace(*fold.ends, num=25))
        ys = np.unique(np.clip([top, *bends, bottom], top, bottom))

        def seen(y: float, z: float) -> complex:
            return (complex(*profile.in_space(0, y, z)[1:]) / down).conjugate() * 1j

        self._underside = [seen(y, z) for y in ys]
        self.board = _polygon([*self._underside, *(seen(y, design.height) for y in ys[::-1])])
        self._reach = reach = min(_LIP, -z)
        lip = ((FIT, 0), (FIT, reach), (_LIP, reach), (_LIP, 0))
        self._lip = [seen(bottom + beyond, z + up) for beyond, up in lip]
        lowest = max(point.imag for point in self._underside)
        self._table = lowest + _HEADROOM + max(self._lean * x for x in self._xs)
        inset = _LEG + self._plate / 2
        first, last = self._underside[0].real + inset, self._underside[-1].real - inset
        count = 1 + math.ceil((last - first) / _SPAN) if last - first > 2 * inset else 1
        self.legs = np.linspace(first, last, count)

    def pieces(self) -> Iterator[Piece]:
        along, down = self._down * 1j, self._down
        # A solid's y is its outline's negated, and so is the finished game's that of the board.
        ahead, up = (0, -along.real, along.imag), (0, down.real, -down.imag)
        plate = partial(Piece, group="stand", thickness=self._plate, z=-self._plate / 2)
        for side, x in zip(("left", "right"), self._xs, strict=True):
            pose = np.column_stack([ahead, up, (-1, 0, 0), (x, 0, 0)])
            kind = "" if self._lean else "rail"
            yield plate(f"{side} rail", outline=self.rail(x), pose=pose, kind=kind)
        for number, leg in enumerate(self.legs, 1):
            pose = np.column_stack([(1, 0, 0), up, ahead, leg * np.array(ahead)])
            yield plate(f"brace {number}", outline=self.brace(leg), pose=pose)

    def rail(self, x: float) -> BaseGeometry:
        edge = np.array([*self._underside, *self._lip])
        table, half = self._table_at(x), _LEG + self._plate / 2
        under = _polygon([*edge, complex(edge[-1].real, table), complex(edge[0].real, table)])
        beam = shapely.LineString(np.c_[edge.real, edge.imag]).buffer(_RAIL, cap_style="square")
        legs = [shapely.box(leg - half, edge.imag.min(), leg + half, table) for leg in self.legs]
        slots = [self._slot(leg, table - _BRACE / 2, table + 1) for leg in self.legs]
        corner = shapely.Point(self._lip[0].real, self._lip[0].imag).buffer(self._cutter / 2)
        return (under & shapely.union_all([beam, *legs])) - shapely.union_all([*slots, corner])

    def brace(self, leg: float) -> BaseGeometry:
        (left, right), beyond = self._xs, _LEG + self._plate / 2
        feet = [complex(x, self._table_at(x)) for x in (left - beyond, right + beyond)]
        tops = [foot - 1j * _BRACE for foot in feet[::-1]]
        tables = ((x, self._table_at(x)) for x in self._xs)
        slots = [self._slot(x, table - _BRACE / 2, table - 2 * _BRACE) for x, table in tables]
        top = np.interp(leg, np.real(self._underside), np.imag(self._underside)) - self._reach
        posts = [
            shapely.box(foot.real, top, foot.real + way * (_LEG - FIT), foot.imag - _BRACE / 2)
            for foot, way in zip(feet, (1, -1), strict=True)
        ]
        return shapely.union_all([_polygon([*feet, *tops]), *posts]) - shapely.union_all(slots)

    def _table_at(self, x: float) -> float:
        return self._table - self._lean * x

    def _slot(self, middle: float, end: float, mouth: float) -> BaseGeometry:
        """Its corners are drilled out, as a cutter would leave them round."""
        sides = (middle - self._plate / 2 - FIT, middle + self._plate / 2 + FIT)
        corners = [shapely.Point(x, end).buffer(self._cutter / 2) for x in sides]
        return shapely.union_all([shapely.box(sides[0], end, sides[1], mouth), *corners])


def _polygon(corners: list[complex]) -> BaseGeometry:
    return shapely.Polygon([(corner.real, corner.imag) for corner in corners])

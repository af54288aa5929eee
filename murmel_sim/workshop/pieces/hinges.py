"""A lever on its pin, which stands on the base.

Marbles would hit stops on the floor. So a lever with a `swing` has a tail on the lower end of its
pin, which moves in a chamber of just that angle.
"""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.primitives import Rotor, capsule
from murmel_sim.workshop.pieces.piece import Cut, Piece
from murmel_sim.workshop.pieces.sizes import CLEARANCE, FIT, Sizes, millimetres

# In mm.
THINNEST_PIN, _THICKEST_PIN = 1.0, 3.0
STRONG_SIDE = 1.0  # of a lever, beside its hole
_TAIL_LENGTH, _TAIL_WIDTH = 10.0, 6.0
_HOVER = 0.5  # between a lever and the floor


@dataclass(frozen=True)
class Hinge:
    rotor: Rotor
    sizes: Sizes

    @property
    def hole(self) -> BaseGeometry:
        """In the board, where the pin turns."""
        return capsule((self.rotor.at,), pin_of(self.rotor) + 2 * FIT)

    @property
    def chamber(self) -> Cut | None:
        if not self.rotor.swing:
            return None
        tails = [self._tail(angle) for angle in np.linspace(*self.rotor.swing, num=49)]
        hub = capsule((self.rotor.at,), self._tail_width + 2 * CLEARANCE)
        steps = map(shapely.convex_hull, map(shapely.union, tails, tails[1:]))
        return Cut("bottom", 2 * self.sizes.tail, shapely.union_all([hub, *steps]))

    def pieces(self, under: float, height: float) -> Iterator[Piece]:
        """``under`` and ``height`` are the board's below and above the lanes' floor."""
        rotor, diameter = self.rotor, pin_of(self.rotor)
        pin, length = capsule((rotor.at,), diameter), under + _HOVER + height
        note = f"Glue it on its pin, {_HOVER:g} mm above the floor. It must weigh {rotor.mass:g} g"
        shape = rotor.shape_at(rotor.angle).difference(pin)
        yield Piece(f"lever {rotor.name}", "levers", shape, height, _HOVER, note=note)
        rod = f"A steel rod, {millimetres(diameter)} mm thick and {millimetres(length, 1)} mm long"
        yield Piece(f"pin of {rotor.name}", "", pin, length, -under, note=rod)
        if rotor.swing:
            tail, z = self._tail(rotor.angle).difference(pin), _HOVER - under
            note = "Glue it on the pin, for a swing from {:g}° to {:g}°".format(*rotor.swing)
            yield Piece(f"tail of {rotor.name}", "tails", tail, self.sizes.tail, z, note=note)

    @property
    def _tail_width(self) -> float:
        return max(_TAIL_WIDTH, self.sizes.cutter)

    def _tail(self, angle: float) -> BaseGeometry:
        tip = complex(*self.rotor.at) + 1j * cmath.rect(_TAIL_LENGTH, math.radians(angle))
        return capsule((self.rotor.at, (tip.real, tip.imag)), self._tail_width)


def pin_of(rotor: Rotor) -> float:
    thinnest = min(THINNEST_PIN, rotor.thickness / 2)
    return min(max(rotor.thickness - 2 * STRONG_SIDE, thinnest), _THICKEST_PIN)

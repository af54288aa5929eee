"""The sizes in mm that all kits share, those in which they differ, and how one is written."""

import math
from dataclasses import dataclass

CLEARANCE = 0.2  # on each side of what moves or is exchanged
FIT = 0.1  # on each side of what is pushed together and stays
PIN = 3.0  # the diameter of the pins that line up layers
GUIDE = 1.0  # the least wood between a pocket's deepest point and the chamber under it
EAR = 2.0  # the least thickness of what stops a plunger
CHIP_RADIUS, PLANET_RADIUS = 4.5, 7.0
BED_MARGIN = 5.0  # A printer skirts its pieces, and is least level at its edge.
DEPTH_DECIMALS = 3


@dataclass(frozen=True)
class Sizes:
    """``plate`` is the thickness of the stand, and a colour ``chip`` lies in a ``recess``.

    ``cutter`` is 0 unless the kit is milled, and ``layer`` unless it is a stack of sheets.
    """

    base: float
    plate: float
    chip: float
    recess: float
    cutter: float = 0.0
    layer: float = 0.0

    @property
    def tail(self) -> float:
        """The thickness of what stops a lever."""
        return self.layer or EAR

    def in_layers(self, length: float) -> float:
        """Return it rounded up to whole sheets, if there are any."""
        return self.layer * math.ceil(length / self.layer - 1e-6) if self.layer else length


def room_on(bed: tuple[float, float]) -> tuple[float, float]:
    return bed[0] - 2 * BED_MARGIN, bed[1] - 2 * BED_MARGIN


def millimetres(length: float, decimals: int = DEPTH_DECIMALS) -> str:
    """
    >>> millimetres(10), millimetres(12.4500001), millimetres(-0.01, 1)
    ('10', '12.45', '0')
    """
    return f"{length:z.{decimals}f}".rstrip("0").rstrip(".")

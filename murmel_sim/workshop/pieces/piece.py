"""A piece is a flat outline with cuts, from which its drawing and its solid both come.

Outlines have the board's x and y, unrolled, and z is 0 on the lanes' floor.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.primitives import Pocket
from murmel_sim.workshop.pieces.outlines import NOTHING, areas_of

_OVERRUN = 8.0  # mm that a cut runs on over a seam, so that a cutter leaves no corners there


class Cut(NamedTuple):
    side: str  # "top" or "bottom"
    depth: float
    area: BaseGeometry


class Rims(NamedTuple):
    """The rims of these pockets are rounded, where they lie on this floor."""

    pockets: Sequence[Pocket]
    floor: BaseGeometry


class Bevel(NamedTuple):
    """A plunger's top slopes as its pocket's bottom does, and nothing stays below z = ``foot``."""

    pocket: Pocket
    foot: float


@dataclass(frozen=True, eq=False)
class Piece:
    """``group`` names its file, and ``z`` is where its underside lies.

    ``sanding`` is what a maker takes off a cut piece, as the ``note`` tells. A piece with a
    ``pose`` is no part of the board: that matrix takes its solid to its place under it. Pieces
    that are alike share a ``kind``. One that ``is_upturned`` is engraved on its underside, and so
    is cut upside down.
    """

    name: str
    group: str
    outline: BaseGeometry
    thickness: float
    z: float = 0.0
    cuts: tuple[Cut, ...] = ()
    engraving: BaseGeometry = NOTHING
    sanding: Rims | Bevel | None = None
    note: str = ""
    pose: NDArray[np.float64] | None = None
    is_bent: bool = False
    kind: str = ""
    is_upturned: bool = False

    @property
    def listed_as(self) -> str:
        return self.kind or self.name

    def section(self, height: float) -> BaseGeometry:
        """Return its area at this height above its underside, before sanding."""
        depths = {"top": self.thickness - height, "bottom": height}
        voids = [cut.area for cut in self.cuts if cut.depth > depths[cut.side]]
        return areas_of(self.outline.difference(shapely.union_all(voids)))

    def divided(self, areas: Sequence[BaseGeometry], noun: str = "") -> list["Piece"]:
        """Return its parts in these areas, which are numbered if there are several."""
        ends = (f" {noun}{k + 1}" * bool(areas[1:]) for k in count())
        return [
            replace(self.within(area, self.name + end), kind=self.kind and self.kind + end)
            for area, end in zip(areas, ends, strict=False)
        ]

    def within(self, area: BaseGeometry, name: str) -> "Piece":
        """Return the part of it that lies in the area."""
        outline = areas_of(self.outline & area)
        cuts = (cut._replace(area=areas_of(cut.area & area.buffer(_OVERRUN))) for cut in self.cuts)
        kept = tuple(cut for cut in cuts if not cut.area.is_empty)
        engraving = areas_of(self.engraving & area, 0)
        return replace(self, name=name, outline=outline, cuts=kept, engraving=engraving)

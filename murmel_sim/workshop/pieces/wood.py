"""The wood and what is cut from it. Every file, and every kit's board, is made from this."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.geometry import floor_around_posts, geometry_of
from murmel_sim.board.layout import Layout, places, primitives
from murmel_sim.board.panels import folds_between
from murmel_sim.board.primitives import Pocket, Post, Rotor, capsule
from murmel_sim.board.values import XY
from murmel_sim.workshop.pieces.hinges import pin_of
from murmel_sim.workshop.pieces.outlines import NOTHING, areas_of
from murmel_sim.workshop.pieces.piece import Cut, Piece, Rims
from murmel_sim.workshop.pieces.sizes import DEPTH_DECIMALS, millimetres

LEVER_NAME_WIDTH = 30.0  # mm
_LEVER_GAP = 14.0  # mm, for a cutter and for a name
CRUMB = 1e-3  # mm²; the simulation drops such outlines too


class Cutout(NamedTuple):
    """A lever's ``outline`` at angle 0, with its hole. ``hinge`` is where it goes on the board."""

    name: str
    outline: BaseGeometry
    hinge: XY
    pin: float  # the diameter of both holes


class Wood:
    """In the board's coordinates, unrolled, with depths from the top.

    ``cuts`` holds the area of each depth, the ``lanes`` first. Theirs includes the pockets.
    ``bores`` go right through, for plungers. ``rims`` reach as far as pockets' rims are rounded.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout, stock = layout, layout.stock
        (x0, y0, x1, y1), margin = geometry_of(layout).floor.bounds, stock.margin
        left, top, right, bottom = (x0 - margin, y0 - margin, x1 + margin, y1 + margin)
        self.box, self.outline = (left, top, right, bottom), shapely.box(left, top, right, bottom)
        self.size = (right - left, bottom - top, stock.thickness)
        self.lanes = _without_crumbs(floor_around_posts(layout))
        self.cuts = {round(stock.lane_depth, DEPTH_DECIMALS): self.lanes}
        plain = [pocket for pocket in primitives(layout, Pocket) if not pocket.lift]
        for depth in sorted({self.depth_of(pocket) for pocket in plain}):
            if area := self._discs((p.at, p.radius) for p in plain if self.depth_of(p) == depth):
                self.cuts[depth] = area
        self.bores = self._discs((pocket.at, pocket.radius) for pocket in lifted_pockets(layout))
        self.rims = self._discs((p.at, p.mouth) for p in primitives(layout, Pocket) if p.rim)

        self.folds = folds_between(layout, top, bottom)
        ends = (fold.ends for fold in self.folds if fold.radius)
        self.bends = [shapely.box(left, max(a, top), right, min(b, bottom)) for a, b in ends]
        ys = (fold.y for fold in self.folds if top < fold.y < bottom)
        self.fold_lines = [shapely.LineString([(left, y), (right, y)]) for y in ys]

        self.levers = list(self._cutouts())
        self.hinge_holes = shapely.union_all([capsule((c.hinge,), c.pin) for c in self.levers])
        # Halfway through the wood under the deepest cut, so that a pin cannot drop out.
        self.hinge_depth = round((max(self.cuts) + stock.thickness) / 2, DEPTH_DECIMALS)

    @property
    def size_text(self) -> str:
        return " × ".join(millimetres(length, 1) for length in self.size) + " mm"

    def depth_of(self, pocket: Pocket) -> float:
        return round(self.layout.stock.lane_depth + pocket.depth, DEPTH_DECIMALS)

    def board_piece(self, reached: BaseGeometry, holes: BaseGeometry, *more: Cut) -> Piece:
        """Return it with the ``reached`` part of its lanes, and with these holes and cuts too."""
        stock, rounded = self.layout.stock, [p for p in primitives(self.layout, Pocket) if p.rim]
        cuts = (Cut("top", depth, area & reached) for depth, area in self.cuts.items())
        return Piece(
            name="board",
            group="board",
            outline=self.outline.difference(shapely.union_all([self.bores, holes])),
            thickness=stock.thickness,
            z=stock.lane_depth - stock.thickness,
            cuts=(*cuts, *more),
            sanding=Rims(rounded, reached),
            note=f"Its pockets' rims have a radius of {self.layout.edges.rim:g} mm" * bool(rounded),
        )

    def pieces(self) -> list[Piece]:
        """Return the board and the levers beside it, as they are made without a kit."""
        hinges, height = (
            Cut("top", self.hinge_depth, self.hinge_holes),
            self.layout.stock.lane_depth,
        )
        board = self.board_piece(self.lanes, NOTHING, hinges)
        return [board, *(Piece(c.name, "levers", c.outline, height, board.z) for c in self.levers)]

    def _discs(self, discs: Iterable[tuple[XY, float]]) -> shapely.MultiPolygon:
        area = shapely.union_all([capsule((at,), 2 * radius) for at, radius in discs])
        return _without_crumbs(area & self.lanes)

    def _cutouts(self) -> Iterator[Cutout]:
        """In columns to the right of the wood."""
        _, top, right, bottom = self.box
        x, y, width = right + _LEVER_GAP, top, LEVER_NAME_WIDTH
        for rotor in primitives(self.layout, Rotor):
            shape = rotor.shape_at(0).difference(capsule((rotor.at,), pin := pin_of(rotor)))
            x0, y0, x1, y1 = shape.bounds
            if y > top and y + y1 - y0 + _LEVER_GAP > bottom:
                x, y, width = x + width + _LEVER_GAP, top, LEVER_NAME_WIDTH
            yield Cutout(rotor.name, affinity.translate(shape, x - x0, y - y0), rotor.at, pin)
            y, width = y + y1 - y0 + _LEVER_GAP, max(width, x1 - x0)


def lifted_pockets(layout: Layout) -> list[Pocket]:
    return [pocket for pocket in primitives(layout, Pocket) if pocket.lift]


def spot_text(layout: Layout, at: XY) -> str:
    """A point's coordinates, and the place or post that is nearest."""
    landmarks = [(post.title, post.at) for post in primitives(layout, Post)]
    name, _ = min([*places(layout).items(), *landmarks], key=lambda mark: math.dist(mark[1], at))
    return f"[{millimetres(at[0], 1)}, {millimetres(at[1], 1)}] near {name}"


def _without_crumbs(shape: BaseGeometry) -> shapely.MultiPolygon:
    parts = [
        shapely.Polygon(p.exterior, [r for r in p.interiors if shapely.Polygon(r).area > CRUMB])
        for p in areas_of(shape, CRUMB).geoms
    ]
    return shapely.MultiPolygon(parts)

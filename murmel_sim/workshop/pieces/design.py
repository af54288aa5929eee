"""The game as it is built, whichever machine makes it: a board, a base under it, and what moves."""

import math
from collections.abc import Iterator
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Pocket, Rotor, capsule
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.problems import InputError, KeyPath
from murmel_sim.common.files.wording import listed
from murmel_sim.workshop.pieces.hinges import Hinge
from murmel_sim.workshop.pieces.lettering import labels_for, lettering, mirrored
from murmel_sim.workshop.pieces.marks import engraving_of, marks_on
from murmel_sim.workshop.pieces.outlines import areas_of
from murmel_sim.workshop.pieces.piece import Cut, Piece
from murmel_sim.workshop.pieces.plungers import Plunger, plungers_for, under_for_play
from murmel_sim.workshop.pieces.sizes import CHIP_RADIUS, GUIDE, PIN, Sizes, millimetres
from murmel_sim.workshop.pieces.wood import Wood, lifted_pockets

_BEYOND_A_BEND, _FURTHEST_BEYOND = 3, 20  # mm of flat board on each end of a bent block
_TIP_RADIUS = 2.0  # mm
_LETTER = 3.0  # mm of a plunger's width that each letter of its label needs
_UNDERSIDE_TEXT = 4.0  # mm


class Design:
    """``lanes`` may be less than the board's floor, where a cutter cannot reach all of that."""

    def __init__(self, board: Board, sizes: Sizes, lanes: BaseGeometry | None = None) -> None:
        self.board, self.sizes, self.wood = board, sizes, Wood(board)
        self.height = board.stock.lane_depth
        self.under = board.stock.thickness - self.height
        self.lanes = self.wood.lanes if lanes is None else lanes
        self.hinges = [Hinge(rotor, sizes) for rotor in primitives(board, Rotor)]
        self.chambers = [hinge.chamber for hinge in self.hinges if hinge.chamber]
        near = [*self.wood.bends, *(c.area for c in self.chambers), self.wood.outline.boundary]
        self.plungers = plungers_for(lifted_pockets(board), sizes, shapely.union_all(near))
        self.chambers += [plunger.chamber for plunger in self.plungers]
        narrowest = min((plunger.pocket.width for plunger in self.plungers), default=0)
        names = (pocket.name for pocket in primitives(board, Pocket))
        self.pocket_labels = labels_for(names, min(max(int(narrowest / _LETTER), 3), 8))
        self.base = sizes.base if self.plungers or self.hinges else 0.0
        self.delicate = shapely.union_all(list(self._delicate_spots()))
        self.bends = self._bent_bands()
        self.pins = self._corner_pins()
        standing = self.wood.outline.difference(self.lanes)
        taken = shapely.union_all([self.bends, self.pins.buffer(1)])
        self.marks, self.chipless = marks_on(board, standing.difference(taken))
        self.chips = [mark for mark in self.marks if mark.is_chip]
        self.recesses = shapely.union_all([mark.recess for mark in self.chips])
        self.engraving = engraving_of(self.marks, standing.difference(self.recesses))

    def board_piece(self) -> Piece:
        """Return the whole board, unrolled."""
        holes = shapely.union_all([self.pins, *(hinge.hole for hinge in self.hinges)])
        recesses = [Cut("top", self.sizes.recess, self.recesses)] if self.chips else []
        board = self.wood.board_piece(self.lanes, holes, *recesses, *self.chambers)
        return replace(board, engraving=self.engraving)

    def base_piece(self) -> Piece:
        holes = shapely.union_all([self.pins, *(plunger.finger_hole for plunger in self.plungers)])
        base = Piece("base", "base", self.wood.outline - holes, self.base, -self.under - self.base)
        names = shapely.union_all(list(map(self._name_under, self.plungers)))
        engraving = areas_of(names & base.outline.buffer(-0.5), 0)
        return replace(base, engraving=engraving, is_upturned=True)

    def panels_of(self, piece: Piece) -> list[Piece]:
        """Return the flat parts of a piece that is as large as the board, from the top down."""
        return piece.divided(_from_the_top(self.wood.outline.difference(self.bends)), "panel ")

    def bend_pieces(self) -> list[Piece]:
        """Return the blocks between the panels, each of which is board and base in one."""
        board = self.board_piece()
        cuts = tuple(cut for cut in board.cuts if cut.side == "top")
        block = replace(board, group="bends", cuts=cuts, is_bent=True, note="")
        block = replace(block, z=board.z - self.base, thickness=board.thickness + self.base)
        bands = _from_the_top(self.bends)
        return [block.within(band, f"bend {k}") for k, band in enumerate(bands, 1)]

    def moving_pieces(self) -> Iterator[Piece]:
        yield from self.plunger_pieces()
        for hinge in self.hinges:
            yield from hinge.pieces(self.under, self.height)
        for mark in self.chips:
            assert isinstance(mark.place, Pocket)
            disc, z = capsule((mark.at,), 2 * CHIP_RADIUS), self.height - self.sizes.recess
            chip = Piece(f"chip {mark.place.name}", "chips", disc, self.sizes.chip, z, kind="chip")
            yield replace(chip, note="Its sticker is in artwork.pdf")

    def plunger_pieces(self) -> Iterator[Piece]:
        for plunger in self.plungers:
            owners = listed(p.pocket.name for p in self.plungers if p.letter == plunger.letter)
            piece = plunger.piece(self.under)
            yield replace(piece, note=f"{piece.note}. For {owners}")

    def pin_pieces(self, holes: BaseGeometry, low: float) -> Iterator[Piece]:
        """Yield a pin for each of these holes, from this z to the board's top."""
        note = f"A dowel, {PIN:g} mm thick and {millimetres(self.height - low, 1)} mm long"
        for hole in shapely.get_parts(areas_of(holes)):
            yield Piece("dowel", "", hole, self.height - low, low, note=note)

    def _name_under(self, plunger: Plunger) -> BaseGeometry:
        """It stands uphill of the finger's hole, where the hand does not hide it."""
        pocket = plunger.pocket
        words = f"{self.pocket_labels[pocket.name]} {pocket.color or ''}".strip()
        at = (pocket.at[0], pocket.at[1] - pocket.radius - _UNDERSIDE_TEXT / 2)
        return mirrored(lettering(words, at, _UNDERSIDE_TEXT), at[0])

    def _delicate_spots(self) -> Iterator[BaseGeometry]:
        """Yield what no seam should cross: pockets, what moves under them, and the wood's tips."""
        yield from (capsule((p.at,), 2 * p.mouth) for p in primitives(self.board, Pocket))
        yield from (cut.area for cut in self.chambers)
        yield from (hinge.hole for hinge in self.hinges)
        # A tip is wood that a disc of a few mm, moving within the wood, cannot reach.
        milled = geometry_of(self.board).milled
        tips = milled.buffer(_TIP_RADIUS).buffer(-1.05 * _TIP_RADIUS).difference(milled)
        yield from shapely.get_parts(areas_of(tips).buffer(1))

    def _bent_bands(self) -> BaseGeometry:
        """Return the bends, each with flat ends that reach to where a seam does no harm."""
        left, top, right, bottom = self.wood.box
        bands = []
        for fold in self.wood.folds:
            inside = self.under + self.base if fold.turn > 0 else self.height
            if fold.radius < inside + GUIDE:
                message = f"a kit is too thick for this bend; make it at least {inside + GUIDE:g}"
                raise refusal(self.board, (*fold.path, "bend_radius"), message)
            ends = []
            for end, way in zip(fold.ends, (-1, 1), strict=True):
                ys = [end + way * mm for mm in range(_BEYOND_A_BEND, _FURTHEST_BEYOND)]
                crossed = shapely.length(
                    self.delicate & shapely.linestrings([[(left, y), (right, y)] for y in ys])
                )
                ends.append(min(max(ys[crossed.argmin()], top), bottom))
            bands.append(shapely.box(left, ends[0], right, ends[1]))
        return shapely.union_all(bands)

    def _corner_pins(self) -> BaseGeometry:
        """Return holes right through each panel, as near to its corners as there is room."""
        voids = shapely.union_all([self.lanes, *(cut.area for cut in self.chambers)])
        spots = []
        for panel in shapely.get_parts(self.wood.outline.difference(self.bends)):
            if not (room := panel.buffer(-2 * PIN).difference(voids.buffer(PIN))).is_empty:
                corners = shapely.points(shapely.get_coordinates(panel.envelope))
                spots += [line.coords[0] for line in shapely.shortest_line(room, corners)]
        kept = (s for k, s in enumerate(spots) if all(math.dist(s, o) > 2 * PIN for o in spots[:k]))
        return shapely.union_all([capsule(((x, y),), PIN) for x, y in kept])


def least_under(board: Board, sizes: Sizes) -> float:
    """Return the thickness that plungers and levers need below the lanes' floor."""
    needs = [Plunger(pocket, 0, sizes).room for pocket in lifted_pockets(board)]
    needs += [2 * sizes.tail + GUIDE for rotor in primitives(board, Rotor) if rotor.swing]
    return max(needs, default=0.0)


def best_under(board: Board, sizes: Sizes) -> float:
    """Return the thickness below the lanes' floor to choose, in whole sheets or whole mm."""
    step = sizes.layer or 1.0
    for_play = round(under_for_play(lifted_pockets(board)) / step)
    return step * max(for_play, math.ceil(least_under(board, sizes) / step - 1e-6))


def refusal(board: Board, path: KeyPath, message: str) -> InputError:
    return InputError(*board._origin.located([Fault(path, message)]))


def _from_the_top(area: BaseGeometry) -> list[BaseGeometry]:
    return sorted(areas_of(area).geoms, key=lambda part: part.bounds[1])

"""The pieces that each machine makes, and what its way of working changes in the board."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations, groupby
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import floor_around_posts, free_space
from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Pocket, capsule
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.problems import InputError, first_line, quote
from murmel_sim.common.files.wording import counted
from murmel_sim.common.files.yaml_document import dotted
from murmel_sim.workshop.pieces.design import Design, best_under, least_under, refusal
from murmel_sim.workshop.pieces.lettering import lettering, mirrored
from murmel_sim.workshop.pieces.marks import LINE_WIDTH
from murmel_sim.workshop.pieces.outlines import (
    NOTHING,
    areas_of,
    filled,
    reached_by,
    size_of,
    widest_circle,
)
from murmel_sim.workshop.pieces.piece import Cut, Piece
from murmel_sim.workshop.pieces.plungers import Plunger
from murmel_sim.workshop.pieces.seams import cells_of, keyed
from murmel_sim.workshop.pieces.sizes import PIN, Sizes, room_on
from murmel_sim.workshop.pieces.stand import Stand
from murmel_sim.workshop.pieces.wood import lifted_pockets

_RECESS, _MILLED_PLATE, _PRINTED_PLATE = 1.5, 12.0, 6.0  # mm
_ENGRAVED = 0.4  # mm deep, in a print
_THIN_WALL = 0.1  # mm
_LETTER_SIZE = 0.4  # of a printed plunger's width
_MOST_SHEETS = 40


@dataclass(frozen=True)
class Kit:
    """``changes`` are the values in which the built board differs.

    Its plungers have a play of their own, and ``reshaped`` says in words what else differs.
    """

    kind: str
    design: Design
    pieces: list[Piece]
    changes: dict[str, Any]
    reshaped: str = ""
    warnings: list[Fault] = field(default_factory=list)

    @property
    def plays(self) -> list[float]:
        """The least and the most of its plungers, in degrees."""
        each = [p.pocket.lift.play for p in self.design.plungers if p.pocket.lift]
        return sorted({min(each), max(each)}) if each else []

    @property
    def why(self) -> str:
        play = f"plungers have a play of {' to '.join(f'{x:g}' for x in self.plays)}°"
        return " and ".join(filter(None, [self.reshaped, play * bool(self.plays)]))


def milled_sizes(board: Board) -> Sizes:
    stock = board.stock
    return Sizes(stock.sheet, _MILLED_PLATE, 2 * _RECESS, _RECESS, cutter=stock.cutter)


def cnc_kit(board: Board) -> Kit:
    stock, sizes = board.stock, milled_sizes(board)
    if (least := stock.lane_depth + least_under(board, sizes)) > stock.thickness + 1e-9:
        message = f"plungers and levers need wood {math.ceil(least)} mm thick"
        raise _refusal(board, "thickness", message)
    if narrow := [p for p in primitives(board, Pocket) if p.width < stock.cutter]:
        raise _refusal(board, "cutter", f"the cutter is wider than the pocket of {narrow[0].name}")
    floor, plays = floor_around_posts(board), _own_plays(board, sizes)
    design = Design(
        board.with_values(plays), sizes, areas_of(reached_by(stock.cutter, floor) & floor)
    )
    plates = [design.board_piece(), *[design.base_piece()] * bool(design.base)]
    pieces = [panel for plate in plates for panel in design.panels_of(plate)]
    pieces += [*design.bend_pieces(), *_common_pieces(design)]
    walls = list(_walls_left(board, floor.difference(design.lanes), design.lanes))
    changes = {"walls": [*board.value("walls"), *walls]} if walls else {}
    why = f"the {stock.cutter:g} mm cutter leaves wood in the lanes"
    return Kit("cnc", design, pieces, plays | changes, why * bool(changes))


def laser_kit(board: Board) -> Kit:
    sheet = board.stock.sheet
    sizes = Sizes(sheet, sheet, 2 * sheet, sheet, layer=sheet)
    changes, stack = _in_whole_sheets(board, sizes)
    if stack["stock.thickness"] > _MOST_SHEETS * sheet:
        message = f"the stack would have more than the limit of {_MOST_SHEETS} sheets"
        raise _refusal(board, "sheet", message)
    try:
        built = board.with_values(changes | stack)
    except InputError as error:
        message = f"use thinner sheets, as with these, {first_line(error)}"
        raise _refusal(board, "sheet", message) from None
    design = Design(built.with_values(plays := _own_plays(built, sizes)), sizes)
    whole, islands = design.board_piece(), areas_of(design.wood.outline.difference(design.lanes))
    inner = [island for island in islands.geoms if island.disjoint(design.wood.outline.boundary)]
    holes = shapely.union_all([hole for island in inner for hole in _pin_holes(island, design)])
    whole = replace(whole, cuts=(*whole.cuts, Cut("top", design.height + sheet, holes)))
    sheets = list(_sheets_of(whole, sheet))
    floor = round(design.under / sheet) - 1
    numbers, outlines = _island_marks(inner, holes)
    for k in range(floor, len(sheets) - 1):
        sheets[k] = replace(sheets[k], engraving=numbers | outlines if k == floor else numbers)
    plates = [*sheets, *[design.base_piece()] * bool(design.base)]
    pieces = [panel for plate in plates for panel in design.panels_of(plate)] + design.bend_pieces()
    for piece in _common_pieces(design):
        pieces += _sheets_of(piece, sheet) if piece.group else [piece]
    pieces += design.pin_pieces(holes, -sheet)
    why = f"pockets' depths are whole sheets of {sheet:g} mm"
    return Kit("laser", design, pieces, plays | changes, why * bool(changes))


def print_kit(board: Board) -> Kit:
    stock, bed = board.stock, room_on(board.stock.bed)
    sizes = Sizes(stock.sheet, _PRINTED_PLATE, 2 * _RECESS + 1, _RECESS)
    thickness = max(stock.thickness, math.ceil(stock.lane_depth + least_under(board, sizes)))
    built = board.with_values({"stock.thickness": thickness})
    design = Design(built.with_values(plays := _own_plays(built, sizes)), sizes)
    whole = replace(_engraved(design.board_piece()), note="")
    holes = shapely.union_all([design.pins, *(plunger.finger_hole for plunger in design.plungers)])
    avoided = shapely.union_all([design.delicate, design.pins, design.recesses])
    tiles = _tiles([*design.panels_of(whole), *design.bend_pieces()], bed, avoided, design.lanes)
    seams = shapely.union_all([a.outline & b.outline for a, b in combinations(tiles, 2)])
    pieces = keyed(tiles, -design.under, -design.under / 2, avoided)
    plates = design.panels_of(_engraved(design.base_piece())) if design.base else []
    # The base's seams keep off the board's, so that each holds the other together.
    plates = _tiles(plates, bed, holes, seams.buffer(20))
    pieces += keyed(plates, -design.under - design.base, -design.under, holes)
    pieces += map(_marked, design.plunger_pieces(), design.plungers)
    for piece in (piece for piece in _common_pieces(design) if piece.group != "plungers"):
        if piece.pose is None:
            pieces.append(piece)
        else:  # Seams keep off the stand's slots and corners.
            corners = piece.outline.buffer(8).buffer(-8.1).difference(piece.outline).buffer(12)
            parts = piece.divided(cells_of(piece.outline, bed, corners, NOTHING), "part ")
            pieces += keyed(parts, piece.z, -piece.z, NOTHING)
    for piece in pieces:
        if piece.group and any(map(operator.gt, size_of(piece.outline.bounds), bed)):
            raise _refusal(board, "bed", f"the bed is too small for the piece {quote(piece.name)}")
    crossed = [spot for spot in shapely.get_parts(design.delicate) if spot.intersects(seams)]
    where = counted(len(crossed), "spot")
    message = f"seams cross pockets or tips in {where}; fill and sand them, or use a larger bed"
    return Kit(
        "print", design, pieces, plays, "", [Fault(("stock", "bed"), message)] * bool(crossed)
    )


KITS: dict[str, Callable[[Board], Kit]] = {"cnc": cnc_kit, "laser": laser_kit, "print": print_kit}


def _own_plays(board: Board, sizes: Sizes) -> dict[str, float]:
    """Return the plays that the plungers' guides give, where they are not as drawn."""
    under, drawn = board.stock.thickness - board.stock.lane_depth, lifted_pockets(board)
    built = (Plunger(pocket, 0, sizes).guided_by(under).pocket for pocket in drawn)
    return {f"{dotted(p.path)}.lift.play": p.lift.play for p in built if p.lift and p not in drawn}


def _common_pieces(design: Design) -> list[Piece]:
    pins = design.pin_pieces(design.pins, -design.under - design.base)
    return [*design.moving_pieces(), *Stand(design).pieces(), *pins]


def _refusal(board: Board, key: str, message: str) -> InputError:
    return refusal(board, ("stock", key), message)


def _walls_left(board: Board, left: BaseGeometry, reached: BaseGeometry) -> Iterator[Any]:
    """Yield thin walls along the edge of uncut wood that a marble could touch.

    They are values for the board's file, so their points are those before its stretch.
    """
    stretch = (board.value("stretch.x"), board.value("stretch.y"))
    swept = free_space(board).buffer(board.marble.diameter / 2 - _THIN_WALL)
    for wood in (wood for wood in areas_of(left).geoms if wood.intersects(swept)):
        edge = shapely.line_merge(reached.buffer(_THIN_WALL / 2).boundary & wood)
        for line in shapely.get_parts(edge.simplify(_THIN_WALL / 2)):
            if line.length > _THIN_WALL:
                typed = shapely.get_coordinates(line) / stretch
                yield {"through": typed.tolist(), "thickness": _THIN_WALL}


def _in_whole_sheets(board: Board, sizes: Sizes) -> tuple[dict[str, float], dict[str, float]]:
    """Return the depths that change, and the stack's size. Plungers are sanded to any depth."""
    sheet, changes = sizes.layer, {}
    under = max(2 * sheet, best_under(board, sizes))
    for pocket in (pocket for pocket in primitives(board, Pocket) if not pocket.lift):
        depth = max(round(pocket.depth / sheet), 1) * sheet
        under = max(under, depth + sheet)
        if not math.isclose(depth, pocket.depth):
            changes[f"{dotted(pocket.path)}.depth"] = depth
    height, under = sizes.in_layers(board.stock.lane_depth), sizes.in_layers(under)
    return changes, {"stock.lane_depth": height, "stock.thickness": height + under}


def _sheets_of(piece: Piece, sheet: float) -> Iterator[Piece]:
    """Yield its layers from the bottom up. The last has its engraving.

    Like layers of a small piece are of one kind.
    """
    count, is_small = math.ceil(piece.thickness / sheet - 1e-6), piece.group != "board"
    outlines = [piece.section(min((k + 0.5) * sheet, piece.thickness)) for k in range(count)]
    for _, run in groupby(range(count), lambda k: round(outlines[k].area, 3) if is_small else k):
        first, *rest = numbers = list(run)
        span = f" layer {first + 1}" + "".join(f"–{last + 1}" for last in rest[-1:])
        for k in numbers:
            yield replace(
                piece,
                name=piece.name + f" layer {k + 1}" * (count > 1),
                kind=piece.listed_as + span * (count > 1) if is_small else "",
                outline=outlines[k],
                thickness=sheet,
                z=piece.z + k * sheet,
                cuts=(),
                engraving=piece.engraving if k == count - 1 else NOTHING,
                note=piece.note if count - 1 in numbers else "",
            )


def _pin_holes(island: BaseGeometry, design: Design) -> list[BaseGeometry]:
    """Return two holes as far apart as there is room for, or one, or none."""
    taken = shapely.union_all([design.recesses, design.bends, *(c.area for c in design.chambers)])
    room = island.difference(taken).buffer(-PIN / 2 - 1.2)
    if not (spots := [complex(x, y) for x, y in shapely.get_coordinates(room)]):
        return []
    first = max(spots, key=lambda spot: abs(spot - spots[0]))
    second = max(spots, key=lambda spot: abs(spot - first))
    if abs(first - second) <= 2 * PIN:
        return [capsule(tuple(room.representative_point().coords), PIN)]
    return [capsule(((end.real, end.imag),), PIN) for end in (first, second)]


def _island_marks(islands: Sequence[BaseGeometry], holes: BaseGeometry) -> list[BaseGeometry]:
    """Return their numbers, and for the floor their outlines, which the islands will hide."""
    numbers, outlines = [], []
    for number, island in enumerate(sorted(islands, key=lambda each: each.bounds[1::-1]), 1):
        inside = island.buffer(-LINE_WIDTH)
        middle, radius = widest_circle(island.difference(holes))
        numbers.append(lettering(str(number), middle, min(radius, 5)) & inside)
        outlines.append(inside.difference(inside.buffer(-LINE_WIDTH)))
    return [areas_of(shapely.union_all(marks), 0) for marks in (numbers, outlines)]


def _tiles(
    pieces: list[Piece], bed: tuple[float, float], delicate: BaseGeometry, floor: BaseGeometry
) -> list[Piece]:
    return [t for p in pieces for t in p.divided(cells_of(filled(p.outline), bed, delicate, floor))]


def _engraved(piece: Piece) -> Piece:
    letters = Cut("bottom" if piece.is_upturned else "top", _ENGRAVED, piece.engraving)
    return replace(piece, cuts=(*piece.cuts, letters))


def _marked(piece: Piece, plunger: Plunger) -> Piece:
    """Return it with its letter in its underside."""
    at, size = plunger.pocket.at, _LETTER_SIZE * plunger.pocket.width
    letter = mirrored(lettering(plunger.letter, at, size), at[0])
    return replace(piece, cuts=(*piece.cuts, Cut("bottom", _ENGRAVED, letter)))

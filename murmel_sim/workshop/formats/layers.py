"""What a mill or a laser follows, as named layers of flat shapes."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

import shapely
from ezdxf import colors
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.values import XY
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.lettering import labels_for, lettering, mirrored
from murmel_sim.workshop.pieces.outlines import areas_of, filled, on_machine
from murmel_sim.workshop.pieces.piece import Cut, Piece
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.wood import Wood

LARGE = ("board", "base", "bends")  # groups whose pieces have a file each
BEAM = "CUT"  # the layer that a laser follows, in the order of the file
LABEL_SIZE = 2.5  # mm
_CUT_COLORS = (colors.BLUE, colors.RED, colors.GREEN, colors.MAGENTA, colors.CYAN)

Nest = Mapping[Piece, XY]  # the pieces of one file, each with the corner at which it lies


class Layer(NamedTuple):
    """Its shapes are areas and lines, as the machine sees them."""

    name: str
    color: int
    area: BaseGeometry


def board_layers(wood: Wood) -> list[Layer]:
    """Return the wood's outline, and a layer for each kind of cut that it has."""
    cuts = zip(wood.cuts.items(), cycle(_CUT_COLORS))
    levers = [lever.outline for lever in wood.levers]
    layers: list[tuple[str, int, BaseGeometry]] = [
        ("OUTLINE", colors.WHITE, wood.outline),
        *((f"DEPTH_{millimetres(depth)}MM", color, area) for (depth, area), color in cuts),
        ("BORE_THROUGH", colors.YELLOW, wood.bores),
        _round_over(wood, wood.rims),
        ("FOLDS", colors.GRAY, shapely.GeometryCollection([*wood.bends, *wood.fold_lines])),
        (f"DRILL_{millimetres(wood.hinge_depth)}MM", colors.YELLOW, wood.hinge_holes),
        ("LEVERS", colors.WHITE, shapely.GeometryCollection(levers)),
    ]
    return [Layer(name, color, on_machine(area, wood.box)) for name, color, area in layers if area]


def mill_layers(design: Design, nest: Nest, labels: Mapping[Piece, str]) -> list[Layer]:
    """What is cut from below is drawn as it lies after the wood is turned over, left to right."""
    stock = stock_for(list(nest))

    def layers_of(piece: Piece) -> Iterator[Layer]:
        whole, spare = filled(piece.outline), stock - piece.thickness
        yield Layer("OUTLINE", colors.WHITE, whole)
        yield Layer("THROUGH", colors.YELLOW, areas_of(whole - piece.outline))
        facing = [Cut("top", 0, piece.outline.buffer(1))] * (spare > 0.005)
        for side, depth, area in (*piece.cuts, *facing):
            if side == "top":
                yield Layer(f"TOP_{millimetres(depth + spare, 2)}MM", colors.BLUE, area)
            else:
                turned = mirrored(area, whole.envelope.centroid.x)
                yield Layer(f"BOTTOM_{millimetres(depth, 2)}MM", colors.MAGENTA, turned)
        yield Layer("ENGRAVE", colors.GREEN, _engraving(piece, labels, design.sizes.cutter))
        if piece.group == "board":
            yield _round_over(design.wood, areas_of(design.wood.rims & whole))

    return [layer for layer in _nested(nest, layers_of) if layer.area.area]


def laser_layers(design: Design, nest: Nest, labels: Mapping[Piece, str]) -> list[Layer]:
    """The beam's middle runs outside each piece by half the kerf."""

    def layers_of(piece: Piece) -> Iterator[Layer]:
        beam = piece.outline.buffer(design.board.stock.kerf / 2, join_style="mitre", mitre_limit=2)
        yield Layer("ENGRAVE", colors.WHITE, _engraving(piece, labels, 0))
        yield Layer(BEAM, colors.RED, beam)

    return _nested(nest, layers_of)


def labels_of(pieces: Sequence[Piece]) -> dict[Piece, str]:
    """Return those of the small pieces. Chips are all alike."""
    small = (piece for piece in pieces if piece.group not in (*LARGE, "chips"))
    names = {p: p.listed_as.removeprefix("plunger ").replace(" layer ", "/") for p in small}
    labels = labels_for(names.values(), 14)
    return {piece: labels[name] for piece, name in names.items()}


def stock_for(pieces: Sequence[Piece]) -> float:
    """Return the thickness to mill them from: theirs, or else the next whole mm."""
    thickest = max(piece.thickness for piece in pieces)
    return math.ceil(thickest) if pieces[0].group == "plungers" else thickest


def _round_over(wood: Wood, rims: BaseGeometry) -> Layer:
    return Layer(f"ROUND_OVER_{millimetres(wood.layout.edges.rim)}MM", colors.GRAY, rims)


def _nested(nest: Nest, layers_of: Callable[[Piece], Iterable[Layer]]) -> list[Layer]:
    """Join the layers of the pieces, with each piece at its corner."""
    shapes = defaultdict(list)
    for piece, corner in nest.items():
        for name, color, area in layers_of(piece):
            seen = mirrored(area, piece.outline.envelope.centroid.x) if piece.is_upturned else area
            shapes[name, color].append(on_machine(seen, piece.outline.bounds, corner))
    return [Layer(*key, shapely.GeometryCollection(areas)) for key, areas in shapes.items()]


def _engraving(piece: Piece, labels: Mapping[Piece, str], cutter: float) -> BaseGeometry:
    """A label stands on the waste above its piece."""
    if piece not in labels:
        return piece.engraving
    left, top, right, _ = piece.outline.bounds
    return lettering(labels[piece], ((left + right) / 2, top - cutter - LABEL_SIZE), LABEL_SIZE)

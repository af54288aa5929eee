"""The drawings that a mill or a laser follows."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from xml.etree import ElementTree as ET

import shapely
from ezdxf import colors
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.workshop.dxf import Layer, write_layers
from murmel_sim.workshop.kit.design import Design
from murmel_sim.workshop.kit.nesting import LARGE, Files, by_file, in_rows
from murmel_sim.workshop.kit.pieces import Cut, Piece, areas_of, filled
from murmel_sim.workshop.lettering import labels_for, lettering
from murmel_sim.workshop.paper import size_of
from murmel_sim.workshop.workpiece import millimetres, rings_of

_LEAST_PAGE = 300.0  # mm
_LABEL = 2.5  # mm

_Placed = tuple[Piece, Callable[[BaseGeometry], BaseGeometry]]  # with its way onto the machine


def write_for_mill(design: Design, pieces: Sequence[Piece], folder: Path) -> Files:
    """What is cut from below is drawn as it lies after the wood is turned over, left to right."""
    files, gap = {}, 2 * design.sizes.cutter + 2 * _LABEL
    engraving = _engravings(pieces, design.sizes.cutter)
    for name, page in _pages(design, pieces, gap):
        stock = stock_for([piece for piece, _ in page])
        shapes = defaultdict(list)
        for piece, put in page:
            files[piece], whole = f"{name}.dxf", filled(piece.outline)
            shapes["OUTLINE", colors.WHITE].append(put(whole))
            shapes["THROUGH", colors.YELLOW].append(put(areas_of(whole - piece.outline)))
            for side, depth, area in _cuts_from(stock, piece):
                seen = (
                    area
                    if side == "top"
                    else affinity.scale(area, -1, origin=whole.envelope.centroid)
                )
                color = colors.BLUE if side == "top" else colors.MAGENTA
                shapes[f"{side.upper()}_{millimetres(depth, 2)}MM", color].append(put(seen))
            shapes["ENGRAVE", colors.GREEN].append(put(engraving[piece]))
            if piece.group == "board" and (rim := design.board.edges.rim):
                rims = areas_of(design.wood.rims & whole)
                shapes[f"ROUND_OVER_{millimetres(rim)}MM", colors.GRAY].append(put(rims))
        layers = [Layer(*key, shapely.GeometryCollection(areas)) for key, areas in shapes.items()]
        write_layers(
            [layer for layer in layers if layer.area.area], folder / f"{name}.dxf", has_arcs=True
        )
    return files


def write_for_laser(design: Design, pieces: Sequence[Piece], folder: Path) -> Files:
    """The beam's middle runs outside each piece by half the kerf."""
    files, half, engraving = Files(), design.board.stock.kerf / 2, _engravings(pieces, 0)
    for name, page in _pages(design, pieces, 3 * _LABEL):
        files |= {piece: f"{name}.svg" for piece, _ in page}
        cut = [
            put(piece.outline.buffer(half, join_style="mitre", mitre_limit=2))
            for piece, put in page
        ]
        engraved = [put(engraving[piece]) for piece, put in page]
        layers = [
            Layer("ENGRAVE", colors.WHITE, shapely.GeometryCollection(engraved)),
            Layer("CUT", colors.RED, shapely.GeometryCollection(cut)),
        ]
        write_layers(layers, folder / f"{name}.dxf", has_arcs=True)
        _write_svg(layers, folder / f"{name}.svg")
    return files


def stock_for(pieces: Sequence[Piece]) -> float:
    """Return the thickness to mill them from: theirs, or else the next whole mm."""
    thicknesses = {piece.thickness for piece in pieces}
    return math.ceil(max(thicknesses)) if pieces[0].group == "plungers" else max(thicknesses)


def _cuts_from(stock: float, piece: Piece) -> list[Cut]:
    spare = stock - piece.thickness
    cuts = [cut._replace(depth=cut.depth + spare * (cut.side == "top")) for cut in piece.cuts]
    return cuts + [Cut("top", spare, piece.outline.buffer(1))] * (spare > 0.005)


def _pages(
    design: Design, pieces: Sequence[Piece], gap: float
) -> Iterator[tuple[str, list[_Placed]]]:
    """Yield each file's name and pieces. Small ones share sheets as large as the board."""
    width, length, _ = (max(mm, _LEAST_PAGE) for mm in design.wood.size)
    for name, members in by_file(pieces).items():
        pages = list(
            in_rows([size_of(piece.outline.bounds) for piece in members], (width, length), gap)
        )
        for number, corners in enumerate(pages, 1):
            placed = [(members[k], _putting(members[k], *corner)) for k, corner in corners.items()]
            yield name if len(pages) == 1 else f"{name}-{number}", placed


def _putting(piece: Piece, x: float, y: float) -> Callable[[BaseGeometry], BaseGeometry]:
    left, _, _, bottom = piece.outline.bounds
    return lambda shape: affinity.affine_transform(shape, [1, 0, 0, -1, x - left, y + bottom])


def _engravings(pieces: Sequence[Piece], cutter: float) -> dict[Piece, BaseGeometry]:
    """A small piece's label stands on the waste above it."""
    small = [piece for piece in pieces if piece.group not in (*LARGE, "chips")]
    names = [piece.name.removeprefix("plunger ").replace(" layer ", "/") for piece in small]
    labels, engravings = labels_for(names, 14), {piece: piece.engraving for piece in pieces}
    for piece, name in zip(small, names, strict=True):
        left, top, right, _ = piece.outline.bounds
        above = ((left + right) / 2, top - cutter - _LABEL)
        engravings[piece] = lettering(labels[name], above, _LABEL)
    return engravings


def _write_svg(layers: Sequence[Layer], path: Path) -> None:
    left, low, right, high = (
        shapely.GeometryCollection([layer.area for layer in layers]).envelope.buffer(2).bounds
    )
    size = {"width": f"{right - left:.3f}mm", "height": f"{high - low:.3f}mm"}
    box = f"{left:.3f} {-high:.3f} {right - left:.3f} {high - low:.3f}"
    root = ET.Element("svg", size, xmlns="http://www.w3.org/2000/svg", viewBox=box)
    looks = {
        "CUT": {"fill": "none", "stroke": "#ff0000", "stroke-width": "0.025"},
        "ENGRAVE": {"fill": "#000000", "fill-rule": "evenodd"},
    }
    for name, _, area in layers:
        group = ET.SubElement(root, "g", looks[name], id=name.lower())
        for polygon in areas_of(area, 0).geoms:
            rings = (" ".join(f"{x:.3f},{-y:.3f}" for x, y in ring) for ring in rings_of(polygon))
            ET.SubElement(group, "path", d="".join(f"M{ring}Z" for ring in rings))
    ET.ElementTree(root).write(path, encoding="utf-8", xml_declaration=True)

"""Write a kit's folder: the pieces' files, the artwork, the parts list and the guide."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.board.layout import profile_of
from murmel_sim.board.values import XY
from murmel_sim.common.files.columns import columns_of, write_csv
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.workshop.formats.artwork import DIE, artwork_of
from murmel_sim.workshop.formats.dxf import write_dxf
from murmel_sim.workshop.formats.guide import guide_of
from murmel_sim.workshop.formats.layers import (
    LABEL_SIZE,
    LARGE,
    Nest,
    labels_of,
    laser_layers,
    mill_layers,
    stock_for,
)
from murmel_sim.workshop.formats.mesh import write_mesh
from murmel_sim.workshop.formats.paper import write_pdf
from murmel_sim.workshop.formats.svg import write_svg
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.kit import Kit
from murmel_sim.workshop.pieces.outlines import size_of
from murmel_sim.workshop.pieces.piece import Piece
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.solids import lying

_LEAST_SHEET, _BED_GAP = 300.0, 4.0  # mm
_COLUMNS = ("quantity", "part", "file", "size_mm", "stock_mm", "note")

_Files = dict[Piece, tuple[str, str]]  # the file that each piece is in, and its stock's thickness


def write_kit(kit: Kit, folder: Path, paper: str | None) -> None:
    design, made = kit.design, [piece for piece in kit.pieces if piece.group]
    if kit.kind == "print":
        files = _write_solids(design, made, folder, "3mf")
    else:
        files = _write_flat(kit, [piece for piece in made if not piece.is_bent], folder)
        # The plungers come as solids too, for whoever would rather not sand their slopes.
        plungers = [plunger.piece(design.under) for plunger in design.plungers]
        files |= _write_solids(design, [*(p for p in made if p.is_bent), *plungers], folder, "stl")
    write_pdf(artwork_of(design), folder / "artwork.pdf", paper)
    write_pdf(guide_of(kit), folder / "assembly.pdf")
    parts = ((count, *row) for row, count in Counter(_parts(kit, files)).items())
    rows = [_COLUMNS, *parts, *_things_to_buy(design.board)]
    write_csv([columns_of(rows, object)], folder / "parts.csv", {})


def _write_flat(kit: Kit, pieces: Sequence[Piece], folder: Path) -> _Files:
    """Small pieces share sheets as large as the board."""
    design, labels, files = kit.design, labels_of(pieces), _Files()
    width, length, _ = (max(mm, _LEAST_SHEET) for mm in design.wood.size)
    sizes = {piece: size_of(piece.outline.bounds) for piece in pieces}
    gap = 2 * (design.sizes.cutter + LABEL_SIZE) if kit.kind == "cnc" else 3 * LABEL_SIZE
    for name, nest in _nests(sizes, (width, length), gap):
        if kit.kind == "cnc":
            layers = mill_layers(design, nest, labels)
            files |= dict.fromkeys(nest, (f"{name}.dxf", millimetres(stock_for(list(nest)))))
        else:
            write_svg(layers := laser_layers(design, nest, labels), folder / f"{name}.svg")
            files |= dict.fromkeys(nest, (f"{name}.svg", millimetres(design.sizes.layer)))
        write_dxf(layers, folder / f"{name}.dxf", has_arcs=True)
    return files


def _write_solids(design: Design, pieces: Sequence[Piece], folder: Path, ending: str) -> _Files:
    solids, files = {piece: lying(piece, profile_of(design.board)) for piece in pieces}, _Files()
    sizes = {piece: solid.bounding_box()[3:5] for piece, solid in solids.items()}
    for name, nest in _nests(sizes, design.board.stock.bed, _BED_GAP):
        placed = ((piece.name, solids[piece].translate((*at, 0))) for piece, at in nest.items())
        write_mesh(placed, folder / f"{name}.{ending}")
        files |= dict.fromkeys(nest, (f"{name}.{ending}", ""))
    return files


def _nests(sizes: Mapping[Piece, XY], room: XY, gap: float) -> Iterator[tuple[str, Nest]]:
    """Yield each file's name and pieces. A group has as many files as it fills sheets or beds."""
    groups = defaultdict(list)
    for piece in sorted(sizes, key=lambda piece: -round(sizes[piece][1], 1)):
        groups[piece.name.replace(" ", "-") if piece.group in LARGE else piece.group].append(piece)
    for name, members in groups.items():
        nests = list(_in_rows({piece: sizes[piece] for piece in members}, room, gap))
        for number, nest in enumerate(nests, 1):
            yield name if len(nests) == 1 else f"{name}-{number}", nest


def _in_rows(sizes: Mapping[Piece, XY], room: XY, gap: float) -> Iterator[Nest]:
    """A piece that is larger than the room gets a file of its own.

    >>> list(_in_rows({"a": (6, 3), "b": (6, 2), "c": (3, 2)}, (10, 4), 1))
    [{'a': (0.0, 0.0)}, {'b': (0.0, 0.0), 'c': (7.0, 0.0)}]
    """
    nest: dict[Piece, XY] = {}
    x = y = below = 0.0
    for piece, (width, height) in sizes.items():
        if x and x + width > room[0]:
            x, y = 0.0, below
        if nest and y + height > room[1]:
            yield nest
            nest, x, y, below = {}, 0.0, 0.0, 0.0
        nest[piece] = (x, y)
        x, below = x + width + gap, max(below, y + height + gap)
    yield nest


def _parts(kit: Kit, files: _Files) -> Iterator[tuple[str, ...]]:
    for piece in kit.pieces:
        file, stock = files.get(piece, ("", ""))
        lengths = (*size_of(piece.outline.bounds), piece.thickness)
        yield piece.name, file, " × ".join(millimetres(mm, 1) for mm in lengths), stock, piece.note


def _things_to_buy(board: Board) -> Iterator[Sequence[object]]:
    rules, marble = board.rules, f"{board.marble.diameter:g}"
    for color in PLAYER_COLORS:
        yield rules.marbles - rules.special_marbles, f"{color} marble", "", marble, "", "Glass"
        if special := rules.special_marbles:
            yield special, f"special {color} marble", "", marble, "", "Glass, and unlike the others"
    for faces, count in Counter(map(len, rules.dice)).items():
        note = f"With {faces} faces, for the stickers in artwork.pdf"
        yield count, "blank die", "", f"{DIE:g}", "", note

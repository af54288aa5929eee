"""Write a kit's folder: the pieces' files, the artwork, the parts list, guide and rules."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from murmel_sim.board.board import Board
from murmel_sim.board.layout import profile_of
from murmel_sim.board.values import XY
from murmel_sim.common.files.columns import columns_of, write_csv
from murmel_sim.common.tabletop.players import PLAYER_COLORS
from murmel_sim.workshop.checks.tries import Try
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
from murmel_sim.workshop.formats.paper import write_pages, write_pdf
from murmel_sim.workshop.formats.rules_sheet import rules_sheet
from murmel_sim.workshop.formats.svg import write_svg
from murmel_sim.workshop.pieces.design import Design
from murmel_sim.workshop.pieces.kit import Kit
from murmel_sim.workshop.pieces.outlines import size_of
from murmel_sim.workshop.pieces.piece import Piece
from murmel_sim.workshop.pieces.sizes import BED_MARGIN, millimetres, room_on
from murmel_sim.workshop.pieces.solids import lying

_LEAST_SHEET, _BED_GAP = 300.0, 4.0  # mm
_COLUMNS = ("quantity", "part", "file", "size_mm", "stock_mm", "note")

_Files = dict[Piece, tuple[str, str]]  # the file that each piece is in, and its stock's thickness


def write_kit(kit: Kit, tries: Sequence[Try], folder: Path, paper: str | None) -> None:
    design, made = kit.design, [piece for piece in kit.pieces if piece.group]
    if kit.kind == "print":
        files = _write_solids(design, made, folder, "3mf")
    else:
        files = _write_flat(kit, [piece for piece in made if not piece.is_bent], folder)
        plungers = design.plunger_pieces()  # for whoever would rather print them than sand them
        files |= _write_solids(design, [*(p for p in made if p.is_bent), *plungers], folder, "stl")
    write_pdf(artwork_of(design), folder / "artwork.pdf", paper)
    write_pages(guide_of(kit, tries), folder / "assembly.pdf")
    write_pages([rules_sheet(design.board)], folder / "rules.pdf")
    rows = [_COLUMNS, *_parts(kit, files), *_things_to_buy(design.board)]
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
    for name, nest in _nests(sizes, room_on(design.board.stock.bed), _BED_GAP):
        corners = {piece: (x + BED_MARGIN, y + BED_MARGIN, 0) for piece, (x, y) in nest.items()}
        placed = ((piece.name, solids[piece].translate(at)) for piece, at in corners.items())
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


def _parts(kit: Kit, files: _Files) -> Iterator[Sequence[object]]:
    alike = defaultdict(list)
    for piece in kit.pieces:
        alike[piece.listed_as, piece.note].append(piece)
    for (name, note), pieces in alike.items():
        names, stocks = zip(*(files.get(piece, ("", "")) for piece in pieces), strict=True)
        lengths = (*size_of(pieces[0].outline.bounds), pieces[0].thickness)
        size = " × ".join(millimetres(mm, 1) for mm in lengths)
        yield len(pieces), name, "; ".join(sorted(set(names))), size, stocks[0], note


def _things_to_buy(board: Board) -> Iterator[Sequence[object]]:
    rules, marble = board.rules, f"{board.marble.diameter:g}"
    for color in PLAYER_COLORS:
        yield rules.marbles - rules.special_marbles, f"{color} marble", "", marble, "", "Glass"
        if special := rules.special_marbles:
            yield special, f"special {color} marble", "", marble, "", "Glass, and unlike the others"
    for faces, count in Counter(map(len, rules.dice)).items():
        note = f"With {faces} faces, for the stickers in artwork.pdf"
        yield count, "blank die", "", f"{DIE:g}", "", note

"""One page on putting a kit together. Its pictures are drawn from the kit's own pieces."""

import textwrap
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.common.drawing.canvas import Backdrop, Box, Canvas, polygons
from murmel_sim.common.files.wording import shortened
from murmel_sim.render.board.folds import tilt_text
from murmel_sim.workshop.formats.paper import INK, PAPERS, TEXT
from murmel_sim.workshop.pieces.kit import Kit
from murmel_sim.workshop.pieces.outlines import areas_of, filled, rings_of, size_of
from murmel_sim.workshop.pieces.piece import Piece
from murmel_sim.workshop.pieces.sizes import CLEARANCE
from murmel_sim.workshop.pieces.solids import solid_of
from murmel_sim.workshop.pieces.stand import Stand

# The page is as wide as A4 and as long as Letter, so that it prints on both.
_PAGE = (0, 0, PAPERS["a4"][0], PAPERS["letter"][1])
_LEFT, _ROW, _LETTERS = 12.0, 4.2, 112
_WOOD, _FLOOR, _BASE, _MOVING, _MARBLE = "#e8cfa4", "#faf3e4", "#b9956a", "#f08a3c", "#9fd4f5"
_SEAM = "#1f6fd0"

_MAKING = {
    "cnc": (
        "Mill each file from wood of the thickness in parts.csv. TOP and BOTTOM layers are "
        "pockets of that depth. Drill the holes that are narrower than your cutter. Those in the "
        "corners line the wood up when you turn it over, from left to right."
    ),
    "laser": (
        "Engrave what is black, and then cut what is red. The kerf is allowed for. Glue the "
        "layers of each piece from layer 1 up. Islands go on their engraved outlines, by their "
        "numbers and dowels."
    ),
    "print": (
        "Print each file as it lies, with supports under bends only. Lower each piece's sockets "
        "onto its neighbours' keys, and glue the seams on a flat table. Sand off any step in the "
        "floor."
    ),
}
_CAUTION = "Nobody has built such a kit yet. Make test-piece first, to check the fits."

_Shape = tuple[BaseGeometry, str]  # with its colour


def guide_of(kit: Kit) -> Backdrop:
    return Backdrop(kit.design.board.name, _PAGE, 1, partial(_draw, kit))


def _draw(kit: Kit, canvas: Canvas) -> None:
    design = kit.design
    title = f"{shortened(design.board.name, 36)}: putting it together"
    canvas.text((_LEFT, 14), title, 6, INK, ha="left", weight="bold")
    _draw_plan(canvas, kit, (_LEFT, 28, 100, 168))
    _picture(canvas, "The stand, from the side", _side_view(kit), (108, 28, 198, 74))
    if design.plungers:
        closed, opened = (_through_a_plunger(kit, is_open) for is_open in (False, True))
        _picture(canvas, "A plunger rests on the base", closed, (108, 84, 198, 121))
        _picture(canvas, "A finger lifts it, until its ears stop it", opened, (108, 131, 198, 168))
    y = 176.0
    for number, step in enumerate(_steps(kit), 1):
        canvas.text((_LEFT, y), f"{number}.", TEXT, INK, ha="left", weight="bold")
        for line in textwrap.wrap(step, _LETTERS):
            canvas.text((_LEFT + 6, y), line, TEXT - 0.1, INK, ha="left")
            y += _ROW
        y += _ROW / 4
    canvas.text((_LEFT, y + 2), _CAUTION, TEXT, INK, ha="left", style="italic")


def _steps(kit: Kit) -> Iterator[str]:
    design, is_cut = kit.design, kit.kind != "print"
    yield _MAKING[kit.kind]
    if design.wood.folds and is_cut:
        yield "Print the bends' STL files, or mill them in 3D. Glue them in place on the stand."
    if design.wood.rims and is_cut:
        radius = design.board.edges.rim
        yield f"Sand each pocket's rim to a radius of {radius:g} mm. Sand nothing off forks' tips."
    if design.plungers:
        yield (
            "Sand each plunger to the sizes in parts.csv. "
            * is_cut
            + "Turn the board over, and drop each plunger into its own bore. It fits one way "
            f"round, and must fall by its own weight, with {CLEARANCE:g} mm of room on each side."
        )
    if design.hinges:
        yield (
            "Glue each lever on its pin, and put the pin through its hole. Where a lever has a "
            "tail, hold both at the same end of their travel, and glue the tail on from below."
        )
    if design.base:
        yield (
            "Lay the base on, and push the dowels through the corners. Fix it with screws or dabs "
            "of glue, clear of what moves."
        )
    yield "Slot the rails into the braces, and lay the board on them against their lips."
    yield f"Check the board with a level, as tenths of a degree matter. {tilt_text(design.board)}."
    yield (
        "Glue on artwork.pdf, and put its stickers on the dice and the chips. Each chip lies "
        "loose in the recess beside its ramp, so that players can exchange colours."
    )


def _draw_plan(canvas: Canvas, kit: Kit, box: Box) -> None:
    design = kit.design
    shapes = [(design.wood.outline, _WOOD), (design.lanes, _FLOOR), (design.recesses, _BASE)]
    shapes += [(plunger.head, _MOVING) for plunger in design.plungers]
    shapes += [(hinge.rotor.shape_at(hinge.rotor.angle), _MOVING) for hinge in design.hinges]
    put = _picture(canvas, "The board, from above", shapes, box)
    for plunger in design.plungers:
        x, y = shapely.get_coordinates(affinity.affine_transform(plunger.head.centroid, put))[0]
        canvas.text((x, y), design.pocket_labels[plunger.pocket.name], 2, INK)
    lowest = (p for p in kit.pieces if p.group in ("board", "bends") and p.z <= -design.under)
    if len(tiles := list(lowest)) > 1:
        for piece in tiles:
            outline = affinity.affine_transform(piece.outline, put)
            canvas.shape(polygons(rings_of(filled(outline))), edge=_SEAM, width=0.3, zorder=3)
            name = piece.name.removeprefix("board ").removeprefix("layer 1 ")
            backing = {"fc": "white", "ec": "none", "pad": 0.6}
            middle = (outline.centroid.x, outline.centroid.y)
            canvas.text(middle, name, 2.4, _SEAM, weight="bold", bbox=backing)


def _side_view(kit: Kit) -> list[_Shape]:
    stand = Stand(kit.design)
    return [(stand.rail(kit.design.wood.box[0]), _BASE), (stand.board, _WOOD)]


def _through_a_plunger(kit: Kit, is_open: bool) -> list[_Shape]:
    """Return a cut along the first plunger's ears, with its marble."""
    design = kit.design
    plunger, radius = design.plungers[0], design.board.marble.diameter / 2
    reach, lift = plunger.pocket.radius + 14, plunger.pocket.stroke * is_open
    line = shapely.LineString([plunger.along(-reach), plunger.along(reach)])

    def cut(piece: Piece, raised: float = 0.0) -> BaseGeometry:
        solid = solid_of(piece.within(line.buffer(2), ""))
        solid = solid.translate((-plunger.pocket.at[0], plunger.pocket.at[1], raised))
        rings = solid.rotate((0, 0, 90 - plunger.ears)).rotate((90, 0, 0)).slice(0).to_polygons()
        return shapely.MultiPolygon([shapely.Polygon(np.array(ring)) for ring in rings])

    marble = shapely.Point(0, plunger.pocket.depth - radius - lift).buffer(radius)
    parts = [(cut(design.board_piece()), _WOOD), (cut(design.base_piece()), _BASE)]
    room = shapely.Point(0, -max(design.height, 2 * radius + plunger.pocket.stroke)).buffer(0.01)
    moving = cut(plunger.piece(design.under), lift)
    return [*parts, (moving, _MOVING), (marble, _MARBLE), (room, "none")]


def _picture(canvas: Canvas, title: str, shapes: Sequence[_Shape], box: Box) -> list[float]:
    """Draw the shapes as large as fits the box. Returns the transform that takes them there."""
    bounds = shapely.GeometryCollection([shape for shape, _ in shapes]).bounds
    scale = min(room / mm for room, mm in zip(size_of(box), size_of(bounds), strict=True))
    put = [scale, 0, 0, scale, box[0] - scale * bounds[0], box[1] - scale * bounds[1]]
    canvas.text((box[0], box[1] - 3.5), title, TEXT, INK, ha="left", weight="bold")
    for shape, color in shapes:
        if color != "none" and (area := areas_of(affinity.affine_transform(shape, put), 0)):
            canvas.shape(polygons(rings_of(area)), color, INK, 0.1)
    return put

"""Two pages on putting a kit together and checking it. The pictures show its own pieces."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.common.drawing.canvas import Backdrop, Box, Canvas, polygons
from murmel_sim.common.files.wording import listed
from murmel_sim.render.board.folds import tilt_text
from murmel_sim.workshop.checks.tries import Try
from murmel_sim.workshop.formats.paper import INK, LEFT, PAGE, TEXT, draw_list, draw_title
from murmel_sim.workshop.pieces.kit import Kit
from murmel_sim.workshop.pieces.outlines import areas_of, filled, rings_of, size_of
from murmel_sim.workshop.pieces.piece import Piece
from murmel_sim.workshop.pieces.sizes import CLEARANCE
from murmel_sim.workshop.pieces.solids import solid_of
from murmel_sim.workshop.pieces.stand import Stand

_WOOD, _FLOOR, _BASE, _MOVING, _MARBLE = "#e8cfa4", "#faf3e4", "#b9956a", "#f08a3c", "#9fd4f5"
_SEAM = "#1f6fd0"

_MAKING = {
    "cnc": (
        "Mill each file from wood of the thickness in parts.csv. TOP and BOTTOM layers are "
        "pockets of that depth. Drill the holes that are narrower than your cutter. Those in the "
        "corners line the wood up when you turn it over, from left to right. Leave tabs on small "
        "pieces, and file them off."
    ),
    "laser": (
        "Engrave what is black, and then cut what is red, in the file's order. The kerf is "
        "allowed for. Glue the layers of each piece from layer 1 up. Islands go on their engraved "
        "outlines, by their numbers and dowels. Leave no glue in lanes or bores."
    ),
    "print": (
        "Print each file as it lies. Only bends, and the ears of plungers that lie on their tops, "
        "need supports. Lower each piece's sockets onto its neighbours' keys, and glue the seams "
        "on a flat table. Sand off any step in the floor."
    ),
}
_CAUTION = "Nobody has built such a kit yet. Make test-piece first, to check the fits."

_Shape = tuple[BaseGeometry, str]  # with its colour


def guide_of(kit: Kit, tries: Sequence[Try]) -> list[Backdrop]:
    pages = partial(_draw_pictures, kit), partial(_draw_steps, kit, tries)
    return [Backdrop(kit.design.board.name, PAGE, 1, page) for page in pages]


def _draw_pictures(kit: Kit, canvas: Canvas) -> None:
    design, stand = kit.design, Stand(kit.design)
    draw_title(canvas, design.board.name, "the pieces")
    _draw_plan(canvas, kit, (LEFT, 28, 128, 255))
    side = [(stand.rail(design.wood.box[0]), _BASE), (stand.board, _WOOD)]
    _picture(canvas, "A rail, with the board on it", side, (134, 28, 198, 62))
    _picture(
        canvas,
        "Brace 1, at the upper end",
        [(stand.brace(stand.legs[0]), _BASE)],
        (134, 74, 198, 108),
    )
    if design.plungers:
        closed, opened = (_through_a_plunger(kit, is_open) for is_open in (False, True))
        _picture(canvas, "A plunger rests on the base", closed, (134, 120, 198, 165))
        _picture(canvas, "A finger lifts it, until its ears stop it", opened, (134, 177, 198, 222))
    canvas.text((LEFT, 266), _CAUTION, TEXT, INK, ha="left", style="italic")


def _draw_steps(kit: Kit, tries: Sequence[Try], canvas: Canvas) -> None:
    draw_title(canvas, kit.design.board.name, "putting it together")
    y = draw_list(canvas, 28, "Steps", ((f"{n}.", step) for n, step in enumerate(_steps(kit), 1)))
    draw_list(canvas, y, "A check in two minutes", _checks(kit, tries))


def _steps(kit: Kit) -> Iterator[str]:
    design, is_cut = kit.design, kit.kind != "print"
    yield _MAKING[kit.kind]
    if design.wood.folds and is_cut:
        yield "Print the bends' STL files, or mill them in 3D. Glue them in place on the stand."
    yield from _sanding(kit)
    if design.plungers:
        yield (
            "Turn the board over, and drop a plunger into each bore, head first. The plan gives "
            f"its letter. It fits one way round, with {CLEARANCE:g} mm of room on each side."
        )
    if design.hinges:
        yield (
            "Glue each lever on its pin, and put the pin through its hole. Where a lever has a "
            "tail, hold both at the same end of their travel, and glue the tail on from below."
        )
    if design.base:
        yield (
            f"Lay the base on{', with its names outwards' * bool(design.plungers)}, and push the "
            "dowels through the corners. Fix it with screws or dabs of glue, clear of what moves."
        )
    yield (
        "Stand the braces in the order of their numbers, from the upper end, and slot the rails "
        "into them. Lay the board on the rails, between the braces' posts and against the lips."
    )
    yield f"Check the board with a level, as tenths of a degree matter. {tilt_text(design.board)}."
    yield (
        "Glue on artwork.pdf, and put its stickers on the dice and the chips. Each chip lies "
        "loose in the recess beside its ramp, so that players can exchange colours. rules.pdf "
        "tells how to play."
    )


def _sanding(kit: Kit) -> Iterator[str]:
    design, edges = kit.design, kit.design.board.edges
    if design.wood.rims and kit.kind != "print":
        yield (
            f"Round each pocket's rim to a radius of {edges.rim:g} mm, with 240-grit paper on a "
            f"fingertip. Stop when the rounding is {edges.rim:g} mm wide from above, and sand all "
            "rims alike."
        )
    shape = f"rounded to {edges.tip:g} mm" if edges.tip else "sharp"
    yield (
        f"The tips of forks come {shape}, as they were simulated. Take off burrs with one "
        "stroke of fine paper on each side, and no more: a lopsided tip favours one lane."
    )
    is_sloped = {plunger.letter: bool(plunger.pocket.gradient) for plunger in design.plungers}
    if kit.kind == "laser" and is_sloped:
        yield (
            "Print plungers.stl, which needs no sanding. Or else, as sheets come whole, rub each "
            "glued plunger's foot and top on flat paper until it has the sizes in parts.csv."
        )
    elif kit.kind == "cnc" and (sloped := sorted(filter(is_sloped.get, is_sloped))):
        yield (
            f"Sand the slope in parts.csv onto each plunger {listed(sloped)}, or print them from "
            "plungers.stl. Level plungers come off the mill finished."
        )


def _checks(kit: Kit, tries: Sequence[Try]) -> Iterator[tuple[str, str]]:
    if kit.design.plungers:
        yield "☐", "Lift each plunger. If it does not fall back, sand its side, and wax it."
    yield from (("☐", str(each)) for each in tries)
    yield (
        "",
        (
            "Each range holds 19 of 20 counts on simulated boards of other woods, with the usual "
            "errors of a workshop. If yours lies outside, count again, and check tilt, rims and "
            "tips. Then measure your wood on test-piece, and tune the tilt to it."
            if tries
            else "For the counts to expect, export the kit with its usual number of flights."
        ),
    )


def _draw_plan(canvas: Canvas, kit: Kit, box: Box) -> None:
    design = kit.design
    shapes = [(design.wood.outline, _WOOD), (design.lanes, _FLOOR), (design.recesses, _BASE)]
    shapes += [(plunger.head, _MOVING) for plunger in design.plungers]
    shapes += [(hinge.rotor.shape_at(hinge.rotor.angle), _MOVING) for hinge in design.hinges]
    put = _picture(
        canvas,
        "The board from above" + ", with each plunger's letter" * bool(design.plungers),
        shapes,
        box,
    )
    for plunger in design.plungers:
        x, y = shapely.get_coordinates(affinity.affine_transform(plunger.head.centroid, put))[0]
        canvas.text((x, y - 1.1), design.pocket_labels[plunger.pocket.name], 2, INK)
        canvas.text((x, y + 1.3), plunger.letter, 2.4, INK, weight="bold")
    lowest = (p for p in kit.pieces if p.group in ("board", "bends") and p.z <= -design.under)
    if len(tiles := list(lowest)) > 1:
        for piece in tiles:
            outline = affinity.affine_transform(piece.outline, put)
            canvas.shape(polygons(rings_of(filled(outline))), edge=_SEAM, width=0.3, zorder=3)
            name = piece.name.removeprefix("board ").removeprefix("layer 1 ")
            backing = {"fc": "white", "ec": "none", "pad": 0.6}
            middle = (outline.centroid.x, outline.centroid.y)
            canvas.text(middle, name, 2.4, _SEAM, weight="bold", bbox=backing)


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

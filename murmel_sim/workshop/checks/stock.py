"""The wood to choose, and wood that is too thin for its cuts or is left too thin to last."""

import math
from collections.abc import Iterator

import shapely

from murmel_sim.board.board import Board
from murmel_sim.board.layout import Layout, primitives
from murmel_sim.board.primitives import Pocket, Rotor, capsule
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.wording import counted
from murmel_sim.workshop.pieces.design import best_under, least_under
from murmel_sim.workshop.pieces.hinges import STRONG_SIDE, THINNEST_PIN, pin_of
from murmel_sim.workshop.pieces.kit import milled_sizes
from murmel_sim.workshop.pieces.outlines import areas_of
from murmel_sim.workshop.pieces.sizes import DEPTH_DECIMALS, millimetres
from murmel_sim.workshop.pieces.wood import CRUMB, Wood, lifted_pockets, spot_text

# In mm. These are rules of thumb for hardwood and plywood.
_THINNEST_WALL, _THINNEST_FLOOR = 1.5, 2.0
_LONGEST_TIP = 15.0  # Every fork ends in a short wedge that is thinner.


def chosen_stock(board: Board, for_hops: float) -> dict[str, float]:
    """Return the sizes that the file leaves open, where the usual ones are too small.

    Lanes go no deeper than the file's own ``thickness`` allows.
    """
    stock, given, sizes = board.stock, board._file.stock.model_fields_set, milled_sizes(board)
    for_pockets = max((p.deepest for p in primitives(board, Pocket)), default=0) + _THINNEST_FLOOR
    depth, thickness = stock.lane_depth, stock.thickness
    if "lane_depth" not in given:
        wanted = max(for_hops, math.ceil(board.marble.diameter / 2))
        room = math.floor(thickness - max(for_pockets, least_under(board, sizes)))
        depth = max(depth, min(wanted, room) if "thickness" in given else wanted)
    if "thickness" not in given:
        thickness = max(thickness, math.ceil(depth + max(for_pockets, best_under(board, sizes))))
    chosen = {"stock.lane_depth": depth, "stock.thickness": thickness}
    return {path: mm for path, mm in chosen.items() if mm != board.value(path)}


def stock_errors(layout: Layout) -> Iterator[Fault]:
    stock = layout.stock
    depth, cut = round(stock.lane_depth, DEPTH_DECIMALS), "the lanes are"
    if pocket := max(primitives(layout, Pocket), key=lambda each: each.deepest, default=None):
        depth = round(stock.lane_depth + pocket.deepest, DEPTH_DECIMALS)
        parts = f"lane_depth {stock.lane_depth:g} + its own {pocket.deepest:g}"
        cut = f"the pocket of {pocket.name} ({parts}) is"
    if round(stock.thickness, DEPTH_DECIMALS) <= depth:
        yield Fault(
            ("stock", "thickness"),
            f"wood {stock.thickness:g} mm thick is too thin: {cut} cut {millimetres(depth)} mm "
            "deep; use thicker wood, or a smaller stock.lane_depth",
        )


def stock_warnings(wood: Wood) -> Iterator[Fault]:
    for check in (_size_warnings, _lever_warnings, _strength_warnings, _bore_warnings):
        yield from check(wood)


def _size_warnings(wood: Wood) -> Iterator[Fault]:
    if wood.layout.stock.margin == 0:
        message = "with no margin, the outermost cuts break through the wood's edge"
        yield Fault(("stock", "margin"), message)
    depth, radius = wood.layout.stock.lane_depth, wood.layout.marble.diameter / 2
    if depth < radius:
        yield Fault(
            ("stock", "lane_depth"),
            f"lanes {depth:g} mm deep are shallower than the marble's radius of {radius:g} mm; "
            "the simulation has walls touch a marble at its equator, so real flights will differ",
        )


def _lever_warnings(wood: Wood) -> Iterator[Fault]:
    """One line for all levers, as they share their thickness."""
    for rotor in primitives(wood.layout, Rotor)[:1]:
        if (side := (rotor.thickness - pin_of(rotor)) / 2) < STRONG_SIDE - 1e-9:
            yield Fault(
                ("defaults", "wall_thickness"),
                f"levers {rotor.thickness:g} mm thick keep only {side:g} mm on each side of the "
                f"{pin_of(rotor):g} mm hole for the hinge, which is too thin for wood; use metal, "
                f"or a wall_thickness of {THINNEST_PIN + 2 * STRONG_SIDE:g} mm or more",
            )


def _bore_warnings(wood: Wood) -> Iterator[Fault]:
    for pocket in lifted_pockets(wood.layout):
        standing = capsule((pocket.at,), pocket.width).difference(wood.bores)
        if standing.area > CRUMB:
            yield Fault(
                pocket.path,
                f"a peg or a wall stands in the bore of {pocket.name}, so that no round plunger "
                "fits, and wood that stands alone there falls out; move it clear of the pocket",
            )


def _strength_warnings(wood: Wood) -> Iterator[Fault]:
    stock, deepest = wood.layout.stock, max(wood.cuts)
    if (floor := stock.thickness - deepest) < _THINNEST_FLOOR - 1e-9:
        yield Fault(
            ("stock", "thickness"),
            f"only {millimetres(floor)} mm of wood is left under the cut that is "
            f"{millimetres(deepest)} mm deep, and may break through; use wood of at least "
            f"{millimetres(deepest + _THINNEST_FLOOR)} mm",
        )
    if walls := sorted(_thin_walls(wood), key=lambda wall: -wall.length):
        spot, usual = walls[0].representative_point(), 2 * walls[0].area / walls[0].length
        more = f", and in {counted(len(walls) - 1, 'more spot')}" if walls[1:] else ""
        yield Fault(
            ("lanes",),
            f"a wall of wood about {millimetres(usual, 1)} mm thick stands at "
            f"{spot_text(wood.layout, (spot.x, spot.y))}{more}; under {_THINNEST_WALL:g} mm, wood "
            "breaks as it is cut, so leave more of it, or none",
        )


def _thin_walls(wood: Wood) -> list[shapely.Polygon]:
    """Return the thin wood that is long, or stands alone. Without a margin, the edge is no wall."""
    block = wood.outline if wood.layout.stock.margin else wood.outline.buffer(_LONGEST_TIP)
    standing, half = block.difference(wood.lanes), _THINNEST_WALL / 2 - 0.01
    strong = standing.buffer(-half).buffer(half + 0.05)
    return [
        thin
        for thin in areas_of(standing.difference(strong), 0.1).geoms
        if 2 * shapely.minimum_bounding_radius(thin) > _LONGEST_TIP or not thin.dwithin(strong, 0.1)
    ]

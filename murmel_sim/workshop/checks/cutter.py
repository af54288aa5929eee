"""Where a round cutter leaves wood that the simulated board does not have."""

from collections.abc import Iterator
from typing import NamedTuple

import shapely
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.geometry import free_space
from murmel_sim.board.primitives import rim_reach
from murmel_sim.common.files.fields import Fault
from murmel_sim.common.files.wording import counted
from murmel_sim.workshop.pieces.outlines import SLIVER_WIDTH, SPECK, areas_of, grown, reached_by
from murmel_sim.workshop.pieces.sizes import millimetres
from murmel_sim.workshop.pieces.wood import Wood, spot_text

_PATH = ("stock", "cutter")
_MOST_LISTED = 8


class _Leftover(NamedTuple):
    shape: BaseGeometry
    depth: float
    in_the_way: BaseGeometry


def cutter_warnings(wood: Wood) -> Iterator[Fault]:
    """A line for each leftover that a marble would meet, largest first, and one for the others."""
    leftovers = sorted(_leftovers(wood), key=lambda left: -round(left.shape.area, 1))
    harmful = [left for left in leftovers if left.in_the_way.area > SPECK]
    harmless = [left for left in leftovers if left.in_the_way.area <= SPECK]
    cutter = f"the {wood.layout.stock.cutter:g} mm cutter"
    for left in harmful[:_MOST_LISTED]:
        yield Fault(
            _PATH,
            f"{cutter} cannot reach {left.shape.area:,.1f} mm² of the cut "
            f"{millimetres(left.depth)} mm deep, at {_spot(wood, left.in_the_way)}; "
            "marbles would run into that wood, so use a thinner cutter there",
        )
    if unlisted := harmful[_MOST_LISTED:]:
        area = sum(left.shape.area for left in unlisted)
        more = f"{counted(len(unlisted), 'more spot')}, of {area:,.1f} mm² in all"
        yield Fault(_PATH, f"{cutter} leaves wood in the marbles' way in {more}")
    if harmless:
        yield Fault(
            _PATH,
            f"{cutter} leaves wood in {counted(len(harmless), 'tight spot')} that no marble can "
            f"touch, so flights are the same; the largest is at {_spot(wood, harmless[0].shape)}",
        )


def _leftovers(wood: Wood) -> Iterator[_Leftover]:
    layout = wood.layout
    marble, lane_depth = layout.marble.diameter, min(wood.cuts)
    through = {layout.stock.thickness: wood.bores}
    for depth, area in {**wood.cuts, **through}.items():
        cleared = reached_by(layout.stock.cutter, area)
        uncut = areas_of(area.difference(cleared)).geoms
        if not uncut:
            continue
        swept: BaseGeometry
        if depth in through:
            swept = area  # by the plunger
        elif depth == lane_depth and layout.stock.cutter <= marble:
            swept = shapely.Polygon()  # Wherever the marble fits, so does the cutter.
        elif depth == lane_depth:
            swept = grown(free_space(layout), marble / 2 - SLIVER_WIDTH)
        else:  # Only the marble's lower cap dips into a pocket.
            reach = rim_reach(marble, depth - lane_depth)
            swept = grown(free_space(layout).intersection(area), reach)
        yield from (_Leftover(shape, depth, shape & swept) for shape in uncut)


def _spot(wood: Wood, shape: BaseGeometry) -> str:
    point = shape.representative_point()
    return spot_text(wood.layout, (point.x, point.y))

"""What the workshop does with flat shapes."""

import math

import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.values import XY
from murmel_sim.common.drawing.canvas import Box

NOTHING: BaseGeometry = shapely.Polygon()
SLIVER_WIDTH, SPECK = 0.05, 0.05  # mm and mm²

# Curves are polygons, a little inside their circles. A cutter as wide as its pocket still fits.
_CUTTER_FIT = 0.999


def areas_of(shape: BaseGeometry, least: float = SPECK) -> shapely.MultiPolygon:
    """Return the shape without its lines, points and specks."""
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon([p for p in parts if p.geom_type == "Polygon" and p.area > least])


def filled(area: BaseGeometry) -> BaseGeometry:
    """Return it without its holes."""
    return shapely.union_all([shapely.Polygon(part.exterior) for part in areas_of(area).geoms])


def widest_circle(area: BaseGeometry) -> tuple[XY, float]:
    """Return the middle and the radius of the largest circle in the area."""
    middle, edge = shapely.maximum_inscribed_circle(areas_of(area, 0)).coords
    return (middle[0], middle[1]), math.dist(middle, edge)


def rings_of(area: BaseGeometry) -> list[list[XY]]:
    """Return the area's outlines, unclosed: anticlockwise if y is up, and islands clockwise."""
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(area)))
    return [[(x, y) for x, y in ring.coords[:-1]] for ring in rings]


def inner_first(area: BaseGeometry) -> list[list[XY]]:
    """Return the outlines of each of its members, with every one before those around it.

    A piece that is cut free may drop or shift, and nothing more can be cut from it.
    """
    members = (rings_of(areas_of(member, 0)) for member in shapely.get_parts(area))
    return [r for rings in members for r in sorted(rings, key=lambda r: shapely.Polygon(r).area)]


def size_of(box: Box) -> XY:
    return box[2] - box[0], box[3] - box[1]


def grown(shape: BaseGeometry, distance: float) -> BaseGeometry:
    return shape.buffer(distance, quad_segs=32)


def reached_by(cutter: float, area: BaseGeometry) -> BaseGeometry:
    """Return what a cutter of this diameter clears of the area, and a sliver more."""
    return grown(grown(area, -_CUTTER_FIT * cutter / 2), cutter / 2 + SLIVER_WIDTH)


def on_machine(shape: BaseGeometry, box: Box, corner: XY = (0, 0)) -> BaseGeometry:
    """Return it as a machine sees it: y uphill, with the box's lower left corner at this one.

    The board's y runs down the page, so its numbers as they are would cut a mirror image.
    """
    return affinity.affine_transform(shape, [1, 0, 0, -1, corner[0] - box[0], corner[1] + box[3]])

"""Layers as a DXF in mm. It finds the arcs again, which outlines keep as straight pieces."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely
from ezdxf import units, zoom
from ezdxf.filemanagement import new
from numpy.typing import NDArray

from murmel_sim.board.centre_line import GENTLE_TURN, PIECES_PER_HALF_CIRCLE
from murmel_sim.board.values import XY
from murmel_sim.workshop.circles import circle_through
from murmel_sim.workshop.formats.layers import BEAM, Layer
from murmel_sim.workshop.pieces.outlines import inner_first, rings_of

_SAME_POINT, _TOLERANCE = 1e-5, 0.01  # mm
_FEWEST_PIECES = 3  # of an arc


def write_dxf(layers: Sequence[Layer], path: Path, has_arcs: bool = False) -> None:
    """Without ``has_arcs``, only whole circles are round."""
    document = new("R2000", units=units.MM)  # the oldest with units, and so the most widely read
    space = document.modelspace()
    for name, color, area in layers:
        document.layers.add(name, color=color)
        # Points that all but coincide would read as zero-length lines in a CAM program.
        shapes = shapely.get_parts(shapely.get_parts(simple := area.simplify(_SAME_POINT)))
        on_layer = {"layer": name}
        areas = shapely.MultiPolygon([shape for shape in shapes if shape.area])
        for ring in inner_first(simple) if name == BEAM else rings_of(areas):
            if circle := _as_circle(ring):
                space.add_circle(*circle, dxfattribs=on_layer)
            else:
                corners = _with_bulges(ring) if has_arcs else [(x, y, 0) for x, y in ring]
                space.add_lwpolyline(corners, format="xyb", close=True, dxfattribs=on_layer)
        for line in (shape for shape in shapes if isinstance(shape, shapely.LineString)):
            space.add_line(line.coords[0], line.coords[-1], dxfattribs=on_layer)
    x0, y0, x1, y1 = shapely.GeometryCollection([layer.area for layer in layers]).bounds
    document.header["$EXTMIN"], document.header["$EXTMAX"] = (x0, y0, 0), (x1, y1, 0)
    space.reset_extents((x0, y0, 0), (x1, y1, 0))
    zoom.window(space, (x0, y0), (x1, y1))
    document.saveas(path)


def _as_circle(ring: list[XY]) -> tuple[XY, float] | None:
    """The centre and radius of a whole pocket or peg, which the simulation takes as round."""
    if len(ring) != 2 * PIECES_PER_HALF_CIRCLE:
        return None
    x, y = centre = np.mean(ring, axis=0)
    radii = np.linalg.norm(ring - centre, axis=1)
    return ((x, y), float(radii.mean())) if np.ptp(radii) < _SAME_POINT else None


def _with_bulges(ring: list[XY]) -> list[tuple[float, float, float]]:
    """Return its corners, each with the tangent of a quarter of the arc that follows, as in DXF.

    >>> len(_with_bulges(shapely.LineString([(0, 0), (9, 0)]).buffer(4, 24).exterior.coords[:-1]))
    4
    """
    straightened = shapely.LinearRing(ring).simplify(_TOLERANCE / 10)
    points = shapely.get_coordinates(straightened)[:-1] @ (1, 1j)
    # It begins with the longest piece, so that no arc is cut in two.
    points = np.roll(points, -int(abs(np.roll(points, -1) - points).argmax()))
    points, corners, start = np.append(points, points[0]), [], 0
    while start < len(points) - 1:
        pieces, turn = _first_arc(points[start:])
        corners.append((points[start].real, points[start].imag, math.tan(turn / 4)))
        start += pieces
    return corners


def _first_arc(points: NDArray[np.complexfloating]) -> tuple[int, float]:
    """Return the number of its pieces and its angle, which is 0 for one straight piece."""
    counts = range(_FEWEST_PIECES, len(points))
    if not counts or _turn(points[: counts[0] + 1]) is None:
        return 1, 0.0
    pieces = counts[bisect_left(counts, True, 1, key=lambda n: _turn(points[: n + 1]) is None) - 1]
    return pieces, _turn(points[: pieces + 1]) or 0.0


def _turn(points: NDArray[np.complexfloating]) -> float | None:
    """Return the angle of the arc that the points stand for, if they do, up to a half circle."""
    if not (circle := circle_through(points[0], points[len(points) // 2], points[-1])):
        return None
    spokes = points - circle[0]
    if abs(abs(spokes) - circle[1]).max() > _TOLERANCE:
        return None
    steps = np.angle(spokes[1:] / spokes[:-1])
    # A piece may sag further from a large arc, but only as one of several that are alike.
    longest = abs(steps).max()
    is_near = circle[1] * (1 - math.cos(longest / 2)) <= _TOLERANCE
    is_even = longest <= 2.1 * GENTLE_TURN and (abs(steps) > 0.9 * longest).sum() >= _FEWEST_PIECES
    turn = float(steps.sum())
    return turn if (is_near or is_even) and abs(turn) < 1.001 * math.pi else None

"""Pieces as solids. These have the board's y negated, as a machine has it."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
import shapely
from manifold3d import CrossSection, Manifold, OpType
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.primitives import Pocket
from murmel_sim.board.profile import Profile
from murmel_sim.workshop.pieces.outlines import areas_of, rings_of
from murmel_sim.workshop.pieces.piece import Bevel, Piece, Rims

# In mm.
_BEYOND = 1.0  # that a cut reaches out of its piece
_AIR = 0.1  # around a rim, which is taken off with it
_SAG = 0.01  # by which a bend's flat faces may miss its curve


def solid_of(piece: Piece) -> Manifold:
    """Return it finished, and unrolled."""
    low, top, voids = piece.z, piece.z + piece.thickness, []
    for side, depth, area in piece.cuts:
        ends = (top - depth, top + _BEYOND) if side == "top" else (low - _BEYOND, low + depth)
        voids.append(_prism(area, *ends))
    if isinstance(rims := piece.sanding, Rims):
        near = (p for p in rims.pockets if piece.outline.dwithin(shapely.Point(p.at), p.mouth))
        voids.append(union(map(_rim_sanding, near)) ^ _prism(rims.floor, low - _BEYOND, top))
    solid = Manifold.batch_boolean([_prism(piece.outline, low, top), *voids], OpType.Subtract)
    return _bevelled(solid, *piece.sanding) if isinstance(piece.sanding, Bevel) else solid


def in_place(piece: Piece, profile: Profile) -> Manifold:
    """Return it as it lies in the finished game, in the axes of the board's first panel."""
    solid = solid_of(piece)
    if piece.pose is not None:
        return solid.transform(piece.pose)
    if piece.is_bent:
        sharpest = max(abs(span.curvature) for span in profile.spans)
        solid = solid.refine_to_length(math.sqrt(8 * _SAG / sharpest))

    def folded(corners: Any) -> Any:
        return np.array([profile.in_space(x, -y, z) for x, y, z in corners]) * (1, -1, 1)

    return solid.warp_batch(folded) if len(profile.spans) > 1 else solid


def lying(piece: Piece, profile: Profile) -> Manifold:
    """Return it on a bed, with its box's corner at the origin.

    A bend lies on its two ends, and a sloping plunger on its top, which layers would terrace.
    """
    if piece.is_bent:
        upper, lower = (profile.in_space(0, y, piece.z) for y in piece.outline.bounds[1::2])
        _, along, up = np.subtract(lower, upper)
        solid = in_place(piece, profile).rotate((math.degrees(math.atan2(up, along)), 0, 0))
    elif isinstance(bevel := piece.sanding, Bevel) and bevel.pocket.gradient:
        slope = math.degrees(math.atan(bevel.pocket.gradient))
        solid = solid_of(piece).rotate((0, 0, -bevel.pocket.heading)).rotate((180 - slope, 0, 0))
    else:
        solid = solid_of(piece)
    return solid.translate(np.negative(solid.bounding_box()[:3]))


def union(solids: Iterable[Manifold]) -> Manifold:
    return Manifold.batch_boolean(list(solids), OpType.Add)


def _prism(area: BaseGeometry, low: float, high: float) -> Manifold:
    rings = [np.array(ring[::-1]) * (1, -1) for ring in rings_of(areas_of(area, 0))]
    return CrossSection(rings).extrude(high - low).translate((0, 0, low)) if rings else Manifold()


def _bevelled(solid: Manifold, pocket: Pocket, foot: float) -> Manifold:
    sin, cos = math.sin(math.radians(pocket.heading)), math.cos(math.radians(pocket.heading))
    down = (-pocket.gradient * sin, pocket.gradient * cos, -1.0)
    level = down[0] * pocket.at[0] - down[1] * pocket.at[1] + pocket.depth
    return solid.trim_by_plane(down, level / math.hypot(*down)).trim_by_plane((0, 0, 1), foot)


def _rim_sanding(pocket: Pocket) -> Manifold:
    """Return what rounding takes off a pocket's rim, and a little of the air around that."""
    angles = [math.radians(degrees) for degrees in range(0, 91, 10)]
    arc = [
        (pocket.mouth - pocket.rim * math.cos(a), pocket.rim * (math.sin(a) - 1)) for a in angles
    ]
    inside = pocket.radius - _AIR
    corner = CrossSection([[*arc, (pocket.mouth, _AIR), (inside, _AIR), (inside, -pocket.rim)]])
    return corner.revolve(96).translate((pocket.at[0], -pocket.at[1], 0))

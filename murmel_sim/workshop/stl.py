"""A watertight STL of the cut board.

All outlines are laid over each other, which divides the wood into level faces that share their
corners exactly. Upright sides then join each face to its lower neighbours.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely
import trimesh
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import InputError
from murmel_sim.workshop.workpiece import Workpiece, rings_of

# A power of two, so that an STL's 32-bit floats hold every corner exactly, up to 16 m.
_GRID = 2.0**-10
_BRIDGE_REACHES = (2.0**-5, 2.0**-4, 2.0**-3, 2.0**-2)

_Corner = tuple[float, float, float]
_Triangle = tuple[_Corner, _Corner, _Corner]
_Level = tuple[BaseGeometry, float]  # an area and its height


def write_stl(piece: Workpiece, path: Path) -> None:
    triangles = list(_relief_of(piece).triangles())
    for lever in piece.levers:
        triangles += _prism(piece.on_machine(lever.outline), piece.layout.stock.lane_depth)
    corners = np.array(triangles, np.float32).reshape(-1, 3)
    mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3))
    if not mesh.is_volume:
        raise InputError(
            "no watertight STL could be made of this board; write a .dxf, "
            "or move parts that barely touch by 0.1 mm"
        )
    mesh.export(path, file_type="stl")


class _Relief:
    """The wood's top as flat faces. The first level is all of it; later ones override it."""

    def __init__(self, levels: Sequence[_Level]) -> None:
        self.wood = levels[0][0]
        lines = shapely.union_all([area.boundary for area, _ in levels], grid_size=_GRID)
        self.faces = shapely.get_parts(shapely.polygonize(shapely.get_parts(lines)))
        self.heights = np.full(len(self.faces), levels[0][1])
        index = shapely.STRtree(self.faces)
        # By area: any one point of a face might lie on a hair of wood that the grid has closed.
        for area, height in levels[1:]:
            near = index.query(area, predicate="intersects")
            covered = shapely.area(shapely.intersection(self.faces[near], area))
            self.heights[near[covered > shapely.area(self.faces[near]) / 2]] = height

        self.left_of: dict[tuple[XY, XY], float] = {
            edge: height
            for face, height in zip(self.faces, self.heights, strict=True)
            for ring in rings_of(face)
            for edge in pairwise([*ring, ring[0]])
        }
        self.heights_at: defaultdict[XY, set[float]] = defaultdict(set)
        for (a, b), height in self.left_of.items():
            self.heights_at[a] |= {height, self.left_of.get((b, a), 0.0)}

    def pinches(self) -> set[XY]:
        """Where wood touches wood along an upright line only, as a peg can touch a wall."""
        sides = Counter(
            (a, step) for a, _, low, high in self._sides() for step in self._steps(a, low, high)
        )
        return {point for (point, _), count in sides.items() if count > 1}

    def triangles(self) -> Iterator[_Triangle]:
        """Yield the surface's triangles, each anticlockwise as seen from outside."""
        for face, height in zip(self.faces, self.heights, strict=True):
            for a, b, c in rings_of(shapely.constrained_delaunay_triangles(face)):
                yield (*a, height), (*b, height), (*c, height)
        middle = self.wood.centroid
        for a, b, low, high in self._sides():
            for below, above in self._steps(b, low, high):
                yield (*a, low), (*b, below), (*b, above)
            for below, above in self._steps(a, low, high):
                yield (*a, below), (*b, high), (*a, above)
            if (b, a) not in self.left_of:  # the underside, as a fan
                yield (middle.x, middle.y, 0), (*b, 0), (*a, 0)

    def _sides(self) -> Iterator[tuple[XY, XY, float, float]]:
        for (a, b), high in self.left_of.items():
            if (low := self.left_of.get((b, a), 0.0)) < high:
                yield a, b, low, high

    def _steps(self, point: XY, low: float, high: float) -> Iterator[tuple[float, float]]:
        """A side's upright edge, divided wherever another face meets it."""
        return pairwise(sorted(z for z in self.heights_at[point] if low <= z <= high))


def _prism(outline: BaseGeometry, height: float) -> Iterator[_Triangle]:
    face = shapely.set_precision(outline, _GRID)
    for a, b, c in rings_of(shapely.constrained_delaunay_triangles(face)):
        yield (*a, height), (*b, height), (*c, height)
        yield (*c, 0), (*b, 0), (*a, 0)
    for ring in rings_of(face):
        for a, b in pairwise([*ring, ring[0]]):
            yield (*a, 0), (*b, 0), (*b, height)
            yield (*a, 0), (*b, height), (*a, height)


def _relief_of(piece: Workpiece) -> _Relief:
    thickness, wood = piece.layout.stock.thickness, piece.on_machine(piece.outline)
    levels: list[_Level] = [(wood, thickness)]
    levels += [(piece.on_machine(area), thickness - depth) for depth, area in piece.cuts.items()]
    if piece.levers:
        levels.append((piece.on_machine(piece.hinge_holes), thickness - piece.hinge_depth))
    relief = _Relief(levels)
    # Four faces would share the edge at a pinch, so a speck of wood is left to bridge it.
    for reach in _BRIDGE_REACHES:
        if not (pinches := relief.pinches()):
            break
        for x, y in sorted(pinches):
            bridge = shapely.box(x - reach, y - reach, x + reach, y + reach).intersection(wood)
            levels.append((bridge, max(relief.heights_at[x, y])))
        relief = _Relief(levels)
    return relief

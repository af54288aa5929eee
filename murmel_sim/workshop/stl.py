"""A watertight STL of the cut board.

All outlines are laid over each other, which divides the wood into level faces that share their
corners exactly. Upright sides then join each face to its lower neighbours. A rounded rim is
rings of such faces, whose corners are lowered at the end.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import shapely
import trimesh
from numpy.typing import NDArray
from shapely.geometry.base import BaseGeometry

from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import Pocket, capsule
from murmel_sim.board.values import XY
from murmel_sim.common.files.problems import InputError
from murmel_sim.workshop.workpiece import Workpiece, rings_of

# A power of two, so that an STL's 32-bit floats hold every corner exactly, up to 16 m.
_GRID = 2.0**-10
_BRIDGE_REACHES = (2.0**-5, 2.0**-4, 2.0**-3, 2.0**-2)
_RIM_STEP = 4 * _GRID
_RIM_ANGLES = np.radians([15, 30, 45, 60, 75, 90])  # from a pocket's side

_Corner = tuple[float, float, float]
_Triangle = tuple[_Corner, _Corner, _Corner]
_Level = tuple[BaseGeometry, float]  # an area and its height


def write_stl(piece: Workpiece, path: Path) -> None:
    triangles = list(_relief_of(piece).triangles())
    of_wood = 3 * len(triangles)
    for lever in piece.levers:
        triangles += _prism(piece.on_machine(lever.outline), piece.layout.stock.lane_depth)
    corners = np.array(triangles, np.float32).reshape(-1, 3)
    _round_rims(piece, corners[:of_wood])
    mesh = trimesh.Trimesh(corners, np.arange(len(corners)).reshape(-1, 3))
    if not mesh.is_volume:
        raise InputError(
            "no watertight STL could be made of this board; write a .dxf, "
            "or move parts that barely touch by 0.1 mm"
        )
    mesh.export(path, file_type="stl")


class _Relief:
    """The wood's top as flat faces. The first level is all of it; later ones override it.

    ``creases`` only divide faces. A face of height 0 is a hole.
    """

    def __init__(self, levels: Sequence[_Level], creases: Sequence[BaseGeometry]) -> None:
        self.wood = levels[0][0]
        outlines = [area.boundary for area, _ in levels]
        lines = shapely.union_all([*outlines, *creases], grid_size=_GRID)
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
        has_holes = not self.heights.all()
        for face, height in zip(self.faces, self.heights, strict=True):
            for a, b, c in rings_of(shapely.constrained_delaunay_triangles(face)) if height else ():
                yield (*a, height), (*b, height), (*c, height)
                if has_holes:
                    yield (*c, 0), (*b, 0), (*a, 0)
        middle = self.wood.centroid
        for a, b, low, high in self._sides():
            for below, above in self._steps(b, low, high):
                yield (*a, low), (*b, below), (*b, above)
            for below, above in self._steps(a, low, high):
                yield (*a, below), (*b, high), (*a, above)
            if not has_holes and (b, a) not in self.left_of:  # A whole underside is a fan.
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
    if piece.bores:
        levels.append((piece.on_machine(piece.bores), 0.0))
    creases = [piece.on_machine(ring).intersection(wood) for ring in _rim_rings(piece)]
    relief = _Relief(levels, creases)
    # Four faces would share the edge at a pinch, so a speck of wood is left to bridge it.
    for reach in _BRIDGE_REACHES:
        if not (pinches := relief.pinches()):
            break
        for x, y in sorted(pinches):
            bridge = shapely.box(x - reach, y - reach, x + reach, y + reach).intersection(wood)
            levels.append((bridge, max(relief.heights_at[x, y])))
        relief = _Relief(levels, creases)
    return relief


def _rim_rings(piece: Workpiece) -> Iterator[BaseGeometry]:
    for pocket in primitives(piece.layout, Pocket):
        # Rings that are only a few steps of the grid apart would cross each other.
        apart = np.unique(np.round(pocket.rim * (1 - np.cos(_RIM_ANGLES)) / _RIM_STEP)) * _RIM_STEP
        for beyond in apart[apart > 0]:
            yield capsule((pocket.at,), pocket.width + 2 * beyond).boundary


def _round_rims(piece: Workpiece, corners: NDArray[np.float32]) -> None:
    """Lower those corners of the lanes' floor that lie on a rim onto its quarter circle."""
    floor = np.float32(piece.layout.stock.thickness - min(piece.cuts))
    on_floor = np.flatnonzero(corners[:, 2] == floor)
    for pocket in (pocket for pocket in primitives(piece.layout, Pocket) if pocket.rim):
        centre = piece.on_machine(shapely.Point(pocket.at)).coords[0]
        inside = pocket.mouth - np.linalg.norm(corners[on_floor, :2] - centre, axis=1)
        drop = pocket.rim - np.sqrt(pocket.rim**2 - inside.clip(0, pocket.rim) ** 2)
        # A rim as deep as its pocket keeps a trace of a side, so that no triangle vanishes.
        corners[on_floor, 2] -= np.minimum(drop, pocket.depth - 2 * _GRID).astype(np.float32)

"""What is printed on the wood in the 3D view. Whatever a lane or an edge would cut is left out."""

from collections.abc import Iterable
from statistics import fmean
from typing import Any

import numpy as np
import shapely
from matplotlib.path import Path
from shapely.geometry.base import BaseGeometry
from shapely.ops import nearest_points

from murmel_sim.board.geometry import floor_around_posts, geometry_of
from murmel_sim.board.layout import Layout, by_name, primitives, ramp_pockets, traps_of
from murmel_sim.board.primitives import Globe, Pad, Pocket, Post, ScoringArea
from murmel_sim.board.values import XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Box, Canvas, mixed, polygons
from murmel_sim.common.files.wording import shortened
from murmel_sim.render import palette
from murmel_sim.render.board import artwork, marks
from murmel_sim.render.board.free_spots import planet_radius_of

_CLEARANCE = 1.4  # mm from an edge, which is rounded
_SHRINKING = (1.0, 0.8, 0.62)
_EARTH_RADIUS, _LONGEST_NAME = 26, 16


class FreeWood:
    """The top of the wood, less what is already printed there."""

    def __init__(self, board: Layout, block: Box) -> None:
        top = shapely.box(*block).difference(floor_around_posts(board))
        self.free: BaseGeometry = top.buffer(-_CLEARANCE)

    def disc(self, near: XY, radius: float, within: float) -> tuple[XY, float] | None:
        """Take the nearest room for a disc, which may have to be smaller."""
        around = self._around(near, within + radius)
        for size in np.multiply(radius, _SHRINKING).tolist():
            if not (room := around.buffer(-size)).is_empty:
                spot = nearest_points(room, shapely.Point(near))[0]
                self.free = self.free.difference(spot.buffer(size + _CLEARANCE / 2))
                return (spot.x, spot.y), size
        return None

    def box(self, near: XY, size: XY, within: float) -> XY | None:
        """The same for a box, of just this size."""
        steps = np.linspace(-within, within, 25)
        spots = np.dstack(np.meshgrid(steps, steps)).reshape(-1, 2)
        spots = spots[np.argsort(np.hypot(*spots.T), kind="stable")] + near
        boxes: Any = shapely.box(*(spots - np.divide(size, 2)).T, *(spots + np.divide(size, 2)).T)
        shapely.prepare(around := self._around(near, within + max(size)))
        for k in np.flatnonzero(shapely.contains(around, boxes))[:1]:
            self.free = self.free.difference(boxes[k])
            return float(spots[k, 0]), float(spots[k, 1])
        return None

    def _around(self, at: XY, reach: float) -> BaseGeometry:
        return self.free.intersection(shapely.Point(at).buffer(reach, cap_style="square"))


def draw_wood_art(canvas: Canvas, board: Layout) -> None:
    """The canvas shows the block. The lanes have the floor's colour, which the view makes wood."""
    _draw_ground(canvas, board)
    wood, unit, ramps = FreeWood(board, canvas.view), canvas.unit, ramp_pockets(board)

    def write(text: str, near: XY, size: float, within: float, color: str = theme.TEXT) -> None:
        text = shortened(text, _LONGEST_NAME)
        for share, is_upright in ((s, upright) for s in _SHRINKING for upright in (False, True)):
            width, height = canvas.text_box(text, 1.12 * share * size)
            if at := wood.box(near, (height, width) if is_upright else (width, height), within):
                style = {"rotation": 90 * is_upright, "va": "center", "weight": "bold"}
                canvas.text(at, text, share * size, color, **style)
                return

    _draw_earth(canvas, board, wood)
    for ramp in ramps:
        x, y = ramp.at
        write(ramp.name, (x, y + 2.4 * ramp.radius), 6.5, 2 * ramp.radius + 12 * unit)
    pockets, traps, planets = by_name(board, Pocket), traps_of(board), {}
    for name, planet in by_name(board, Globe).items():
        (x, y), reach = pockets[planet.pocket].at, pockets[planet.pocket].radius
        near = planet.at or (x - 1.9 * reach, y - reach)
        if found := wood.disc(near, planet_radius_of(board), 1.5 * reach):
            artwork.draw_planet(canvas, *found, name, planet.color)
            planets[name] = found[0]
            if planet.pocket in traps:
                marks.draw_trap_sign(canvas, found[0], 0.7 * found[1] / unit)
    for name, (x, y) in planets.items():
        write(name, (x, y - 12 * unit), 4.6, 10 * unit, theme.MUTED)
    for name, start in by_name(board, Pad).items():
        write(name, (start.at[0], start.at[1] - start.width / 2), 5, 12 * unit, theme.MUTED)
    for area in primitives(board, ScoringArea):
        write(area.name, area.point(area.length + area.width / 2), 5, 10 * unit, theme.MUTED)


def _draw_earth(canvas: Canvas, board: Layout, wood: FreeWood) -> None:
    """As large as it fits, near the starts."""
    x, y = map(fmean, zip(*(start.at for start in primitives(board, Pad)), strict=True))
    for share in (1, 0.5, 0.25):
        radius = share * _EARTH_RADIUS * canvas.unit
        if found := wood.disc((x - 1, y - radius), radius, (canvas.right - canvas.left) / 2):
            return artwork.draw_earth(canvas, *found)
    return None


def _draw_ground(canvas: Canvas, board: Layout) -> None:
    geometry, areas = geometry_of(board), primitives(board, ScoringArea)
    artwork.draw_sky(canvas, shapely.union_all([area.shape for area in areas]).bounds, 0)
    marks.draw_auras(canvas, board)
    # Its edge is wide, so that no sky shows along the foot of a wall.
    canvas.shape(_paths([geometry.floor]), theme.FLOOR, theme.FLOOR, 1 / canvas.unit, zorder=3)
    obstacles = [geometry.barriers, *(post.shape for post in primitives(board, Post))]
    if not (standing := shapely.union_all(obstacles).buffer(-0.3)).is_empty:
        canvas.shape(_paths([standing]), palette.OBSTACLE, zorder=4)
    for area in areas:
        marks.draw_points(canvas, area, board.marble.diameter)
    for start in primitives(board, Pad):
        ring = 0.42 * board.marble.diameter
        canvas.circle(start.at, ring, edge=palette.paint_of(start.color), width=1.2, zorder=6)
    for pocket in primitives(board, Pocket):
        # It is darker than the marbles, which are to stand out.
        paint = palette.paint_of(pocket.color)
        dark = "#15111f" if pocket.color == "black" else mixed(paint, theme.SKY, 0.62)
        canvas.circle(pocket.at, pocket.radius, paint, zorder=5)
        canvas.circle(pocket.at, 0.8 * pocket.radius, dark, zorder=5)
        if pocket.color:
            symbol = palette.SYMBOLS[pocket.color]
            canvas.symbol(pocket.at, symbol, 0.36 * pocket.width, paint, zorder=7)


def _paths(areas: Iterable[BaseGeometry]) -> Path:
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(list(areas))))
    return polygons(list(ring.coords) for ring in rings)

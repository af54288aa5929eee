"""The one drawing of a board. Plots, films and the player page all start from it."""

import math
from collections.abc import Mapping
from functools import partial
from statistics import fmean

import shapely
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, by_name, primitives, ramp_pockets, traps_of
from murmel_sim.board.panels import folds_between
from murmel_sim.board.primitives import Globe, Launcher, Pad, Pocket, Post, ScoringArea
from murmel_sim.board.values import RAMP_COLORS, XY
from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.canvas import Backdrop, Canvas, mixed, polygons
from murmel_sim.common.files.wording import shortened
from murmel_sim.render import palette
from murmel_sim.render.board import artwork, marks
from murmel_sim.render.board.folds import draw_folds, draw_side_view, tilt_text
from murmel_sim.render.board.free_spots import (
    FreeSpots,
    place_planets,
    planet_radius_of,
    room_around,
)
from murmel_sim.render.board.levers import draw_levers, draw_swings
from murmel_sim.render.board.plungers import downhill_of, draw_plunger
from murmel_sim.render.board.solid import block_of, solid_of
from murmel_sim.render.board.view import FOOTER, HEADER, footer_of, unit_of, view_of
from murmel_sim.render.board.wood_art import draw_wood_art

RECONSTRUCTION = "A reconstruction: the real Murmel7 board's measurements are not published."
SHORT_NAME = 5  # letters that fit in a covering disc

_BACKING = {"boxstyle": "round,pad=0.15", "fc": theme.SKY, "ec": "none", "alpha": 0.6}
_LEGEND = {"black": "Black Hole", "gold": "Supernova"}
_TRAP_SIGN_RADIUS = 6.0
_NAME_SIZE, _NAME_IN_PLAY = 6.0, 7.5
_DIMMING = 0.35
_LONGEST_LABEL = 22


def backdrop_of(board: Layout, *, levers: bool = True, in_play: bool = False) -> Backdrop:
    """It is without ``levers`` for a caller that draws them at angles of its own.

    ``in_play``, it is dimmer than the marbles, and has its ramps' names where none can lie.
    """
    draw = partial(draw_board, board=board, levers=levers, in_play=in_play)
    name, unit = board.name, unit_of(board)
    printed = Backdrop(name, block_of(board), unit, partial(draw_wood_art, board=board))
    return Backdrop(name, view_of(board), unit, draw, partial(solid_of, board), printed)


def draw_board(canvas: Canvas, board: Layout, levers: bool, in_play: bool) -> None:
    draw_setting(canvas, board)
    if levers:
        draw_levers(canvas, board)
    if in_play:
        _draw_ramps_in_play(canvas, board)
    else:
        draw_ramps_and_planets(canvas, board, {})


def _draw_ramps_in_play(canvas: Canvas, board: Layout) -> None:
    ramps, radius = ramp_pockets(board), 0.75 * planet_radius_of(board)
    radii = {name: pocket.radius for name, pocket in by_name(board, Pocket).items()}
    spots = FreeSpots(board)
    for ramp in ramps:
        _draw_ramp(canvas, ramp, "")
        canvas.circle(ramp.at, ramp.radius, theme.SKY, alpha=_DIMMING, zorder=8)
        label = shortened(ramp.name, _LONGEST_LABEL)
        at = spots.off_the_floor(ramp.at, ramp.radius, canvas.text_box(label, _NAME_IN_PLAY))
        canvas.text(at, label, _NAME_IN_PLAY, weight="bold")
    _, planets = place_planets(board, radii, radius, spots)
    _draw_planets(canvas, board, planets, radius)
    for at in planets.values():
        canvas.circle(at, 1.02 * radius, theme.SKY, alpha=_DIMMING, zorder=8)
    _draw_traps(canvas, board, radii)


def _draw_traps(canvas: Canvas, board: Layout, radii: Mapping[str, float]) -> None:
    for name in traps_of(board):
        (x, y), aside = by_name(board, Pocket)[name].at, 0.9 * radii[name]
        marks.draw_trap_sign(canvas, (x - aside, y - aside), _TRAP_SIGN_RADIUS)


def draw_ramps_and_planets(canvas: Canvas, board: Layout, covered: Mapping[str, float]) -> None:
    """``covered`` gives the radius of a disc that the caller will draw over a ramp."""
    unit, pockets = canvas.unit, by_name(board, Pocket)
    radii = {name: max(pocket.radius, covered.get(name, 0)) for name, pocket in pockets.items()}
    planet_radius = planet_radius_of(board) * (0.65 if covered else 1)
    spots, planets = place_planets(board, radii, planet_radius)
    ramps = {ramp.name: ramp for ramp in ramp_pockets(board)}
    for name, ramp in ramps.items():
        _draw_ramp(canvas, ramp, "" if name in covered else name)
    _draw_traps(canvas, board, radii)
    _draw_planets(canvas, board, planets, planet_radius)
    _name_planets(canvas, spots, planets, planet_radius)
    for name, ramp in ramps.items():
        inside = len(name) <= SHORT_NAME if name in covered else _fits_inside(canvas, ramp, name)
        if not inside:
            label = shortened(name, _LONGEST_LABEL)
            at = spots.beside(ramp.at, radii[name], canvas.text_box(label, _NAME_SIZE))
            canvas.text(at, label, _NAME_SIZE, bbox=_BACKING)
    holes = [ramp for ramp in ramps.values() if ramp.color == "black"]
    if holes and not covered:
        x, y = fmean(hole.at[0] for hole in holes), fmean(hole.at[1] for hole in holes)
        size = (24 * unit, 15 * unit)
        if len(holes) == 2 and math.dist((x, y), holes[0].at) < 2 * holes[0].width:
            x, y = spots.choose([(x, y), (x, y - 30 * unit), (x, y + 30 * unit)], size)
        else:
            x, y = spots.beside(holes[0].at, holes[0].radius, size)
        for word, shift in (("BLACK", -4), ("HOLE", 4)):
            canvas.text((x, y + shift * unit), word, 6.5, weight="bold")


def draw_setting(canvas: Canvas, board: Layout) -> PathPatch:
    """Sky, Earth, lanes, folds, obstacles, compartments and captions. Returns the floor."""
    geometry = geometry_of(board)
    compartments = shapely.union_all([area.shape for area in primitives(board, ScoringArea)])
    artwork.draw_sky(canvas, compartments.bounds, footer_of(board))
    marks.draw_auras(canvas, board)
    outline = polygons(geometry.outlines)
    floor = canvas.shape(outline, theme.FLOOR, zorder=3)
    canvas.shape(outline, edge=palette.WALL, width=0.7, zorder=4)
    if rims := [Path.circle(p.at, p.mouth) for p in primitives(board, Pocket) if p.rim]:
        rounded = canvas.shape(Path.make_compound_path(*rims), palette.RIM, zorder=3.7)
        rounded.set_clip_path(floor)
    if folds_between(board):
        draw_folds(canvas, board)
        draw_side_view(canvas, board)
    if rings := list(shapely.get_rings(shapely.get_parts(geometry.barriers))):
        canvas.shape(polygons(list(ring.coords) for ring in rings), palette.OBSTACLE, zorder=4)
    if posts := [Path.circle(post.at, post.radius) for post in primitives(board, Post)]:
        canvas.shape(Path.make_compound_path(*posts), palette.OBSTACLE, zorder=4)
    draw_swings(canvas, board)
    _draw_earth(canvas, board)
    _draw_compartments(canvas, board)
    _draw_captions(canvas, board)
    return floor


def draw_marble(canvas: Canvas, at: XY, radius: float, color: str, label: str) -> None:
    canvas.circle(at, radius, color, edge=theme.SKY, width=0.6, zorder=10)
    if label:
        size = min(1, 2 / len(label)) * radius / canvas.unit
        canvas.text(at, label, size, theme.SKY, weight="bold", zorder=10)


def _draw_ramp(canvas: Canvas, ramp: Pocket, name: str) -> None:
    """The pocket with its colour's symbol, and the name if that fits inside."""
    assert ramp.color
    paint, (x, y), across = palette.COLORS[ramp.color], ramp.at, ramp.width
    is_gold, rim = ramp.color == "gold", 0.07 * across
    fill = {"black": "black", "gold": paint}.get(ramp.color) or mixed(paint, theme.SKY, 0.7)
    edge = mixed(paint, "white", 0.6) if is_gold else paint
    canvas.circle((x, y), (across - rim) / 2, fill, edge=edge, width=rim / canvas.unit, zorder=5)
    ink = theme.SKY if is_gold else paint
    if ramp.lift:
        seam = mixed(paint, theme.SKY, 0.35)
        draw_plunger(canvas, ramp.at, ramp.radius, downhill_of(ramp), edge, seam)
    canvas.symbol((x, y - 0.14 * across), palette.SYMBOLS[ramp.color], 0.3 * across, ink, zorder=5)
    if _fits_inside(canvas, ramp, name):
        canvas.text((x, y + 0.22 * across), name, _NAME_SIZE, theme.SKY if is_gold else theme.TEXT)


def _fits_inside(canvas: Canvas, ramp: Pocket, name: str) -> bool:
    return canvas.text_box(name, _NAME_SIZE)[0] < 0.7 * ramp.width


def _draw_planets(canvas: Canvas, board: Layout, where: Mapping[str, XY], radius: float) -> None:
    pockets = by_name(board, Pocket)
    for name, planet in by_name(board, Globe).items():
        ramp = pockets[planet.pocket]
        canvas.line([ramp.at, where[name]], palette.COLORS[planet.color], 1.3, zorder=4.5)
        artwork.draw_planet(canvas, where[name], radius, name, planet.color)


def _name_planets(canvas: Canvas, spots: FreeSpots, where: Mapping[str, XY], radius: float) -> None:
    unit = canvas.unit
    for name, (x, y) in where.items():
        label = shortened(name, _LONGEST_LABEL)
        candidates = (
            (x + shift * unit, y + side * (radius + 4.5 * unit))
            for side in (1, -1)
            for shift in (0, 3, -3, 5, -5, 8, -8, 14, -14)
        )
        canvas.text(spots.choose(candidates, canvas.text_box(label, 5.6)), label, 5.6)


def _draw_earth(canvas: Canvas, board: Layout) -> None:
    unit, pockets = canvas.unit, by_name(board, Pocket)
    radius = 24 * unit
    x, y = (canvas.left + canvas.right) / 2, canvas.top + (HEADER - 48) * unit
    artwork.draw_earth(canvas, (x, y), radius)
    canvas.text((x + radius + 9 * unit, y), "EARTH", 8, theme.ACCENT, ha="left", weight="bold")
    for name, start in by_name(board, Pad).items():
        sx, sy = start.at
        course = Path([(x, y), (sx, y + radius * 0.8), (sx, sy)], [Path.MOVETO, *[Path.CURVE3] * 2])
        canvas.shape(course, edge=theme.ACCENT, width=0.6, linestyle=(0, (1, 3)), zorder=1)
        paint, pad = palette.paint_of(start.color), 0.42 * board.marble.diameter
        if pocket := pockets.get(name):
            # It has no bright edge, which would make it a ramp.
            bottom, pad = mixed(theme.FLOOR, theme.SKY, 0.5), min(pad, 0.55 * pocket.radius)
            canvas.circle(start.at, pocket.radius, bottom, edge=palette.WALL, width=0.5, zorder=5)
            draw_plunger(canvas, start.at, pocket.radius, downhill_of(pocket), paint, palette.WALL)
        canvas.circle((sx, sy), pad, edge=paint, width=0.9, zorder=5)
        if start.color:
            canvas.symbol((sx, sy), palette.SYMBOLS[start.color], pad, paint, zorder=5)
        above = (sx, sy - min(start.width / 2, board.marble.diameter) - 6 * unit)
        canvas.text(above, shortened(name, 14), 5.6, theme.MUTED, bbox=_BACKING)


def _draw_compartments(canvas: Canvas, board: Layout) -> None:
    unit, areas = canvas.unit, primitives(board, ScoringArea)
    ends = [area.point(area.length) for area in areas]
    for area, end in zip(areas, ends, strict=True):
        name = area.name
        mouth = [area.point(0, side * area.width / 2) for side in (-1, 1)]
        canvas.line(mouth, palette.WALL, 0.5, alpha=0.7, zorder=4)
        marks.draw_points(canvas, area, board.marble.diameter)
        room = room_around(end, ends) / canvas.text_box("x", 1.1)[0]
        size = min(max(room / len(name), 0.6 * _NAME_SIZE), _NAME_SIZE)
        label = shortened(name, round(min(max(room / size, 3), _LONGEST_LABEL)))
        canvas.text((end[0], area.shape.bounds[3] + 6 * unit), label, size, theme.MUTED)


def _draw_captions(canvas: Canvas, board: Layout) -> None:
    unit, middle = canvas.unit, (canvas.left + canvas.right) / 2
    left, title = canvas.left + 14 * unit, shortened(board.name, 32)
    room = middle - 36 * unit - left
    size = min(17, 17 * room / (1.15 * canvas.text_box(title, 17)[0]))
    canvas.text((left, canvas.top + 24 * unit), title, size, ha="left", weight="bold")
    lean = f", side tilt {board.side_tilt:g}°" if board.side_tilt else ""
    facts = f"{tilt_text(board)}{lean}, {board.marble.diameter:g} mm marbles"
    canvas.text((left, canvas.top + 41 * unit), facts, 6.2, theme.MUTED, ha="left")
    _draw_scale_bar(canvas)

    foot = canvas.bottom - (footer_of(board) - FOOTER) * unit
    heading = (middle, foot - 46 * unit)
    canvas.text(heading, "\u00a0".join("MILKY\u00a0WAY"), 8, theme.VIOLET, weight="bold")
    used = {site.color for site in primitives(board, Launcher)}
    used |= {globe.color for globe in primitives(board, Globe)}
    labels = {color: _LEGEND.get(color, color) for color in RAMP_COLORS if color in used}
    labels |= {"trap": "trap"} if traps_of(board) else {}
    lifted = [pocket for pocket in primitives(board, Pocket) if pocket.lift]
    labels |= {"lifts": "lifts"} if lifted else {}
    widths = [canvas.text_box(label, 6.2)[0] + 20 * unit for label in labels.values()]
    x, y = middle - sum(widths) / 2 + 8 * unit, foot - 26 * unit
    for (color, label), width in zip(labels.items(), widths, strict=True):
        if color == "trap":
            marks.draw_trap_sign(canvas, (x, y), 4.2)
        elif color == "lifts":
            pointer = 0 if any(pocket.gradient for pocket in lifted) else None
            canvas.circle((x, y), 3.8 * unit, edge=theme.MUTED, width=0.6, zorder=5)
            draw_plunger(canvas, (x, y), 3.8 * unit, pointer, theme.MUTED, theme.MUTED)
        else:
            canvas.symbol(
                (x, y), palette.SYMBOLS[color], 6.5 * unit, palette.COLORS[color], zorder=5
            )
        canvas.text((x + 7 * unit, y), label, 6.2, theme.MUTED, ha="left")
        x += width
    if "murmel7" in board.name.casefold():
        canvas.text((middle, foot - 11 * unit), RECONSTRUCTION, 5.6, theme.MUTED)


def _draw_scale_bar(canvas: Canvas) -> None:
    unit = canvas.unit
    lengths = (digit * 10**power for power in range(4) for digit in (1, 2, 5))
    length = max(length for length in lengths if length <= 70 * unit)
    right, y = canvas.right - 14 * unit, canvas.top + 28 * unit
    ends = [(right - length, y - 2 * unit), (right - length, y), (right, y), (right, y - 2 * unit)]
    canvas.line(ends, theme.MUTED, 0.6, zorder=5)
    canvas.text((right - length / 2, y - 6 * unit), f"{length} mm", 5.6, theme.MUTED)

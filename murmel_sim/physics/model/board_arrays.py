"""A board as the plain arrays that the compiled loop reads."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from murmel_sim.board.geometry import Geometry, checkpoints, geometry_of
from murmel_sim.board.layout import Layout, by_name, gravity, primitives, profile_of, ramp_pockets
from murmel_sim.board.primitives import Launcher, Pad, Pocket, ScoringArea
from murmel_sim.board.settings import GRAVITY
from murmel_sim.board.values import MAX_ACROSS
from murmel_sim.physics.jit.kernel import records
from murmel_sim.physics.model.plane import Plane, plane_of
from murmel_sim.physics.model.state import QUIET_DISTANCE, Constants, ObstacleRow, Site, SpanRow

STEP = 0.0005

_TRAP_MARGIN = 0.3 * GRAVITY  # more than the long steps of a trapped marble can add to its energy
_HINGE_PLAY = 0.2  # mm
_QUIET_TIME = 0.15
_LONGEST_QUIET_TIME = 2.0
_MOST_CELLS_ACROSS = 256
_MOST_PIXELS_ACROSS = 600
_AT_ONCE = 128  # obstacles; a long diagonal's box holds every cell


@dataclass(frozen=True, eq=False)
class BoardArrays:
    """Picklable, and shared by threads: nothing writes to it."""

    plane: Plane
    place_names: tuple[str, ...]
    constants: Any
    sites: Any
    spans: Any
    obstacles: Any
    cell_starts: Any
    cell_obstacles: Any
    cell_distances: Any
    checkpoint_names: tuple[str, ...]
    checkpoints: Any

    @cached_property
    def ramps(self) -> int:
        return int(self.constants[0].ramps)

    @cached_property
    def pockets(self) -> int:
        return int(self.constants[0].pockets)

    @cached_property
    def step(self) -> float:
        return float(self.constants[0].step)

    @cached_property
    def disc(self) -> Any:
        radius = self.constants[0].radius / self.constants[0].pixel
        return np.sqrt(radius**2 - np.arange(int(radius) + 1) ** 2).astype(np.int64)

    @property
    def raster_shape(self) -> tuple[int, int]:
        c = self.constants[0]
        return (math.ceil(c.rows * c.cell / c.pixel), math.ceil(c.columns * c.cell / c.pixel))

    @property
    def lever_names(self) -> list[str]:
        return [rotor.name for rotor, _ in self.plane.rotors]

    def name_of(self, place: int) -> str | None:
        return self.place_names[place] if place >= 0 else None


@lru_cache(maxsize=8)
def arrays_of(board: Layout, step: float = STEP) -> BoardArrays:
    geometry = geometry_of(board)
    plane = plane_of(board)
    constants = _constants(board, geometry, step)
    obstacles = _obstacles(plane)
    pockets = numbered_pockets(board)
    by_hand = [pad for pad in primitives(board, Pad) if pad.name not in by_name(board, Pocket)]
    sites: list[Launcher | ScoringArea] = [*pockets, *primitives(board, ScoringArea), *by_hand]
    names, site_records = tuple(site.name for site in sites), _sites(board, sites)
    grid, circles = _grid_of(constants[0], obstacles), checkpoints(board)
    rows = np.array([(*circle.at, circle.radius) for circle in circles]).reshape(-1, 3)
    return BoardArrays(
        plane,
        names,
        constants,
        site_records,
        _spans(board),
        obstacles,
        *grid,
        tuple(c.name for c in circles),
        rows,
    )


def numbered_pockets(board: Layout) -> list[Pocket]:
    """In the order of their sites."""
    return sorted(primitives(board, Pocket), key=lambda pocket: not pocket.is_ramp)


def _constants(board: Layout, geometry: Geometry, step: float) -> Any:
    constants = records(Constants, 1)
    c: Constants = constants[0]
    c.step, c.radius = step, board.marble.diameter / 2
    c.gx, c.gy, c.gz = gravity(board)
    c.marble_bounce, c.marble_friction = board.marble.bounce, board.marble.friction
    c.floor_bounce, c.floor_friction = board.floor.bounce, board.floor.friction
    c.rolling_resistance = board.floor.rolling_resistance
    c.roughness, c.rim = math.radians(board.wall.roughness), board.edges.rim
    profile = profile_of(board)
    panels = [-100 * MAX_ACROSS, *(span.begin for span in profile.spans[1:])]
    c.quiet_time = max(_quiet_time(c, *profile.gravity_at(y)) for y in panels)
    c.ramps, c.pockets = len(ramp_pockets(board)), len(primitives(board, Pocket))
    c.compartments = len(primitives(board, ScoringArea))

    c.left, c.top, right, bottom = geometry.floor.bounds
    across = max(right - c.left, bottom - c.top)
    c.cell = max(c.radius / 2, across / _MOST_CELLS_ACROSS)
    c.columns, c.rows = math.ceil((right - c.left) / c.cell), math.ceil((bottom - c.top) / c.cell)
    c.reach = c.radius / 2
    c.pixel = max(c.radius / 4.5, across / _MOST_PIXELS_ACROSS)
    return constants


def _quiet_time(c: Constants, gx: float, gy: float, gz: float) -> float:
    """On a gentle slope, long enough that the top of an uphill roll is not taken for rest."""
    acceleration = 5 / 7 * (math.hypot(gx, gy) + c.rolling_resistance * gz)
    if acceleration <= 0:
        return _QUIET_TIME
    # At worst the marble climbs the quiet distance, and comes back twice as far.
    turning = (1 + math.sqrt(2)) * math.sqrt(2 * QUIET_DISTANCE / acceleration)
    return min(max(_QUIET_TIME, 1.1 * turning), _LONGEST_QUIET_TIME)


def _spans(board: Layout) -> Any:
    begins, turned, curvature, *_ = np.array(profile_of(board).spans).T
    spans = records(SpanRow, len(begins))
    spans.begin, spans.end = [-math.inf, *begins[1:]], [*begins[1:], math.inf]
    spans.turned, spans.curvature = turned, curvature
    return spans


def _sites(board: Layout, sites: list[Launcher | ScoringArea]) -> Any:
    places = records(Site, len(sites))
    for site, place in zip(sites, places, strict=True):
        (place.x, place.y), place.radius = site.at, site.width / 2
        place.heading = heading = math.radians(site.heading)
        place.sine, place.cosine = math.sin(heading), math.cos(heading)
        if isinstance(site, ScoringArea):
            place.length, place.trap_energy = site.length, _energy_to_roll_out(board, site)
            continue
        place.speed, place.speed_spread = site.hand.speed, site.hand.speed_spread
        place.aim_spread = math.radians(site.hand.aim_spread)
        place.seat_x, place.seat_y, place.seat_z = seat_of(board, site)
        if isinstance(site, Pocket):
            place.radius, place.depth = site.mouth, site.depth
            place.trap_energy = _energy_to_climb_out(board, site)
            if site.lift:
                place.has_plunger, place.gradient, place.stroke = True, site.gradient, site.stroke
                place.play = site.play
                place.seconds, place.seconds_spread = site.lift.seconds, site.lift.seconds_spread
    return places


def seat_of(board: Layout, site: Launcher) -> tuple[float, float, float]:
    """The centre of a marble that is ready to be sent off."""
    diameter = board.marble.diameter
    if not isinstance(site, Pocket):
        return (*site.at, diameter / 2)
    spot = site.seat(diameter, profile_of(board).gravity_at(site.at[1]))
    return (*spot, site.height_at(spot, diameter))


def _energy_to_roll_out(board: Layout, area: ScoringArea) -> float:
    """Energies are compared on one panel, so no marble counts as trapped across a fold."""
    profile, (_, top, _, bottom) = profile_of(board), area.shape.bounds
    if profile.span_at(top) != profile.span_at(bottom) or profile.span_at(top).curvature:
        return -math.inf
    gx, gy, gz = profile.gravity_at(top)
    corners = (area.point(0, side * area.width / 2) for side in (-1, 1))
    return min(-gx * x - gy * y for x, y in corners) - gz * board.marble.diameter / 2 - _TRAP_MARGIN


def _energy_to_climb_out(board: Layout, pocket: Pocket) -> float:
    """The lowest way out is plumb above the rim's downhill point."""
    (x, y), (gx, gy, gz) = pocket.at, profile_of(board).gravity_at(pocket.at[1])
    rim = -gx * x - gy * y - math.hypot(gx, gy) * pocket.mouth + gz * pocket.rim
    return rim + GRAVITY * (board.marble.diameter / 2 + pocket.rim) - _TRAP_MARGIN


def _obstacles(plane: Plane) -> Any:
    """In the order of the Space's shapes, and then the disc that each lever can sweep."""
    discs = [(tip.at, tip.radius, tip.surface) for tip in plane.tips]
    discs += [(post.at, post.radius, surface) for post, surface in plane.posts]
    discs += [(rotor.at, rotor.reach + _HINGE_PLAY, surface) for rotor, surface in plane.rotors]
    rows = [
        (*p.before, *p.start, *p.end, *p.after, 0.0, *p.curve, *p.surface[1:]) for p in plane.pieces
    ]
    rows += [(*4 * at, radius, 0.0, 0.0, 0.0, *surface[1:]) for at, radius, surface in discs]
    before_x, before_y, x, y, end_x, end_y, after_x, after_y, radius, *curve, e, u = np.array(
        rows
    ).T
    obstacles = records(ObstacleRow, len(rows))
    obstacles.x, obstacles.y, obstacles.radius = x, y, radius
    obstacles.bounce, obstacles.friction = e, u
    obstacles.before_x, obstacles.before_y = before_x - x, before_y - y
    obstacles.after_x, obstacles.after_y = after_x - end_x, after_y - end_y
    obstacles.dx, obstacles.dy = end_x - x, end_y - y
    obstacles.curve_x, obstacles.curve_y, obstacles.curve_radius = curve
    squared = obstacles.dx**2 + obstacles.dy**2
    np.divide(1, squared, out=obstacles.inverse_length_squared, where=squared > 0)
    return obstacles


def _grid_of(c: Constants, obstacles: Any) -> tuple[Any, Any, Any]:
    """Which walls and pegs a marble in each cell of a coarse grid may touch.

    That is where each cell's part of one list begins, that list of obstacles, and their distances
    from the cell's middle. The nearest obstacle comes first.
    """
    firsts = range(0, len(obstacles), _AT_ONCE)
    parts = [_cells_near(c, obstacles[first : first + _AT_ONCE], first) for first in firsts]
    cell, obstacle, distance = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort((distance, cell))
    cell_starts = np.searchsorted(cell[order], np.arange(c.rows * c.columns + 1))
    return cell_starts.astype(np.int32), obstacle[order].astype(np.int32), distance[order]


def _cells_near(c: Constants, obstacles: Any, first_number: int) -> tuple[Any, Any, Any]:
    """Cells, the obstacles that are near them, and how near."""
    x, y, dx, dy = obstacles.x - c.left, obstacles.y - c.top, obstacles.dx, obstacles.dy
    reach = obstacles.radius + c.radius + c.reach + c.cell / math.sqrt(2)

    def cells_along(begin: Any, length: Any, count: int) -> tuple[Any, Any]:
        ends = (begin + np.minimum(length, 0) - reach, begin + np.maximum(length, 0) + reach)
        first, last = (np.clip(end // c.cell, 0, count - 1).astype(int) for end in ends)
        return first, last - first + 1

    # Every cell of each obstacle's box, then only those that are near enough.
    (left, width), (top, height) = cells_along(x, dx, c.columns), cells_along(y, dy, c.rows)
    areas = width * height
    k = np.repeat(np.arange(len(obstacles)), areas)
    down, across = np.divmod(np.arange(len(k)) - (np.cumsum(areas) - areas)[k], width[k])
    row, column = top[k] + down, left[k] + across
    to_x, to_y = (column + 0.5) * c.cell - x[k], (row + 0.5) * c.cell - y[k]
    along = np.clip((to_x * dx[k] + to_y * dy[k]) * obstacles.inverse_length_squared[k], 0, 1)
    from_axis = np.hypot(to_x - along * dx[k], to_y - along * dy[k])
    near, cell = from_axis <= reach[k], row * c.columns + column
    return cell[near], first_number + k[near], (from_axis - obstacles.radius[k])[near]

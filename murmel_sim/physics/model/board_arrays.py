"""A board as the plain arrays that the compiled loop reads."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from murmel_sim.board.geometry import Geometry, checkpoints, geometry_of, seat_of
from murmel_sim.board.layout import (
    Layout,
    by_name,
    gravity,
    primitives,
    profile_of,
    ramp_pockets,
)
from murmel_sim.board.primitives import Launcher, Pad, Pocket, ScoringArea
from murmel_sim.board.settings import GRAVITY
from murmel_sim.board.values import MAX_ACROSS
from murmel_sim.physics.jit.kernel import records
from murmel_sim.physics.model.grid import grid_of
from murmel_sim.physics.model.plane import Plane, plane_of
from murmel_sim.physics.model.state import (
    NONE,
    QUIET_DISTANCE,
    Constants,
    Site,
    SpanRow,
)

STEP = 0.0005

_TRAP_MARGIN = 0.3 * GRAVITY  # more than the long steps of a trapped marble can add to its energy
_QUIET_TIME = 0.15
_LONGEST_QUIET_TIME = 2.0
_MOST_CELLS_ACROSS = 256
_MOST_PIXELS_ACROSS = 600


@dataclass(frozen=True, eq=False)
class BoardArrays:
    """Picklable, and shared by threads: nothing writes to it."""

    plane: Plane
    place_names: tuple[str, ...]
    constants: Any
    sites: Any
    spans: Any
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

    @cached_property
    def numbers(self) -> dict[str | None, int]:
        """Of the sites, by their names."""
        return {None: NONE} | {name: number for number, name in enumerate(self.place_names)}

    @cached_property
    def lever_names(self) -> list[str]:
        return [rotor.name for rotor, _ in self.plane.rotors]

    def name_of(self, place: int) -> str | None:
        return self.place_names[place] if place >= 0 else None


@lru_cache(maxsize=8)
def arrays_of(board: Layout, step: float = STEP) -> BoardArrays:
    geometry = geometry_of(board)
    plane = plane_of(board)
    constants = _constants(board, geometry, step)
    pockets = numbered_pockets(board)
    by_hand = [pad for pad in primitives(board, Pad) if pad.name not in by_name(board, Pocket)]
    sites: list[Launcher | ScoringArea] = [*pockets, *primitives(board, ScoringArea), *by_hand]
    names, site_records = tuple(site.name for site in sites), _sites(board, sites)
    grid, circles = grid_of(constants[0], plane.obstacles), checkpoints(board)
    rows = np.array([(*circle.at, circle.radius) for circle in circles]).reshape(-1, 3)
    return BoardArrays(
        plane,
        names,
        constants,
        site_records,
        _spans(board),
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
        place.seat_x, place.seat_y, place.seat_z = seat_of(board, site.name)
        if isinstance(site, Pocket):
            place.radius, place.depth = site.mouth, site.depth
            place.trap_energy = _energy_to_climb_out(board, site)
            if site.lift:
                place.has_plunger, place.gradient, place.stroke = True, site.gradient, site.stroke
                place.play = site.play
                place.seconds, place.seconds_spread = site.lift.seconds, site.lift.seconds_spread
    return places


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

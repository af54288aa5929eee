"""The board as a pymunk Space that a user can reach into, driven step by step from Python."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pymunk
import shapely

from murmel_sim.board.board import Board
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import Layout, by_name, places
from murmel_sim.board.primitives import Pad
from murmel_sim.board.values import XY
from murmel_sim.common.files.arguments import expect, seed_or_new
from murmel_sim.common.files.fields import parse_number, two_of
from murmel_sim.common.files.problems import InputError, quote
from murmel_sim.physics.chipmunk import space
from murmel_sim.physics.flight import Flight, flight_from, positive_seconds
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.model.state import ESCAPED, SEATED
from murmel_sim.physics.placing import (
    Resting,
    centre_at,
    place_or_point,
    settled,
    spots,
    start_name,
)
from murmel_sim.physics.solver.classify import classify
from murmel_sim.physics.solver.loop import LONGEST_FLIGHT
from murmel_sim.physics.solver.open_simulation import OpenSimulation
from murmel_sim.physics.solver.player_actions import draw_throw, is_blocked, launch, release

_FASTEST = 10_000  # mm/s, as for a board's hand
_TOUCH = 0.05  # mm of overlap, which marbles at rest may have


class WorldMarble:
    """A marble in a `World`. ``body`` and ``shape`` are pymunk's own, and may be changed."""

    def __init__(self, body: pymunk.Body, shape: pymunk.Circle, ball: Any) -> None:
        self.body, self.shape, self._ball, self._radius = body, shape, ball, shape.radius

    @property
    def z(self) -> float:
        """The height of its centre above the board's surface."""
        return float(self._ball.z)

    @property
    def spin(self) -> tuple[float, float, float]:
        """About x, y and z, in radians a second."""
        x, y = (float(s) / self._radius for s in (self._ball.sx, self._ball.sy))
        return (x, y, self.body.angular_velocity)

    def __repr__(self) -> str:
        return f"<Marble at {self.body.position.x:.1f}, {self.body.position.y:.1f}>"


class World:
    """A board with its `pymunk.Space`, in mm, s and grams. What is done to ``space`` counts.

    The same seed and launch give the flight that `fly` gives, but without its shortcuts.

    >>> from murmel_sim import load_board
    >>> world = World(load_board("murmel7"), seed=7)
    >>> seated, launched = world.place("a2"), world.launch("earth2")
    >>> world.run()
    >>> world.flight().before[1].place
    'a2'
    """

    # The collision types of its shapes.
    MARBLE, WALL, PEG, LEVER = space.MARBLE, space.WALL, space.PEG, space.LEVER

    def __init__(self, board: Board, *, seed: int | None = None) -> None:
        expect(board, Layout, "a board from load_board()")
        self.board, self.seed = board, seed_or_new(seed)
        self._arrays = arrays_of(board)
        self._open = OpenSimulation(self._arrays, self.seed)
        self._marbles: dict[int, WorldMarble] = {}
        self._launched: list[int] = []

    @property
    def space(self) -> pymunk.Space:
        return self._open.rig.space

    @property
    def shapes(self) -> Mapping[str, list[pymunk.Shape]]:
        """Each part's shapes by its path, such as "pegs.p1". "floor" has the lanes' walls."""
        return self._open.rig.shapes

    @property
    def time(self) -> float:
        return float(self._open.run.time)

    def place(self, where: Resting, *, velocity: Sequence[float] | None = None) -> WorldMarble:
        """Put a marble at rest in or behind a place, or at a point, rolling at ``velocity``."""
        return self._place(where, velocity, is_launched=False)

    def launch(
        self, start: str | None = None, *, speed: float | None = None, heading: float | None = None
    ) -> WorldMarble:
        """Send a marble off as a player does, or at this speed and these degrees from downhill.

        At a ramp this opens it, after seating a marble if there is none. On Earth it lets time
        pass until the start is free. By default, launches take Earth's starts in turn.
        """
        names = list(by_name(self.board, Pad))
        name = start_name(
            self.board, names[len(self._launched) % len(names)] if start is None else start
        )
        if speed is not None:
            speed = _number("speed", speed, 0, _FASTEST)
        if heading is not None:
            heading = math.radians(_number("heading", heading, -360, 360))
        site, sim = self._arrays.numbers[name], self._open.sim
        is_lifted = sim.sites[site].has_plunger
        if is_lifted and (speed, heading) != (None, None):
            raise InputError(f"{name} is opened by its plunger, so it takes no speed or heading")
        index = self._seated_in(name, site) if name not in names else self._new_at(name, site)
        with np.errstate(over="ignore"):  # The random numbers are meant to wrap around.
            if is_lifted:
                release(sim, index, site)
            else:
                by_hand, aim = draw_throw(sim.run[0], sim.sites[site])
                speed = by_hand if speed is None else speed
                launch(sim, index, site, speed, aim if heading is None else heading)
        self._open.show(index)
        self._launched.append(index)
        return self._marbles[index]

    def step(self) -> None:
        """Go on by one step of 0.5 ms."""
        self._open.step()

    def run(self, seconds: float | None = None) -> None:
        """Go on for this long, or else until all is at rest, but then for at most a minute."""
        span = LONGEST_FLIGHT if seconds is None else positive_seconds("seconds", seconds)
        for _ in range(round(span / self._arrays.constants[0].step)):
            if self._open.step() and seconds is None:
                break

    def flight(self) -> Flight:
        """All that has happened so far. The launched marbles come first, in their order."""
        if not (order := dict.fromkeys([*self._launched, *self._marbles])):
            raise InputError("a flight needs a marble; place or launch one first")
        flight = flight_from(self.board, self.seed, 0, *self._open.recording(), list(order))
        return replace(flight, shapes=self._open.shape_log.shapes(flight.times))

    def __repr__(self) -> str:
        return f"<World of {self.board.name!r} at {self.time:g} s, seed {self.seed}>"

    def _place(
        self, where: Resting, velocity: Sequence[float] | None, is_launched: bool
    ) -> WorldMarble:
        target = place_or_point(places(self.board), where)
        others = [(m.x, m.y) for m in self._open.read_marbles() if m.state < ESCAPED]
        spot = spots(self.board, [target], others)[0] if isinstance(target, str) else target
        self._check_room(spot)
        if isinstance(target, str) and velocity is None:
            # It comes to rest behind the marbles that it will touch.
            queue = _touching(spot, others, 1.1 * self.board.marble.diameter)
            ball = settled(self.board, [spot, *queue])[0][0]
            return self._new_marble(self._open.add_sleeping(ball, is_launched))
        vx, vy = _velocity(velocity)
        return self._new_marble(self._open.add_rolling(centre_at(self.board, spot), vx, vy))

    def _check_room(self, spot: XY) -> None:
        """By the Space as it is now, and not by the board's file."""
        label, radius = f"a marble at {spot[0]:g},{spot[1]:g}", self.board.marble.diameter / 2
        near = self.space.point_query(spot, radius - _TOUCH, pymunk.ShapeFilter())
        solid = (found.shape for found in near if not found.shape.sensor)
        if any(shape.collision_type != self.MARBLE for shape in solid):
            raise InputError(f"{label} would be inside a wall or an obstacle")
        has_walls = all(shape.space for shape in self.shapes["floor"])
        if has_walls and not geometry_of(self.board).floor.contains(shapely.Point(spot)):
            raise InputError(f"{label} would be off the lanes")
        centres = ((m.x, m.y, m.z) for m in self._open.read_marbles() if m.state < ESCAPED)
        centre = centre_at(self.board, spot)
        if any(math.dist(centre, other) < 2 * radius - _TOUCH for other in centres):
            raise InputError(f"{label} would overlap another marble")

    def _new_marble(self, index: int) -> WorldMarble:
        body, shape = self._open.rig.marbles[index]
        marble = WorldMarble(body, shape, self._open.sim.balls[index])
        self._marbles[index] = marble
        return marble

    def _new_at(self, name: str, site: int) -> int:
        deadline = self.time + LONGEST_FLIGHT
        self._open.read_marbles()
        while is_blocked(self._open.sim, site):
            if self._open.step() or self.time > deadline:
                raise InputError(f"a marble lies in the way of the launch at {name}")
        self._open.begin_launch()
        self._new_marble(index := self._open.add_at_start(site))
        return index

    def _seated_in(self, name: str, site: int) -> int:
        for is_placed in (False, True):
            balls = self._open.read_marbles()
            classify(self._open.sim)
            for index in np.flatnonzero((balls.state == SEATED) & (balls.place == site)):
                self._open.begin_launch()
                return int(index)
            if (balls.zone[balls.state < ESCAPED] == site).any():
                break
            if not is_placed:
                self._place(name, None, is_launched=True)
        raise InputError(f"start: no marble is seated in {name} yet; let the world run first")


def _touching(spot: XY, others: list[XY], reach: float) -> list[XY]:
    """Those of the points that are linked to the spot by steps shorter than ``reach``."""
    found = [spot]
    for point in found:
        found += [
            other for other in others if other not in found and math.dist(point, other) < reach
        ]
    return found[1:]


def _velocity(velocity: Sequence[float] | None) -> list[float]:
    try:
        parts = two_of([0, 0] if velocity is None else list(velocity), "(vx, vy)")
    except (TypeError, ValueError):
        raise InputError(f"velocity must be (vx, vy), not {quote(velocity)}") from None
    return [_number("velocity", part, -_FASTEST, _FASTEST) for part in parts]


def _number(name: str, value: float, low: float, high: float) -> float:
    try:
        if low <= (result := parse_number(value)) <= high:
            return result
    except ValueError:
        pass
    raise InputError(f"{name} must be a number from {low:,} to {high:,}, not {quote(value)}")

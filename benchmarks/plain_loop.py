"""The same physics as a plain Python loop around `Space.step`, for one marble.

It uses pymunk's public API on every step, and our impulses uncompiled. It takes the same steps, so
it is the benchmark's peer, and the tests' check on the compiled loop and its shortcuts.
"""

import math
import random
from types import SimpleNamespace

import pymunk
from murmel_sim.physics.hits import LEAST_HIT_SPEED
from murmel_sim.physics.pace import is_rocking

from murmel_sim.board.layout import primitives
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.physics import floor
from murmel_sim.physics.board_arrays import course_of
from murmel_sim.physics.impulses import NO_IMPULSE, drift, press, speed_along
from murmel_sim.physics.kernel import records
from murmel_sim.physics.player_actions import MAX_TAPS
from murmel_sim.physics.rest import QUIET_DISTANCE
from murmel_sim.physics.sampling import STEPS_PER_FRAME
from murmel_sim.physics.space import WALLS, make_marble, make_space
from murmel_sim.physics.state import Marble

_ONLY_WALLS = pymunk.ShapeFilter(mask=WALLS)


def plain(record):
    """Python floats in place of NumPy's, which would slow the peer unfairly."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


class PlainLoop:
    def __init__(self, board, seed=0):
        self.board = board
        self.course = course_of(board)
        self.constants = plain(self.course.constants[0])
        self.places = dict(
            zip(self.course.place_names, map(plain, self.course.places), strict=True)
        )
        self.boxes = {area.name: area.shape.bounds for area in primitives(board, ScoringArea)}
        self.space = make_space(self.course.plane)
        self.random = random.Random(seed)

    def fly(self, start, speed=None, heading=None):
        """Launch from Earth. Returns the place where the marble stops (or None), and its x, y."""
        place = self.board.earth[start]
        if speed is None:
            speed = max(self.random.gauss(place.hand.speed, place.hand.speed_spread), 0)
            heading = self.random.gauss(place.heading, place.hand.aim_spread)
        m = plain(records(Marble, 1)[0])
        m.x, m.y, m.z = place.at.x, place.at.y, self.constants.radius
        m.vx, m.vy = (
            speed * math.sin(math.radians(heading)),
            speed * math.cos(math.radians(heading)),
        )
        m.sx, m.sy = -m.vy, m.vx
        body, shape, _ = make_marble(self.course.plane)
        body.position, body.velocity = (m.x, m.y), (m.vx, m.vy)
        self.space.add(body, shape)
        for taps in range(MAX_TAPS + 1):
            self._run_until_quiet(m, body)
            if (stop := self._zone_of(m)[0]) or taps == MAX_TAPS:
                break
            kick, direction = min(50 * (taps + 1), 150), self.random.uniform(0, math.tau)
            m.vx, m.vy = body.velocity = kick * math.sin(direction), kick * math.cos(direction)
        self.space.remove(body, shape)
        return stop, (m.x, m.y)

    def _run_until_quiet(self, m, body):
        c = self.constants
        anchor, quiet_for = (m.x, m.y, m.z), 0.0
        while quiet_for < c.quiet_time:
            rocks = m.zone and is_rocking(m, c, self.places[m.zone])
            for dt in [STEPS_PER_FRAME * c.step] if rocks else STEPS_PER_FRAME * [c.step]:
                self._step(m, body, dt)
            quiet_for += STEPS_PER_FRAME * c.step
            if math.dist(anchor, (m.x, m.y, m.z)) > QUIET_DISTANCE:
                anchor, quiet_for = (m.x, m.y, m.z), 0.0

    def _step(self, m, body, dt):
        c, vx, vy, sz = self.constants, m.vx, m.vy, m.sz
        drift(m, dt)
        moved = (m.x, m.y)
        if math.dist((m.zone_x, m.zone_y), moved) >= m.zone_slack:
            (m.zone_x, m.zone_y), (m.zone, m.zone_slack) = moved, self._zone_of(m)
        if m.zone in self.board.ramps:
            floor.bounce_in_pocket(m, c, self.places[m.zone], dt)
            self._hit_wall(m, dt)
            floor.roll_in_pocket(m, c, self.places[m.zone], dt)
        else:
            floor.bounce_on_board(m, c, dt)
            self._hit_wall(m, dt)
            floor.roll_on_board(m, c, dt)
        if (m.x, m.y) != moved:
            body.position = m.x - vx * dt, m.y - vy * dt
        body.force = (m.vx - vx) / dt, (m.vy - vy) / dt
        body.torque = 2 / 5 * c.radius * (m.sz - sz) / dt
        self.space.step(dt)
        m.x, m.y = body.position
        m.vx, m.vy = body.velocity
        m.sz = body.angular_velocity * c.radius

    def _hit_wall(self, m, dt):
        c = self.constants
        if math.dist((m.clear_x, m.clear_y), (m.x, m.y)) < m.clearance:
            return
        normal, gap = self._nearest_wall(m)
        m.clear_x, m.clear_y, m.clearance = m.x, m.y, gap
        if gap < 0 and speed_along(m, normal) < -LEAST_HIT_SPEED:
            late = min(gap / speed_along(m, normal), dt)
            drift(m, -late)
            normal = self._nearest_wall(m)[0]
            press(m, normal, -c.wall_bounce * speed_along(m, normal), c.wall_friction, NO_IMPULSE)
            drift(m, late)

    def _nearest_wall(self, m):
        radius = self.constants.radius
        wall = self.space.point_query_nearest((m.x, m.y), 1.2 * radius, _ONLY_WALLS)
        return ((*wall.gradient, 0.0), wall.distance - radius) if wall else (None, 0.2 * radius)

    def _zone_of(self, m):
        """The pocket or compartment, and how far the marble can go before that may change."""
        outside = {
            name: math.dist((m.x, m.y), ramp.at.xy) - ramp.diameter / 2
            for name, ramp in self.board.ramps.items()
        } | {
            name: max(left - m.x, m.x - right, top - m.y, m.y - bottom)
            for name, (left, top, right, bottom) in self.boxes.items()
        }
        nearest = min(outside, key=outside.get)
        return (nearest if outside[nearest] < 0 else None), abs(outside[nearest])

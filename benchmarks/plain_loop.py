"""The same physics as a plain Python loop around `Space.step`, for one marble.

It uses pymunk's public API on every step, and the floor contact uncompiled. It is the
benchmark's peer, and the tests' check on the compiled loop and its shortcuts.
"""

import math
import random
from types import SimpleNamespace

from murmel_sim.board.geometry import compartment_boxes
from murmel_sim.physics import floor
from murmel_sim.physics.course import course_of
from murmel_sim.physics.player_actions import MAX_TAPS
from murmel_sim.physics.rest import QUIET_DISTANCE
from murmel_sim.physics.space import make_marble, make_space
from murmel_sim.physics.state import Marble


def plain(record):
    """Python floats in place of NumPy's, which would slow the peer unfairly."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


class PlainLoop:
    def __init__(self, board, seed=0):
        self.board = board
        self.course = course_of(board)
        self.constants = plain(self.course.constants[0])
        self.pockets = dict(zip(board.ramps, map(plain, self.course.places), strict=False))
        self.space = make_space(self.course.plane)
        self.random = random.Random(seed)
        self.steps = 0

    def fly(self, start, speed=None, heading=None):
        """Launch from Earth. Returns the place where the marble stops (or None), and its x, y."""
        place = self.board.earth[start]
        if speed is None:
            speed = max(self.random.gauss(place.hand.speed, place.hand.speed_spread), 0)
            heading = self.random.gauss(place.heading, place.hand.aim_spread)
        m = Marble()
        m.x, m.y, m.z = place.at.x, place.at.y, self.constants.radius
        m.vx, m.vy = (
            speed * math.sin(math.radians(heading)),
            speed * math.cos(math.radians(heading)),
        )
        m.vz, m.sx, m.sy, m.sz = 0.0, -m.vy, m.vx, 0.0
        body, shape = make_marble(self.course.plane)
        body.position, body.velocity = (m.x, m.y), (m.vx, m.vy)
        self.space.add(body, shape)
        for taps in range(MAX_TAPS + 1):
            self._run_until_quiet(m, body)
            if (stop := self._place_of(m)) or taps == MAX_TAPS:
                break
            kick, direction = min(50 * (taps + 1), 150), self.random.uniform(0, math.tau)
            m.vx, m.vy = body.velocity = kick * math.sin(direction), kick * math.cos(direction)
        self.space.remove(body, shape)
        return stop, (m.x, m.y)

    def _run_until_quiet(self, m, body):
        c, dt = self.constants, self.constants.step
        anchor, quiet_for, pocket, slack = (m.x, m.y, m.z), 0.0, None, 0.0
        looked_from = (m.x, m.y)
        while quiet_for < c.quiet_time:
            vx, vy, sz = m.vx, m.vy, m.sz
            m.x, m.y, m.z = moved = m.x + vx * dt, m.y + vy * dt, m.z + m.vz * dt
            if math.dist(looked_from, (m.x, m.y)) >= slack:
                looked_from, (pocket, slack) = (m.x, m.y), self._pocket_under(m)
            if pocket:
                floor.roll_in_pocket(m, c, self.pockets[pocket], dt)
            else:
                floor.roll_on_board(m, c, dt)
            if m.x != moved[0] or m.y != moved[1]:  # pressed out of a rim
                body.position = m.x - vx * dt, m.y - vy * dt
            body.force = (m.vx - vx) / dt, (m.vy - vy) / dt
            body.torque = 2 / 5 * c.radius * (m.sz - sz) / dt
            self.space.step(dt)
            m.x, m.y = body.position
            m.vx, m.vy = body.velocity
            m.sz = body.angular_velocity * c.radius
            self.steps += 1
            quiet_for += dt
            if math.dist(anchor, (m.x, m.y, m.z)) > QUIET_DISTANCE:
                anchor, quiet_for = (m.x, m.y, m.z), 0.0

    def _pocket_under(self, m):
        """The pocket, and how far the marble can go before that may change."""
        outside = {
            name: math.hypot(m.x - pocket.x, m.y - pocket.y) - pocket.radius
            for name, pocket in self.pockets.items()
        }
        nearest = min(outside, key=outside.get, default=None)
        if nearest is None:
            return None, math.inf
        return (nearest if outside[nearest] < 0 else None), abs(outside[nearest])

    def _place_of(self, m):
        for name, (left, top, right, bottom) in compartment_boxes(self.board).items():
            if left < m.x < right and top < m.y < bottom:
                return name
        return self._pocket_under(m)[0]

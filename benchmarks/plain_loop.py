"""The same physics as a plain Python loop around `Space.step`, for one marble on one panel.

It uses pymunk's public API on every step, and our impulse law uncompiled. It takes the same steps,
so it is the benchmark's peer, and the tests' check on the compiled loop and its shortcuts.
Its walls are smooth, and a start's plunger stays up.
"""

import math
import random
from types import SimpleNamespace

import pymunk

from murmel_sim.board.layout import gravity, primitives
from murmel_sim.board.primitives import ScoringArea
from murmel_sim.physics.chipmunk.space import make_marble, make_space
from murmel_sim.physics.jit.kernel import records
from murmel_sim.physics.model.board_arrays import arrays_of, numbered_pockets
from murmel_sim.physics.model.motion import catch_up, move, rewind
from murmel_sim.physics.model.state import (
    FLAT,
    NONE,
    PLUNGER,
    QUIET_DISTANCE,
    RIM,
    Contact,
    PlungerState,
)
from murmel_sim.physics.record.frames import TICKS_PER_FRAME
from murmel_sim.physics.solver.buffers import new_balls
from murmel_sim.physics.solver.collide import measure
from murmel_sim.physics.solver.hit import LEAST_LANDING_SPEED
from murmel_sim.physics.solver.impulses import closing_speed, forget, press, resist_rolling
from murmel_sim.physics.solver.player_actions import MAX_TAPS
from murmel_sim.physics.solver.roll import roll
from murmel_sim.physics.solver.step_length import is_trapped
from murmel_sim.physics.solver.upright import LEAST_HIT_SPEED

_MARBLE_ONLY = pymunk.ShapeFilter(categories=1)
_NOT_THE_MARBLE = pymunk.ShapeFilter(mask=pymunk.ShapeFilter.ALL_MASKS() ^ 1)


def plain(record):
    """Python floats in place of NumPy's, which would slow the peer unfairly."""
    return SimpleNamespace(**dict(zip(record.dtype.names, record.item(), strict=True)))


def _contact(shape, material):
    contact = plain(records(Contact, 1)[0])
    contact.against, contact.other, contact.mover, contact.mass = shape, NONE, NONE, 1.0
    contact.bounce, contact.friction = material.bounce, material.friction
    return contact


class PlainLoop:
    def __init__(self, board, seed=0):
        self.board, self.arrays, self.random = board, arrays_of(board), random.Random(seed)
        self.constants = plain(self.arrays.constants[0])
        self.boxes = {area.name: area.shape.bounds for area in primitives(board, ScoringArea)}
        self.space = make_space(self.arrays.plane)[0]
        self.space.gravity = 0, 0
        self.pockets, self.wall = numbered_pockets(board), _contact(0, board.wall)
        self.floor, self.rim, self.top = (_contact(k, board.floor) for k in (FLAT, RIM, PLUNGER))
        # As much of a `Simulation` as the relief's stages read.
        run = SimpleNamespace(open_ramp=NONE, awake=1, first_contact=0, upright_contacts=0)
        self.sim = SimpleNamespace(
            constants=[self.constants],
            sites=[*map(plain, self.arrays.sites)],
            run=[run],
            awake=[0],
            nearby=[SimpleNamespace(first=0, upright=1)],
        )

    def fly(self, start, speed=None, heading=None, taps=MAX_TAPS):
        """Launch from Earth. Returns the place where the marble stops (or None), and its x, y."""
        place, number = self.board.earth[start], self.arrays.place_names.index(start)
        site, self.time, self.raised = self.sim.sites[number], 0.0, NONE
        self.sim.plungers = [*map(plain, records(PlungerState, len(self.pockets)))]
        if site.has_plunger:
            speed = heading = 0.0
            self._lift(number)
        elif speed is None:
            speed = max(self.random.gauss(place.hand.speed, place.hand.speed_spread), 0)
            heading = self.random.gauss(place.heading, place.hand.aim_spread)
        m = plain(new_balls(1)[0])
        m.x, m.y, m.z = site.seat_x, site.seat_y, site.seat_z
        m.vx, m.vy = pymunk.Vec2d(0, speed).rotated_degrees(-heading)
        m.sx, m.sy = -m.vy, m.vx
        m.gx, m.gy, m.gz = gravity(self.board)
        m.zone_at, m.zone_slack, m.clear_at, m.clearance = (0, 0), 0, (0, 0), 0
        self.sim.balls = [m]
        body, shape = make_marble(self.arrays.plane)
        shape.elasticity, shape.filter = 0, _MARBLE_ONLY
        self.space.add(body, shape)
        for tap in range(taps + 1):
            self._run_until_quiet(m, body)
            stop = None if m.zone == self.raised else self._zone_of(m)[0]
            if stop or tap == taps:
                break
            kick, direction = min(50 * (tap + 1), 150), self.random.uniform(0, math.tau)
            m.vx, m.vy = kick * math.sin(direction), kick * math.cos(direction)
        self.space.remove(body, shape)
        return stop, (m.x, m.y)

    def _lift(self, number):
        site, plunger, draw = self.sim.sites[number], self.sim.plungers[number], self.random
        plunger.seconds = max(draw.gauss(site.seconds, site.seconds_spread), site.seconds / 4)
        plunger.tipped_at = site.radius * site.play * math.sqrt(draw.random())
        plunger.tip_x, plunger.tip_y = pymunk.Vec2d(1 / site.radius, 0).rotated(
            draw.uniform(0, math.tau)
        )
        self.raised = number

    def _move_plunger(self, dt):
        plunger, stroke = self.sim.plungers[self.raised], self.sim.sites[self.raised].stroke
        plunger.height, next_height = (
            stroke * (1 - math.cos(math.pi * min(time / plunger.seconds, 1))) / 2
            for time in (self.time, self.time + dt)
        )
        plunger.speed = (next_height - plunger.height) / dt

    def _relief(self, m):
        """What is under the marble, and then a rim or the raised plunger beside it."""
        if 0 <= m.zone < self.constants.pockets:
            self.top.pocket = m.zone
            return [self.top if self.sim.sites[m.zone].has_plunger else self.floor, self.rim]
        if self.raised != NONE:
            self.top.pocket, pocket = self.raised, self.pockets[self.raised]
            if math.dist((m.x, m.y), pocket.at) < pocket.mouth + self.constants.radius:
                return [self.floor, self.top]
        return [self.floor]

    def _run_until_quiet(self, m, body):
        c = self.constants
        anchor, quiet_for, frame = (m.x, m.y, m.z), 0.0, TICKS_PER_FRAME * c.step
        while quiet_for < c.quiet_time:
            stays = m.zone != self.raised and is_trapped(self.sim, m)
            rocks = stays and abs(m.vz) < LEAST_HIT_SPEED
            for dt in [frame] if rocks else TICKS_PER_FRAME * [c.step]:
                self._step(m, body, dt)
            quiet_for += frame
            if math.dist(anchor, (m.x, m.y, m.z)) > QUIET_DISTANCE:
                anchor, quiet_for = (m.x, m.y, m.z), 0.0

    def _step(self, m, body, dt):
        c, sim = self.constants, self.sim
        move(m, dt)
        self.time += dt
        if math.dist(m.zone_at, (m.x, m.y)) >= m.zone_slack:
            m.zone_at, (name, m.zone_slack) = (m.x, m.y), self._zone_of(m)
            m.zone = self.arrays.place_names.index(name) if name else NONE
        relief = sim.contacts = self._relief(m)
        if self.raised != NONE:
            self._move_plunger(dt)
        sim.nearby[0].upright = len(relief)
        if math.dist(m.clear_at, (m.x, m.y)) >= m.clearance:
            self._hit(m, self.wall, self._measure_wall, LEAST_HIT_SPEED, dt)
        for contact in reversed(relief):
            self._hit(m, contact, measure, LEAST_LANDING_SPEED, dt)
        for contact in relief[1:]:
            measure(sim, contact)
        roll(sim, dt)
        body.position, body.velocity = (m.x - m.vx * dt, m.y - m.vy * dt), (m.vx, m.vy)
        body.angular_velocity = m.sz / c.radius
        self.space.step(dt)
        m.x, m.y = body.position
        m.vx, m.vy = body.velocity
        m.sz = body.angular_velocity * c.radius

    def _hit(self, m, contact, measure_it, least_speed, dt):
        measure_it(self.sim, contact)
        if contact.gap <= 0 and (speed := closing_speed([m], contact)) > least_speed:
            late = min(-contact.gap / speed, dt)
            rewind(m, late)
            measure_it(self.sim, contact)
            forget(contact)
            press([m], contact, contact.bounce * closing_speed([m], contact))
            if contact is not self.wall:
                resist_rolling(m, self.constants.rolling_resistance, contact.push)
            forget(contact)
            catch_up(m, late, dt)
            measure_it(self.sim, contact)

    def _measure_wall(self, sim, contact):
        m, radius = sim.balls[0], self.constants.radius
        wall = self.space.point_query_nearest((m.x, m.y), 1.2 * radius, _NOT_THE_MARBLE)
        contact.gap = wall.distance - radius if wall else 0.2 * radius
        contact.nx, contact.ny = wall.gradient if wall else (0, 0)
        m.clear_at, m.clearance = (m.x, m.y), contact.gap

    def _zone_of(self, m):
        """The pocket or compartment, and how far the marble can go before that may change."""
        outside = {
            pocket.name: math.dist((m.x, m.y), pocket.at) - pocket.mouth for pocket in self.pockets
        } | {
            name: max(left - m.x, m.x - right, top - m.y, m.y - bottom)
            for name, (left, top, right, bottom) in self.boxes.items()
        }
        nearest = min(outside, key=outside.get)
        return (nearest if outside[nearest] < 0 else None), abs(outside[nearest])

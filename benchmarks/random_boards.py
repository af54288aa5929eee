"""Seeded random boards over the documented range of values, and what must hold on any of them."""

import math
import random

import numpy as np
import shapely

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import gravity, primitives
from murmel_sim.board.primitives import Rotor
from murmel_sim.board.settings import GRAVITY
from murmel_sim.physics.board_arrays import arrays_of
from murmel_sim.physics.engine import Experiment, new_balls, record_flight
from murmel_sim.physics.placing import centre_at, plan_flights, spots
from murmel_sim.physics.state import NONE

_SETTLING = 3  # seconds


def random_board(seed, levers=True):
    """A valid board of forking lanes, ramps, pegs and perhaps levers."""
    draw = random.Random(seed)
    while True:
        try:
            return ms.load_board(_mapping(draw, levers))
        except ms.InputError:
            continue


def crowd_for(board, seed):
    """Arguments of `fly` for a crowd: resting marbles, or a pour where a crowd never rests."""
    draw = random.Random(seed)
    resting = draw.choices([*board.ramps, *board.ramps, *board.milky_way], k=draw.randint(3, 27))
    while len(resting) > 1:
        try:
            marbles = new_balls(len(resting))
            for marble, spot in zip(marbles, spots(board, resting), strict=True):
                marble.x, marble.y, marble.z = centre_at(board, spot)
            trial = Experiment(arrays_of(board), marbles, (NONE,), duration=_SETTLING)
            if record_flight(trial, 0, frames=False).duration > _SETTLING - 0.01:
                break
            plan_flights(board, None, resting, seed)
            return {"resting": resting}
        except ms.InputError:
            resting = resting[: len(resting) // 2]
    return {"marbles": draw.randint(3, 8), "every": 0.05}


def energy_gain(flight):
    """The most that the energy rises above its running minimum, as one marble's height in mm.

    Levers count with their motion, weight and springs. The count begins anew wherever a hand
    adds energy, and a motor's board is not judged while a marble is within its reach.
    """
    board = flight.board
    moment = 2 / 5 * (board.marble.diameter / 2) ** 2
    kinetic = (flight.velocities**2 + moment * flight.spins**2).sum(axis=2) / 2
    energy = (kinetic - flight.positions @ gravity(board)).sum(axis=1)
    hands = [e.time for e in flight.events if isinstance(e, ms.Launched | ms.Tapped)]
    restarts = set(np.searchsorted(flight.times, np.array(hands) - 1e-9))
    judged = np.ones(len(energy), bool)
    for rotor in primitives(board, Rotor):
        apart = np.linalg.norm(flight.positions[..., :2] - rotor.at, axis=2).min(axis=1)
        if rotor.spin is None:
            own = _lever_energy(flight, rotor) / board.marble.mass
            energy, judged = energy + own, judged & ~np.isnan(own)
        else:
            near = np.flatnonzero(apart < rotor.reach + board.marble.diameter)
            restarts |= {*near, *(near + 1)}
    spans = (
        span[is_judged]
        for span, is_judged in zip(
            *(np.split(a, sorted(restarts)) for a in (energy, judged)), strict=True
        )
    )
    return max((span - np.minimum.accumulate(span)).max(initial=0) for span in spans) / GRAVITY


def deepest_overlap(flight):
    """At the end, between marbles or with a wall, in mm. Infinite if a marble is off the floor."""
    board = flight.board
    ends = flight.positions[-1, [marble.state != "unlaunched" for marble in flight.marbles]]
    floor, points = geometry_of(board).floor, shapely.points(ends[:, :2])
    if not floor.contains(shapely.MultiPoint(ends[:, :2])):
        return math.inf
    apart = np.linalg.norm(ends[:, None] - ends, axis=2)[np.triu_indices(len(ends), 1)]
    walls = shapely.distance(floor.boundary, points)
    return max([*(board.marble.diameter - apart), *(board.marble.diameter / 2 - walls)])


def _lever_energy(flight, rotor):
    """NaN next to a hit, where the frames' angles do not tell the lever's speed."""
    angle = np.radians(flight.levers[rotor.name])
    centre = complex(*rotor.centre_of_mass) * np.exp(1j * angle)
    gx, gy, _ = gravity(flight.board)
    twist = np.degrees(angle) - rotor.angle
    spring = rotor.spring * GRAVITY * twist * np.radians(twist) / 2
    speeds = np.pad(np.diff(angle) / np.diff(flight.times), 1, "edge")
    before, after = speeds[:-1], speeds[1:]
    doubt = rotor.moment * abs(after - before) * (abs(after) + abs(before)) / 2
    is_known = doubt < 0.1 * GRAVITY * flight.board.marble.mass
    motion = np.where(is_known, rotor.moment * (before + after) ** 2 / 8, np.nan)
    return motion + spring - rotor.mass * (gx * centre.real + gy * centre.imag)


def _mapping(draw, levers):
    def share(low, high, usual=None):
        """Half the time near the usual, and otherwise anywhere in the range or at its ends."""
        if usual is not None and draw.random() < 0.5:
            return min(usual * draw.uniform(0.5, 1.5), high)
        return draw.choice([low, high, *(draw.uniform(low, high) for _ in range(3))])

    size = draw.choice([2, 7, 12, 16, 16, 16, 25, 50, 200])
    lane, rows = size * draw.uniform(1.05, 1.9), draw.randint(1, 3)
    across, down = lane * draw.uniform(1, 1.5), lane * draw.uniform(2.5, 4)

    def at(row, k):
        return [(2 * k - row) * across, row * down]

    def name(row, k):
        return "start" if row == 0 else f"{'m' if row > rows else 'r'}{row}{k}"

    def anywhere():
        row = draw.uniform(0.5, rows + 0.7)
        return [draw.uniform(-row, row) * across, row * down]

    def ramp(row, k):
        depth, diameter = size * draw.uniform(0.03, 0.45), size * draw.uniform(1, 2.3)
        return {"at": at(row, k), "color": "red", "depth": depth, "diameter": diameter}

    def lever():
        arms = [
            [draw.uniform(-0.6, 0.6) * lane, draw.uniform(-0.6, 0.6) * lane]
            for _ in range(draw.randint(1, 3))
        ]
        drive = draw.choice(
            [{}, {"swing": [-30, 30]}, {"spring": 0.02 * size}, {"spin": draw.uniform(-720, 720)}]
        )
        place = at(draw.randint(1, rows), draw.randint(0, 1))
        return {"at": place, "arms": arms, "mass": 5.4 * 10 ** draw.uniform(-1, 1), **drive}

    return {
        "tilt": share(0, 60, 5),
        "side_tilt": draw.choice([0, 0, draw.uniform(-5, 5), draw.uniform(-60, 60)]),
        "marble": {"diameter": size, "bounce": share(0, 1, 0.9), "friction": share(0, 2, 0.1)},
        "floor": {
            "bounce": share(0, 1, 0.3),
            "friction": share(0, 2, 0.3),
            "rolling_resistance": draw.choice([share(0, 0.1, 0.004)] * 9 + [share(0, 1)]),
        },
        "wall": {"bounce": share(0, 1, 0.5), "friction": share(0, 2, 0.2)},
        "hand": {
            "speed": draw.choice([share(0, 1500, 200)] * 19 + [share(0, 10_000)]),
            "speed_spread": share(0, 200, 40),
            "aim_spread": share(0, 180, 10),
        },
        "defaults": {
            "lane_width": lane,
            "compartment_length": size * draw.uniform(1.5, 4),
            "fork_angle": draw.uniform(20, 60),
            "fork_length": draw.choice([0, lane * draw.uniform(0.2, 1)]),
            "wall_thickness": size * draw.uniform(0.02, 0.2),
        },
        "earth": {"start": {"at": [0, 0]}},
        "ramps": {name(r, k): ramp(r, k) for r in range(1, rows + 1) for k in range(r + 1)},
        "milky_way": {
            name(rows + 1, k): {"at": at(rows + 1, k), "points": k} for k in range(rows + 2)
        },
        "lanes": [
            [name(r, k), name(r + 1, k + side)]
            for r in range(rows + 1)
            for k in range(r + 1)
            for side in (0, 1)
        ],
        "pegs": {
            f"p{k}": {"at": anywhere(), "diameter": size * draw.uniform(0.1, 0.5)}
            for k in range(draw.choice([0, 0, 3, 6]))
        },
        "levers": {"lever": lever()} if levers and draw.random() < 0.15 else {},
    }

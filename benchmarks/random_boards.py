"""Seeded random boards over the documented range of values, and what must hold on any of them."""

import math
import random
from contextlib import suppress
from functools import partial

import numpy as np
import shapely

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import primitives, profile_of
from murmel_sim.board.primitives import Pocket, Rotor
from murmel_sim.board.settings import GRAVITY
from murmel_sim.physics.experiment import Experiment, record_flight
from murmel_sim.physics.model.board_arrays import arrays_of
from murmel_sim.physics.model.state import NONE
from murmel_sim.physics.placing import centre_at, plan_flights, spots
from murmel_sim.physics.solver.buffers import new_balls

_SETTLING = 3  # seconds
_TRIES = 10  # at a shape that fits the board


def random_board(seed, levers=True):
    """A valid board of forking lanes, flicked ramps, pegs and perhaps levers."""
    draw = random.Random(seed)
    while True:
        with suppress(ms.InputError):
            return ms.load_board(_mapping(draw, levers))


def random_shaped_board(seed):
    """That board with most of these: folds, plungers, rounded edges and rough walls."""
    shapes = (_slopes, _edges, _plungers, _lifting_start, _roughness)
    return _with_most_of(shapes, random_board(seed), random.Random(f"shapes {seed}"))


def random_default_board(seed):
    """Random sizes and tilts, with the default materials, roughness, release and play."""
    draw = random.Random(f"defaults {seed}")
    while True:
        mapping = _mapping(draw, levers=False)
        del mapping["floor"], mapping["wall"], mapping["defaults"]["release"]
        mapping["marble"] = {"diameter": mapping["marble"]["diameter"]}
        with suppress(ms.InputError):
            return _with_most_of((_edges, _tops, _lifting_start), ms.load_board(mapping), draw)


def launch_for(board, seed):
    """Arguments of `fly`: every third seed has a crowd, and every second opens a lifted ramp.

    Half of the others pour from the start, if that lifts.
    """
    crowd = {} if seed % 3 else crowd_for(board, seed)
    lifted = [name for name, ramp in board.ramps.items() if ramp.release == "lift"]
    if seed % 6 == 1 and board.earth["start"].release == "lift":
        return {"marbles": 5, "every": 0.05}
    if seed % 2 or not lifted or "marbles" in crowd:
        return crowd
    resting = list(crowd.get("resting", []))
    start = random.Random(seed).choice([name for name in resting if name in lifted] or lifted)
    if start in resting:
        resting.remove(start)  # The launched marble takes its spot.
    try:
        plan_flights(board, start, resting, seed)
    except ms.InputError:  # The ramp holds no marble at this tilt.
        return crowd
    return {"start": start, "resting": resting}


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

    Levers count with their motion, weight and springs, and the plungers' work is taken off. The
    count begins anew wherever a hand adds energy, and a motor's board is not judged while a marble
    is within its reach.
    """
    board = flight.board
    moment = 2 / 5 * (board.marble.diameter / 2) ** 2
    kinetic = (flight.velocities**2 + moment * flight.spins**2).sum(axis=2) / 2
    heights = np.vectorize(profile_of(board).height_of)(*np.moveaxis(flight.positions, 2, 0))
    energy = (kinetic + GRAVITY * heights).sum(axis=1) - _most_work_of_plungers(flight)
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


def _most_work_of_plungers(flight):
    """Up to each frame: their speed times the upward impulse on the marbles that they can touch.

    A marble that is jammed against a rim or a wall takes more, which the frames do not show.
    """
    board, seconds = flight.board, np.diff(flight.times)
    work, radius = np.zeros(len(flight.times)), board.marble.diameter / 2
    for pocket in (p for p in primitives(board, Pocket) if p.name in flight.plungers):
        weight = -profile_of(board).gravity_at(pocket.at[1])[2] * seconds[:, None]
        # A wall that spins the marble up holds it back by as much, which the plunger makes good.
        rubbing = np.linalg.norm(np.diff(flight.spins, axis=0), axis=2) * board.marble.diameter / 5
        impulses = np.maximum(np.diff(flight.velocities[..., 2], axis=0) + weight, 0) + rubbing
        apart = np.linalg.norm(flight.positions[..., :2] - pocket.at, axis=2)
        is_near = np.minimum(apart[:-1], apart[1:]) < pocket.radius + radius
        # A hit can fall anywhere between two frames, so it counts at the best speed around.
        heights = flight.plungers[pocket.name]
        speeds = np.pad(np.diff(heights) / seconds, 1)
        best = np.max([speeds[:-2], speeds[1:-1], speeds[2:]], axis=0).clip(0)
        # While the top may still tip about one edge, the opposite one has twice the middle's speed.
        touched = np.maximum(apart[:-1], apart[1:]) + radius * (pocket.gradient + pocket.play)
        may_tip = heights[:-1, None] < pocket.mouth * pocket.play
        leverage = 1 + may_tip * np.minimum(touched / pocket.mouth, 1)
        work[1:] += best * (impulses * is_near * leverage).sum(axis=1)
    return work.cumsum()


def _lever_energy(flight, rotor):
    """NaN next to a hit, where the frames' angles do not tell the lever's speed."""
    angle = np.radians(flight.levers[rotor.name])
    centre = complex(*rotor.centre_of_mass) * np.exp(1j * angle)
    gx, gy, _ = profile_of(flight.board).gravity_at(rotor.at[1])
    twist = np.degrees(angle) - rotor.angle
    spring = rotor.spring * GRAVITY * twist * np.radians(twist) / 2
    speeds = np.pad(np.diff(angle) / np.diff(flight.times), 1, "edge")
    before, after = speeds[:-1], speeds[1:]
    doubt = rotor.moment * abs(after - before) * (abs(after) + abs(before)) / 2
    is_known = doubt < 0.1 * GRAVITY * flight.board.marble.mass
    motion = np.where(is_known, rotor.moment * (before + after) ** 2 / 8, np.nan)
    return motion + spring - rotor.mass * (gx * centre.real + gy * centre.imag)


def _share(draw, low, high, usual=None):
    """Half the time near the usual, and otherwise anywhere in the range or at its ends."""
    if usual is not None and draw.random() < 0.5:
        return min(usual * draw.uniform(0.5, 1.5), high)
    return draw.choice([low, high, *(draw.uniform(low, high) for _ in range(3))])


def _with_most_of(shapes, board, draw):
    for shape in shapes:
        for _ in range(_TRIES if draw.random() < 0.75 else 0):
            with suppress(ms.InputError):
                board = board.with_values(shape(draw, board))
                break
    return board


def _slopes(draw, board):
    """Folds between the rows, as no place may lie on a bend."""
    down, size = board.ramps["r10"].at.y, board.marble.diameter
    gaps = range(round(board.milky_way[next(iter(board.milky_way))].at.y / down))
    slopes = [
        {
            "from": (gap + draw.uniform(0.35, 0.65)) * down,
            "tilt": _share(draw, -60, 60, 10),
            "bend_radius": size * draw.choice([0, 1, draw.uniform(1, 3), draw.uniform(3, 12)]),
        }
        for gap in sorted(draw.sample(gaps, draw.randint(1, 2)))
    ]
    return {"slopes": slopes}


def _edges(draw, board):
    shallowest = min(ramp.depth for ramp in board.ramps.values())
    tip = _share(draw, 0, min(board.marble.diameter, 50), 1)
    return {"edges": {"rim": _share(draw, 0, min(shallowest, 50)), "tip": tip}}


def _plungers(draw, board):
    return {"defaults.release": "lift", "lift.play": _share(draw, 0, 15, 2.4), **_tops(draw, board)}


def _tops(draw, board):
    values = {}
    for name, ramp in board.ramps.items():
        # The top's back stays under the floor, and the marble's centre above it.
        room = (board.marble.diameter / 2 - ramp.depth) / (ramp.diameter - board.marble.diameter)
        steepest = math.degrees(math.atan(2 * min(ramp.depth / ramp.diameter, room)))
        values[f"ramps.{name}.heading"] = draw.choice([0, 0, draw.uniform(-180, 180)])
        values[f"ramps.{name}.lift"] = {
            "rise": _share(draw, 0, min(2 * board.marble.diameter, 100), 2),
            "slope": _share(draw, 0, min(0.99 * steepest, 30)),
            "seconds": _share(draw, 0.01, 0.5, 0.15),
            "seconds_spread": _share(draw, 0, 0.2, 0.03),
        }
    return values


def _lifting_start(draw, board):
    """With the pocket and the plunger of one of the ramps."""
    ramp = draw.choice(list(board.ramps))
    keys = ("depth", "diameter", "heading", "lift")
    like_it = {f"earth.start.{key}": board.value(f"ramps.{ramp}.{key}") for key in keys}
    return {"earth.start.release": "lift", **like_it}


def _roughness(draw, _board):
    return {"wall.roughness": _share(draw, 0, 15, 2)}


def _mapping(draw, levers):
    share = partial(_share, draw)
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
        "wall": {"bounce": share(0, 1, 0.5), "friction": share(0, 2, 0.2), "roughness": 0},
        "hand": {
            "speed": draw.choice([share(0, 1500, 200)] * 19 + [share(0, 10_000)]),
            "speed_spread": share(0, 200, 40),
            "aim_spread": share(0, 180, 10),
        },
        "defaults": {
            "release": "flick",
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

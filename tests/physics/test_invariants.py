"""What holds for any flight."""

import math
import random

import numpy as np
import pytest
import shapely
from helpers import G, frame_at, rig

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of


def crowded_flight(murmel7, seed):
    """A board near the default, with up to 27 marbles in its ramps, queues and compartments."""
    draw = random.Random(seed)
    board = murmel7.with_values(
        {
            "tilt": draw.uniform(2, 6),
            "side_tilt": draw.uniform(-0.5, 0.5),
            "defaults.lane_width": draw.uniform(20, 26),
            "defaults.ramp_depth": draw.uniform(2, 4),
            "hand.speed": draw.uniform(150, 500),
            "wall.bounce": draw.uniform(0.3, 0.7),
        }
    )
    resting = draw.sample([*board.ramps, *board.milky_way] * 3, draw.choice([12, 20, 27, 27]))
    start = draw.choice([*board.earth, *resting[:4], "a3"])
    start = start if start not in board.milky_way else None
    return ms.fly(board, start=start, resting=resting, seed=seed, journey=seed % 2)


def energy_gain(flight):
    """The most that the energy rises above its running minimum, as a height in mm."""
    board = flight.board
    tilt, side = math.radians(board.tilt), math.radians(board.side_tilt)
    up = [-math.cos(tilt) * math.sin(side), -math.sin(tilt), math.cos(tilt) * math.cos(side)]
    moment = 2 / 5 * (board.marble.diameter / 2) ** 2
    kinetic = (flight.velocities**2 + moment * flight.spins**2).sum(axis=2) / 2
    energy = (kinetic / G + flight.positions @ up).sum(axis=1)
    hands = [
        frame_at(flight, e.time) for e in flight.events if isinstance(e, ms.Launched | ms.Tapped)
    ]
    spans = (span for span in np.split(energy, hands) if len(span))
    return max((span - np.minimum.accumulate(span)).max() for span in spans)


def deepest_overlap(flight):
    board, centres = flight.board, flight.positions[-1, :, :2]
    floor, points = geometry_of(board).floor, shapely.points(centres)
    assert floor.contains(shapely.MultiPoint(centres))
    ends = flight.positions[-1]
    apart = np.linalg.norm(ends[:, None] - ends, axis=2)[np.triu_indices(len(centres), 1)]
    walls = shapely.distance(floor.boundary, points)
    return max([*(board.marble.diameter - apart), *(board.marble.diameter / 2 - walls)])


@pytest.mark.parametrize("seed", range(40))
def test_a_crowded_board(murmel7, seed):
    flight = crowded_flight(murmel7, seed)
    assert not {marble.state for marble in flight.marbles} & {"moving", "escaped"}
    assert deepest_overlap(flight) <= 0.05
    assert energy_gain(flight) <= 0.3


@pytest.mark.parametrize("track", ["murmel7", "galton", "serpentine"])
def test_a_lone_marble_gains_no_energy(track):
    board = ms.load_board(track)
    assert max(energy_gain(ms.fly(board, seed=3, flight=k, journey=True)) for k in range(25)) <= 0.3


@pytest.mark.parametrize("offset", [0.5, 1, 2, 3])
def test_a_wedge_does_not_shoot_a_marble_out(offset):
    walls = [[[-12, 60], [-7, 160]], [[12, 60], [7, 160]]]
    board = rig(walls=walls, ramps__pocket__at__y=400, earth__start__at__x=offset, wall__bounce=0.9)
    assert energy_gain(ms.fly(board, seed=1, duration=3)) <= 0.3


def test_the_fastest_marble_stays_within_a_thin_wall():
    board = rig(hand__speed=10_000, hand__aim_spread=60, walls=[[[-30, 300], [30, 300]]])
    board = board.with_values({"defaults.wall_thickness": 0.1, "marble.diameter": 7})
    for seed in range(5):
        path = ms.fly(board, seed=seed, duration=1).positions[:, 0]
        assert path[:, 1].max() < 300
        assert abs(path[:, 0]).max() < 20


@pytest.mark.parametrize("start", ["earth1", "earth2", "a2"])
def test_a_mirrored_launch_gives_the_mirrored_stop(murmel7, start):
    parts = {**murmel7.earth, **murmel7.ramps, **murmel7.milky_way}
    at = {part.at.xy: name for name, part in parts.items()}
    mirror = {name: at[-x, y] for (x, y), name in at.items()}

    def stops(place, speed, heading, resting):
        section = "earth" if place in murmel7.earth else "ramps"
        hand = {"speed": speed, "speed_spread": 0, "aim_spread": 0}
        board = murmel7.with_values({"hand": hand, f"{section}.{place}.heading": heading})
        return ms.fly(board, start=place, resting=resting, seed=0).marbles

    errors = []
    for speed, heading in [(150, 8), (190, -5), (220, -14), (300, 21), (420, -17)]:
        left = stops(start, speed, heading, ["a1", "b2"])
        right = stops(mirror[start], speed, -heading, ["a5", "b5"])
        assert [(mirror[m.place], m.state) for m in left] == [(m.place, m.state) for m in right]
        errors.append(
            max(math.dist((-a.x, a.y), (b.x, b.y)) for a, b in zip(left, right, strict=True))
        )
    assert max(errors) <= 0.05


def test_a_flight_does_not_depend_on_those_before_it(murmel7):
    resting = ["a2", "a2", "a2", "a3", "a3", "b2", "b3", "b3", "b4", "m1", "m1"]

    def paths(order):
        flights = {k: ms.fly(murmel7, resting=resting, seed=5, flight=k) for k in order}
        return [flights[k].positions.tobytes() for k in sorted(order)]

    assert paths(range(24)) == paths(range(23, -1, -1))

"""What holds for any flight."""

import random
from dataclasses import replace

import numpy as np
import pytest
from helpers import RIG, STEERED, rig

import murmel_sim as ms
from benchmarks.random_boards import (
    crowd_for,
    deepest_overlap,
    energy_gain,
    launch_for,
    random_board,
    random_default_board,
    random_shaped_board,
)


def crowded_flight(game_board, seed):
    """A board near that one, with up to 27 marbles in its ramps, queues and compartments."""
    draw = random.Random(seed)
    depths = (2, 4) if game_board.value("defaults.release") == "flick" else (1.3, 2.5)
    board = game_board.with_values(
        {
            "tilt": draw.uniform(2, 6),
            "side_tilt": draw.uniform(-0.5, 0.5),
            "defaults.lane_width": draw.uniform(20, 26),
            "defaults.ramp_depth": draw.uniform(*depths),
            "hand.speed": draw.uniform(150, 500),
            "wall.bounce": draw.uniform(0.3, 0.7),
        }
    )
    resting = draw.sample([*board.ramps, *board.milky_way] * 3, draw.choice([12, 20, 27, 27]))
    start = draw.choice([*board.earth, *resting[:4], "a3"])
    start = start if start not in board.milky_way else None
    return ms.fly(board, start=start, resting=resting, seed=seed, journey=seed % 2)


@pytest.mark.parametrize(
    "seed", [*range(8), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(8, 40))]
)
def test_a_crowded_board(game_board, seed):
    flight = crowded_flight(game_board, seed)
    assert not {marble.state for marble in flight.marbles} & {"moving", "escaped"}
    assert deepest_overlap(flight) <= 0.05
    assert energy_gain(flight) <= 0.3


@pytest.mark.parametrize("track", ["murmel7", "galton", "serpentine", STEERED])
def test_a_lone_marble_gains_no_energy(track):
    board = ms.load_board(track)
    assert max(energy_gain(ms.fly(board, seed=3, flight=k, journey=True)) for k in range(25)) <= 0.3


@pytest.mark.parametrize("seed", range(120))
def test_no_energy_from_nowhere_on_any_board(seed):
    board = random_board(seed)
    flight = ms.fly(board, seed=seed, duration=2, **({} if seed % 3 else crowd_for(board, seed)))
    assert "escaped" not in {marble.state for marble in flight.marbles}
    assert energy_gain(flight) <= 0.3


def test_a_marble_that_jams_between_wall_and_floor_comes_free_with_no_more_energy():
    grippy = {"side_tilt": 15, "floor.friction": 2, "wall.friction": 2, "wall.bounce": 0.7}
    board = ms.load_board("single-ramp").with_values(grippy)
    assert max(energy_gain(ms.fly(board, seed=1, flight=k, duration=2)) for k in range(40)) <= 0.3


@pytest.mark.parametrize("seed", [0, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11])
def test_folds_plungers_and_rough_walls_lose_no_marble(seed):
    """On board 5, a plunger wedges its marble at a friction of 2, whose work is not counted."""
    board = random_shaped_board(seed)
    flight = ms.fly(board, seed=seed, duration=1, **launch_for(board, seed))
    assert "escaped" not in {marble.state for marble in flight.marbles}
    assert np.isfinite([flight.positions, flight.velocities, flight.spins]).all()
    assert energy_gain(flight) <= 0.3


@pytest.mark.parametrize("seed", range(18))
def test_no_energy_from_nowhere_at_the_defaults(seed):
    board = random_default_board(seed)
    flight = ms.fly(board, seed=seed, duration=3, **launch_for(board, seed))
    assert "escaped" not in {marble.state for marble in flight.marbles}
    assert energy_gain(flight) <= 0.3


def lifts(play):
    board = rig(defaults__release="lift", lift__play=play, ramps__pocket__at__y=100)
    return [ms.fly(board, start="pocket", seed=1, flight=k, duration=0.3) for k in range(12)]


def test_the_check_allows_for_the_work_of_a_top_that_tips():
    flights = lifts(play=12)
    exact = flights[0].board.with_values({"lift.play": 0})
    assert max(map(energy_gain, flights)) <= 0.3
    assert max(energy_gain(replace(flight, board=exact)) for flight in flights) > 0.3


def test_the_check_still_notices_more_than_a_plunger_gives():
    for flight in lifts(play=2.4):
        weaker = replace(flight, plungers={"pocket": 0.7 * flight.plungers["pocket"]})
        assert energy_gain(flight) <= 0.3 < energy_gain(weaker)


@pytest.mark.parametrize("seed", range(3))
def test_a_lifted_marble_gains_only_the_plungers_work(seed):
    board = ms.load_board("cascade")
    flight = ms.fly(board, start=list(board.ramps)[seed], seed=seed, journey=True)
    assert flight.marbles[0].state == "scored"
    assert energy_gain(flight) <= 0.3 < energy_gain(replace(flight, plungers={}))


def test_a_floor_that_loses_nothing_gains_nothing():
    board = ms.load_board("single-ramp").with_values({"floor.bounce": 1})
    assert energy_gain(ms.fly(board, seed=1, flight=1)) <= 0.3


@pytest.mark.parametrize(
    ("name", "resting"),
    [("steep", "r11 r10"), ("pegged", "r21 m2 r11 r22 m1 r20 r20 r22 r20 r10 r11 r11")],
)
def test_pushing_among_extremes_gains_no_energy(name, resting):
    board = ms.load_board(RIG.with_name(f"{name}.yaml"))
    assert energy_gain(ms.fly(board, seed=2, resting=resting.split())) <= 0.3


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
@pytest.mark.slow
def test_a_mirrored_launch_gives_the_mirrored_stop(flicked, start):
    parts = {**flicked.earth, **flicked.ramps, **flicked.milky_way}
    at = {part.at.xy: name for name, part in parts.items()}
    mirror = {name: at[-x, y] for (x, y), name in at.items()}

    def fly(place, speed, heading, resting):
        section = "earth" if place in flicked.earth else "ramps"
        hand = {"speed": speed, "speed_spread": 0, "aim_spread": 0}
        board = flicked.with_values({"hand": hand, f"{section}.{place}.heading": heading})
        return ms.fly(board, start=place, resting=resting, seed=0)

    for speed, heading in [(150, 8), (190, -5), (220, -14), (300, 21), (420, -17)]:
        left = fly(start, speed, heading, ["a1", "b2"])
        right = fly(mirror[start], speed, -heading, ["a5", "b5"])
        ends = [(m.place, m.state) for m in right.marbles]
        assert [(mirror[m.place], m.state) for m in left.marbles] == ends
        # Rocking magnifies rounding, and the test of rest may end it on either side of a swing.
        for frames, within in [(slice(500), 0.05), (-1, 2)]:
            mirrored = left.positions[frames] * (-1, 1, 1)
            assert mirrored == pytest.approx(right.positions[frames], abs=within)


def test_a_flight_does_not_depend_on_those_before_it(game_board):
    resting = ["a2", "a2", "a2", "a3", "a3", "b2", "b3", "b3", "b4", "m1", "m1"]

    def paths(order):
        flights = {k: ms.fly(game_board, resting=resting, seed=5, flight=k) for k in order}
        return [flights[k].positions.tobytes() for k in sorted(order)]

    assert paths(range(24)) == paths(range(23, -1, -1))

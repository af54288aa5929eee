"""Each shortcut against theory, or against the plain step that a World takes."""

import math
from dataclasses import replace

import numpy as np
import pytest
from helpers import G, fly_plainly, open_lane, rig

import murmel_sim as ms
from benchmarks.stop_scene import our_endings, total_variation
from murmel_sim.physics.experiment import _flown
from murmel_sim.physics.placing import plan_flights

CROWD = ["a2", "a3", "a3", "b2", "d1", "m1"]


def flown(board, resting=(), journey=False, **changes):
    """Flight 0 of seed 1, and the work that the loop counted in its last call."""
    experiment = replace(plan_flights(board, None, resting, 1, journey), **changes)
    with _flown(experiment, range(1), frames=0, has_traffic=True) as (sim, _, _):
        return sim.balls[0].copy(), int(sim.run[0].work)


def test_a_coasting_marble_follows_the_parabola():
    board = open_lane(tilt=4, floor__rolling_resistance=0.01)
    angle = math.radians(4)
    acceleration = 5 / 7 * G * (math.sin(angle) - 0.01 * math.cos(angle))
    (marble, work), (_, plain_work) = (flown(board, duration=0.5, is_plain=p) for p in (0, 1))
    assert marble.y == pytest.approx(200 * 0.5 + acceleration * 0.5**2 / 2, rel=2e-4)
    assert work < plain_work / 6


@pytest.mark.parametrize("speed", [60, 300, 1500])
@pytest.mark.parametrize("part", [{"pegs": {"p": {"at": [3, 40]}}}, {"ramps__pocket__at__y": 40}])
def test_it_never_coasts_past_what_it_would_meet(part, speed):
    board = rig(**{"ramps__pocket__at__y": 400} | part, hand__speed=speed)
    seconds = 45 / (speed + 60)
    ours, plain = ms.fly(board, duration=seconds), fly_plainly(board, duration=seconds)
    assert ours.positions == pytest.approx(plain.frames[..., :3], abs=0.15)


def test_it_never_coasts_into_another_marble():
    board, setting = open_lane(), {"resting": [(0, 60)], "duration": 0.4}
    ours, plain = ms.fly(board, **setting), fly_plainly(board, **setting)
    assert ours.positions[-1, 1, 1] > 70
    assert ours.positions == pytest.approx(plain.frames[..., :3], abs=0.05)


def test_a_marble_too_slow_to_coast_takes_long_steps():
    board = open_lane(tilt=0, hand__speed=18, floor__rolling_resistance=0.002)
    (marble, work), (_, plain_work) = (flown(board, duration=1, is_plain=p) for p in (0, 1))
    assert marble.y == pytest.approx(18 - 5 / 7 * 0.002 * G / 2, rel=0.005)
    assert work < plain_work / 3


def test_a_marble_that_rolls_along_a_wall_keeps_the_plain_step():
    board = open_lane(side_tilt=1, tilt=0.5, hand__speed=20, walls=[[[9, -10], [9, 500]]])
    ours, plain = (flown(board, duration=1, is_plain=p)[0] for p in (0, 1))
    assert ours.y == pytest.approx(plain.y, rel=0.001)


@pytest.mark.parametrize(("resting", "flights"), [([], 6000), (CROWD, 1500)])
@pytest.mark.slow
def test_the_stops_are_those_of_plain_steps(game_board, resting, flights):
    ours, plain = (
        our_endings(game_board, flights, is_plain=p, resting=resting) for p in (False, True)
    )
    # On rough walls, one hit more or fewer gives all later hits other slants.
    assert (ours["place"] == plain["place"]).mean() > (0.85 if game_board.wall.roughness else 0.93)
    assert total_variation(ours["place"].tolist(), plain["place"].tolist()) < 0.025
    assert ours["pushed_out"].mean() == pytest.approx(plain["pushed_out"].mean(), abs=0.02)


@pytest.mark.parametrize("journey", [False, True])
@pytest.mark.parametrize("resting", [[], CROWD])
@pytest.mark.slow
def test_hurrying_changes_only_positions_and_times(game_board, journey, resting):
    details = ms.sample_stops(game_board, 200, seed=2, journey=journey, resting=resting)._details
    hurried, whole = details.outcomes, details.outcomes_at_rest()
    for name in {*whole.dtype.names} - {"x", "y", "seconds"}:
        assert (hurried[name] == whole[name]).all(), name
    assert hurried["seconds"].mean() < whole["seconds"].mean()


def test_the_seconds_of_stops_are_those_of_whole_flights(flicked):
    durations = [ms.fly(flicked, seed=4, flight=k).duration for k in range(20)]
    assert ms.sample_stops(flicked, 20, seed=4).seconds.value == pytest.approx(np.mean(durations))


def test_skimmed_rocking_ends_in_the_lowest_spot():
    board = rig(hand__speed=60, earth__start__at__x=4, ramps__pocket__depth=3)
    (marble, work), (_, whole_work) = (flown(board, in_game=game) for game in (True, False))
    pocket = board.ramps["pocket"]
    free_radius = pocket.diameter / 2 - math.sqrt(8**2 - 5**2)
    assert (marble.x, marble.y) == pytest.approx((0, pocket.at.y + free_radius), abs=2)
    assert marble.z == pytest.approx(8 - 3, abs=0.01)
    assert work < whole_work / 2


def test_a_journey_has_every_frame_and_no_jump(flicked):
    flight = ms.fly(flicked, seed=7, journey=True)
    assert np.diff(flight.times) == pytest.approx(0.002)
    strides = np.linalg.norm(np.diff(flight.positions[:, 0, :2], axis=0), axis=1)
    speeds = np.linalg.norm(flight.velocities[:, 0], axis=1)
    assert (strides <= 0.002 * (np.maximum(speeds[1:], speeds[:-1]) + 30)).all()

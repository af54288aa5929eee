"""Levers, parts' own materials, and pours, against theory."""

import math

import numpy as np
import pytest
from helpers import G, frame_at, open_lane

import murmel_sim as ms
from benchmarks.random_boards import deepest_overlap, energy_gain

ROD = {"at": [-15, 100], "arms": [[30, 0]], "mass": 4}
ROD_MOMENT = 4 * 30**2 / 3


def swing(seconds, **values):
    """The times and angles of a lever that no marble touches."""
    lever = {"at": [0, 200], "arms": [[0, 15]], "mass": 2} | values.pop("lever")
    world = ms.World(open_lane(levers={"lever": lever}, **values), seed=1)
    world.place("pocket")
    world.run(seconds)
    return (flight := world.flight()).times, flight.levers["lever"]


def period_of(times, angles):
    rising = np.flatnonzero((angles[:-1] < 0) & (angles[1:] >= 0))
    return np.diff(times[rising]).mean()


@pytest.mark.parametrize("tilt", [3, 20])
def test_a_lever_s_small_swings(tilt):
    moment, weight = 2 * 15**2 / 3, 2 * G * math.sin(math.radians(tilt))
    expected = math.tau * math.sqrt(moment / (weight * 7.5))
    assert period_of(*swing(3, tilt=tilt, lever={"angle": 3})) == pytest.approx(expected, rel=0.005)


def test_a_spring_balances_the_weight():
    # Level at first, the rod swings about the angle at which k θ = m g sin α d cos θ.
    _, angles = swing(2, lever={"arms": [[15, 0]], "spring": 0.5})
    assert angles.max() / 2 == pytest.approx(2 * math.sin(math.radians(3)) * 7.5 / 0.5, rel=0.01)


def test_hinge_friction_takes_from_the_torque():
    weight = 2 * math.sin(math.radians(3)) * 7.5  # g mm
    _, held = swing(0.1, lever={"arms": [[15, 0]], "hinge_friction": 1.05 * weight})
    _, slowed = swing(0.1, lever={"arms": [[15, 0]], "hinge_friction": 0.5 * weight})
    assert held[-1] == pytest.approx(0, abs=0.01)
    assert math.radians(slowed[-1]) == pytest.approx(weight * G / 150 * 0.1**2 / 4, rel=0.02)


@pytest.mark.parametrize("spin", [90, -720])
def test_a_motor_turns_at_its_speed(spin):
    assert swing(1, lever={"spin": spin})[1][-1] == pytest.approx(spin, rel=0.01)


def test_a_lever_stays_at_its_stop():
    _, angles = swing(1.5, lever={"arms": [[15, 0]], "swing": [-10, 40]})
    assert angles[-1] == pytest.approx(40, abs=0.01)
    assert angles.max() < 40.3


@pytest.mark.parametrize(("e", "marble"), [(0.2, 5.4), (0.9, 5.4), (0.5, 1)])
def test_a_hinged_rod_s_spin_after_a_hit(e, marble):
    board = open_lane(
        tilt=0, floor__friction=0, marble__mass=marble, levers={"rod": ROD | {"bounce": e}}
    )
    flight = ms.fly(board, duration=0.47)
    impulse = (1 + e) * 200 / (1 / marble + 15**2 / ROD_MOMENT)
    first, last = frame_at(flight, 0.458), frame_at(flight, 0.464)
    turning = np.radians(np.ptp(flight.levers["rod"][first : last + 1])) / 0.006
    assert turning == pytest.approx(impulse * 15 / ROD_MOMENT, rel=0.005)
    assert flight.velocities[last, 0, 1] == pytest.approx(200 - impulse / marble, abs=0.1)


def test_a_flight_with_levers_does_not_depend_on_those_before_it():
    board = open_lane(levers={"gate": ROD | {"spring": 0.2}}, hand__speed_spread=50)
    flights = [ms.fly(board, seed=2, flight=k, duration=1.5) for k in (0, 1, 2, 0)]
    assert flights[0].levers["gate"].tobytes() == flights[3].levers["gate"].tobytes()
    assert np.ptp(flights[0].levers["gate"]) > 20
    assert energy_gain(flights[0]) <= 0.3


def test_a_lever_keeps_its_angle_through_a_journey():
    gate = ROD | {"swing": [0, 80], "hinge_friction": 4, "at": [-15, 60]}
    board = open_lane(levers={"gate": gate}, hand__speed=400, floor__rolling_resistance=0.004)
    board = board.with_values({"ramps.pocket": {"at": [0, 200], "color": "red", "depth": 6}})
    flight = ms.fly(board, journey=True, seed=1, duration=12)
    reopened = [event for event in flight.events if isinstance(event, ms.Launched)][1]
    after = flight.levers["gate"][frame_at(flight, reopened.time) - 1 :]
    assert after.min() > 45
    assert np.ptp(after) < 0.1


def test_a_marble_waits_for_a_slow_gate():
    gate = {"at": [-17, 40], "arms": [[19, 0]], "spin": 3}
    board = open_lane(levers={"gate": gate}, hand__speed=0, lanes__1__width=74)
    flight = ms.fly(board, seed=1, duration=20)
    assert flight.marbles[0].y > 100
    assert not any(isinstance(event, ms.Tapped) and event.time < 3 for event in flight.events)


def test_no_marble_is_put_on_an_arm():
    with pytest.raises(ms.InputError, match="inside an obstacle"):
        ms.fly(open_lane(levers={"rod": ROD}), resting=[(0, 104)])


@pytest.mark.parametrize(
    "part",
    [
        {"pegs": {"rubber": {"at": [0, 60], "bounce": 0.8}}},
        {"walls": [{"through": [[-30, 60], [30, 60]], "bounce": 0.8}]},
    ],
)
def test_a_part_s_own_bounce(part):
    flight = ms.fly(open_lane(tilt=0, floor__friction=0, **part), duration=0.3)
    assert flight.marbles[0].vy == pytest.approx(-160)


def test_a_part_s_own_friction():
    wall = {"through": [[-30, 29], [30, 29]], "friction": 0.1}
    hop = ms.fly(open_lane(tilt=0, hand__speed=1000, walls=[wall]), duration=0.06).positions[
        :, 0, 2
    ]
    assert hop.max() - 8 == pytest.approx((0.1 * 1.5 * 1000) ** 2 / (2 * G), rel=0.04)


def launch_times(flight):
    return [event.time for event in flight.events if isinstance(event, ms.Launched)]


def test_a_pour_keeps_its_interval():
    flight = ms.fly(open_lane(), marbles=4, every=0.3, duration=1)
    assert launch_times(flight) == pytest.approx([0, 0.3, 0.6, 0.9])


def test_a_launch_waits_while_its_start_is_blocked():
    flight = ms.fly(open_lane(tilt=0, hand__speed=101), marbles=3, every=0, duration=0.4)
    assert launch_times(flight) == pytest.approx([0, 0.16, 0.32], abs=0.002)


def test_a_pour_ends_when_the_board_is_full():
    board = open_lane(walls=[[[-30, 45], [30, 45]]], hand__speed=20, lanes__1__width=17)
    flight = ms.fly(board, marbles=5, seed=1)  # The lane holds them at y = 36, 20 and 4.
    assert [m.state for m in flight.marbles] == 3 * ["stalled"] + 2 * ["unlaunched"]


def test_a_pour_takes_the_starts_in_turn(flicked):
    flight = ms.fly(flicked, marbles=5, seed=1, duration=1.1)
    starts = [event.place for event in flight.events if isinstance(event, ms.Launched)]
    assert starts == [*flicked.earth, "earth1"]


@pytest.mark.slow
def test_a_pour_down_the_galton_board_comes_to_rest():
    flight = ms.fly(ms.load_board("galton"), marbles=100, every=0.1, seed=1)
    assert {marble.state for marble in flight.marbles} == {"scored"}
    assert deepest_overlap(flight) <= 0.1
    assert energy_gain(flight) <= 0.3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"marbles": 501}, "500"),
        ({"marbles": 0}, "marbles"),
        ({"marbles": 2, "every": -1}, "every must be from 0 to 30 seconds"),
        ({"marbles": 2, "journey": True}, "cannot be a pour"),
        ({"marbles": 2, "start": "a1"}, "a pour begins on Earth"),
    ],
)
def test_a_bad_pour(flicked, arguments, message):
    with pytest.raises(ms.InputError, match=message):
        ms.fly(flicked, **arguments)

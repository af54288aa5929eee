"""Ramps that are opened by lifting their bottom."""

import math

import numpy as np
import pytest
from helpers import G, fly_plainly, frame_at, kinds, rig

import murmel_sim as ms

RADIUS = 8


def lifted(**values):
    usual = {"ramps__pocket__at__y": 100, "floor__rolling_resistance": 0.004}
    return rig(**{"defaults__release": "lift", "lift__seconds_spread": 0} | usual | values)


def test_the_hand_has_no_effect():
    def path(**values):
        return ms.fly(lifted(lift__seconds_spread=0.03, **values), start="pocket", seed=3).positions

    assert np.array_equal(path(), path(hand__speed=900, hand__aim_spread=40, hand__speed_spread=99))


def test_the_stroke_is_half_a_cosine_whose_time_is_seeded():
    board = lifted(lift__rise=2, lift__slope=10, lift__seconds=0.1)
    flight = ms.fly(board, start="pocket")
    stroke, rising = 3 + 2 + 12 * math.tan(math.radians(10)), flight.times <= 0.1
    expected = stroke * (1 - np.cos(math.pi * flight.times[rising] / 0.1)) / 2
    assert flight.plungers["pocket"][rising] == pytest.approx(expected)
    assert flight.plungers["pocket"][-1] == 0
    assert str(flight.events[0]) == "Marble 0 is released at pocket"

    board = board.with_values({"lift.seconds_spread": 0.02})
    flights = [ms.fly(board, start="pocket", seed=5, flight=k, duration=0.2) for k in range(150)]
    seconds = [f.times[f.plungers["pocket"].argmax()] for f in flights]
    assert (np.mean(seconds), np.std(seconds)) == pytest.approx((0.1, 0.02), abs=0.004)


def test_a_quick_stroke_throws_the_marble_when_it_slows_faster_than_gravity():
    stroke, seconds = 3 + 5, 0.04
    flight = ms.fly(
        lifted(tilt=0, lift__rise=5, lift__seconds=seconds), start="pocket", duration=0.1
    )
    rate = math.pi / seconds
    phase = math.acos(-G / (stroke / 2 * rate**2))
    height, speed = stroke / 2 * (1 - math.cos(phase)), stroke / 2 * rate * math.sin(phase)
    apex = flight.positions[:, 0, 2].max() - (RADIUS - 3)
    assert apex == pytest.approx(height + speed**2 / (2 * G), rel=0.005)


@pytest.mark.parametrize(("slope", "seconds"), [(0, 0.15), (10, 0.15), (10, 0.05), (12, 1)])
def test_the_energy_gained_is_the_plungers_work(slope, seconds):
    board = lifted(lift__slope=slope, lift__seconds=seconds, lift__rise=1)
    world = ms.World(board)
    world.launch("pocket")
    # Take friction away only now, since without it no marble would have come to rest.
    constants = world._open.sim.constants[0]
    constants.floor_friction = constants.rolling_resistance = 0
    world.run(seconds)
    flight, gravity = (
        world.flight(),
        G * np.array([math.sin(math.radians(3)), -math.cos(math.radians(3))]),
    )
    frames = slice(frame_at(flight, seconds) + 1)
    (_, y, z), velocities = flight.positions[frames, 0].T, flight.velocities[frames, 0, 1:]
    # Until it is over the rim, two surfaces push it, and the change of momentum tells how hard.
    on_plunger, work = np.array([math.sin(math.radians(slope)), math.cos(math.radians(slope))]), 0
    last = int(np.argmax(y > 112 - 1)) or len(y) - 1
    for k in range(last):
        on_rim = np.array([y[k : k + 2].mean() - 112, z[k : k + 2].mean()])
        push = velocities[k + 1] - velocities[k] - gravity * 0.002
        if z[k] < RADIUS:
            push = np.linalg.solve(np.array([on_plunger, on_rim]).T, push)[0] * on_plunger
        work += push[1] * np.diff(flight.plungers["pocket"])[k] / 0.002
    energy = (velocities**2).sum(axis=1) / 2 - gravity[0] * y - gravity[1] * z
    assert work > G
    assert energy[last] - energy[0] == pytest.approx(work, rel=0.02)


def test_its_side_holds_back_the_queue_until_the_marble_has_gone():
    board = lifted(ramps__pocket__diameter=18, lanes__1__width=18, lift__rise=5, lift__slope=5)
    flight = ms.fly(board, start="pocket", resting=["pocket", "pocket"], seed=1)
    assert [(m.state, m.place) for m in flight.marbles] == [
        ("scored", "end"),
        ("seated", "pocket"),
        ("waiting", "pocket"),
    ]
    height, (first, second) = flight.plungers["pocket"], flight.positions[:, :2, 1].T
    is_up = height == height.max()
    assert second[is_up].max() < 100 - 9 - 0.9 * RADIUS
    assert first[is_up].max() == pytest.approx(100 + 9 + RADIUS, abs=1)


def test_a_slow_stroke_is_not_taken_for_rest():
    flight = ms.fly(lifted(lift__seconds=5), start="pocket", seed=1)
    assert kinds(flight) == ["Launched", "Scored"]
    assert flight.plungers["pocket"][-1] == 0


def test_a_marble_that_stays_on_the_plunger_is_tapped_and_then_let_down():
    board = lifted(tilt=0, floor__rolling_resistance=0.5)
    flight = ms.fly(board, start="pocket", seed=1)
    assert kinds(flight) == ["Launched", *5 * ["Tapped"], "Caught"]
    assert flight.marbles[0].z == pytest.approx(RADIUS - 3)


def test_a_world_lifts_as_fly_does_and_takes_no_speed():
    board = lifted(lift__slope=8, lift__seconds_spread=0.03)
    world = ms.World(board, seed=4)
    with pytest.raises(ms.InputError, match="pocket is opened by its plunger"):
        world.launch("pocket", speed=100)
    world.launch("pocket")
    world.run(0.6)
    ours, flown = world.flight(), fly_plainly(board, "pocket", seed=4, duration=0.6)
    assert ours.positions == pytest.approx(flown.frames[..., :3], abs=1e-6)
    assert ours.plungers["pocket"] == pytest.approx(flown.plungers["pocket"])


@pytest.mark.parametrize("ramp", ["a1", "a2", "b1", "b2", "b3"])
def test_the_bundled_track_seldom_needs_a_tap(ramp):
    assert ms.sample_stops(ms.load_board("cascade"), 300, start=ramp, seed=1).tapped.value < 0.02


@pytest.mark.parametrize("waiting", [1, 3])
def test_the_bundled_track_lets_one_marble_go_at_a_time(waiting):
    board = ms.load_board("cascade")
    for seed in range(6):
        flight = ms.fly(board, start="a1", resting=["a1"] * waiting, seed=seed)
        assert [marble.place == "a1" for marble in flight.marbles] == [False] + [True] * waiting

"""A plunger's play, and starts that lift."""

import math

import numpy as np
import pytest
from helpers import G, fly_plainly, frame_at, kinds, murmel, rig
from scipy.stats import kstest

import murmel_sim as ms

# At the defaults. Its branches run 20° from downhill, and wider ones need more taps.
FORK = {
    "earth": {"start": {"at": [0, 0], "release": "lift"}},
    "ramps": {"pocket": {"at": [0, 60], "color": "red"}},
    "milky_way": {"left": {"at": [-36, 160], "points": 1}, "right": {"at": [36, 160], "points": 1}},
    "lanes": [["start", "pocket", "left"], ["pocket", "right"]],
}


def lifting(**values):
    """The rig with a start that lifts, and a ramp that is deep enough to catch its marble."""
    usual = {"earth__start__release": "lift", "defaults__release": "lift", "lift__play": 2.4}
    usual |= {"ramps__pocket__at__y": 60, "ramps__pocket__depth": 5, "milky_way__end__at__y": 120}
    usual |= {"lanes__1__width": 22, "floor__bounce": 0.6, "floor__rolling_resistance": 0.004}
    return rig(**usual | values)


def leans(board, count, seed):
    flights = (ms.fly(board, seed=seed, flight=k, duration=1e-3) for k in range(count))
    return [flight.events[0].lean for flight in flights]


def launches(flight):
    return [event for event in flight.events if isinstance(event, ms.Launched)]


def test_the_lean_is_even_over_its_disc():
    falls = np.tan(np.radians(leans(lifting(lift__play=3), 400, seed=1))) @ (1, 1j)
    area_within = abs(falls / math.tan(math.radians(3))) ** 2
    direction = np.angle(falls) / math.tau + 0.5
    assert area_within.max() < 1.001
    for even in (area_within, direction, (area_within + direction) % 1):
        assert kstest(even, "uniform").pvalue > 0.01


def test_the_lean_is_seeded_and_needs_play():
    first, again, other = (leans(lifting(), 5, seed) for seed in (1, 1, 2))
    assert first == again
    assert len({*first, *other}) == 10
    assert leans(lifting(lift__play=0), 5, seed=1) == 5 * [(0, 0)]


@pytest.mark.parametrize("number", range(4))
def test_a_marble_rolls_down_the_lean_as_down_any_slope(number):
    level = {"tilt": 0, "floor__rolling_resistance": 0, "lift__seconds_spread": 0}
    flight = ms.fly(lifting(earth__start__diameter=70, **level), seed=1, flight=number, duration=1)
    fall = np.tan(np.radians(flight.events[0].lean))
    lean = math.atan(np.hypot(*fall))
    down_the_top = np.array([*fall / np.hypot(*fall) * math.cos(lean), -math.sin(lean)])
    early, late = (flight.velocities[frame_at(flight, time), 0] for time in (0.16, 0.26))
    expected = 5 / 7 * G * math.sin(lean) * down_the_top
    assert (late - early) / 0.1 == pytest.approx(expected, abs=0.01 * np.linalg.norm(expected))


@pytest.mark.parametrize(
    ("start", "resting", "values"),
    [
        ("start", [], {}),
        ("start", [], {"lift.slope": 8, "earth.start.heading": 60}),
        ("pocket", [], {}),
        ("pocket", ["pocket", "pocket"], {}),
        ("start", [], {"lanes.1.through": ["start", [40, 30], "pocket", "end"]}),
    ],
)
def test_no_marble_jumps_when_a_stroke_begins(start, resting, values):
    """A top that took its lean at once would move them by a millimetre or so."""
    board = lifting(lift__play=15, lift__seconds_spread=0, **values)
    for number in range(6):
        flight = ms.fly(board, start=start, resting=resting, seed=1, flight=number, duration=0.006)
        assert abs(flight.positions - flight.positions[0]).max() < 0.1


def test_play_shares_out_a_fork_that_a_side_tilt_would_decide():
    board = ms.load_board(FORK | {"side_tilt": 0.2})
    loose, exact = (
        ms.sample_stops(each, 1000, start="pocket", seed=1, jobs=1)
        for each in (board, board.with_values({"lift.play": 0}))
    )
    assert min(loose.shares[side].value for side in ("left", "right")) >= 0.3
    assert loose.tapped.value < 0.03
    assert exact.shares["left"].value < 0.3


def test_a_start_that_lifts_needs_no_hand():
    flight, other = (ms.fly(lifting(hand__speed=speed), seed=2) for speed in (200, 900))
    assert np.array_equal(flight.positions, other.positions)
    assert kinds(flight) == ["Launched", "Caught"]
    assert (flight.events[0].speed, flight.positions[0, 0, 2]) == (0, pytest.approx(8 - 2.45))
    stroke = 2.45 + 12 * math.tan(math.radians(2.4))
    heights = flight.plungers["start"]
    assert (heights.max(), heights[-1]) == pytest.approx((stroke, 0), abs=0.01)


def test_a_journey_leans_anew_in_each_stroke():
    flight = ms.fly(lifting(), seed=2, journey=True)
    first, second = launches(flight)
    assert (first.place, second.place, flight.marbles[0].state) == ("start", "pocket", "scored")
    assert first.lean != second.lean


def test_a_pour_waits_until_the_plunger_is_down():
    """The last marble is far away by then, as the stroke is slow."""
    flight = ms.fly(lifting(lift__seconds=0.5), seed=2, marbles=4, every=0.01)
    assert [launch.marble for launch in launches(flight)] == [0, 1, 2, 3]
    assert {marble.state for marble in flight.marbles} <= {"seated", "waiting", "scored"}
    heights = flight.plungers["start"]
    for launch in launches(flight)[1:]:
        frame = frame_at(flight, launch.time)
        assert heights[frame] == pytest.approx(0, abs=1e-9)
        assert heights[frame - 5] > 0


def test_a_world_lifts_a_start_as_fly_does_and_takes_no_speed():
    world = ms.World(board := lifting(), seed=4)
    with pytest.raises(ms.InputError, match="start is opened by its plunger"):
        world.launch("start", speed=100)
    world.launch()
    world.run(0.3)
    ours, flown = world.flight(), fly_plainly(board, seed=4, duration=0.3)
    assert ours.events[0] == ms.fly(board, seed=4, duration=0.3).events[0]
    assert ours.positions == pytest.approx(flown.frames[..., :3], abs=1e-6)
    assert ours.plungers["start"] == pytest.approx(flown.plungers["start"])
    world.launch()
    assert world.flight().plungers["start"][-1] == pytest.approx(0, abs=1e-3)


def test_a_marble_that_falls_back_into_its_start_is_lifted_again():
    uphill = {"earth__start__heading": 180, "earth__start__lift": {"slope": 12, "rise": 4}}
    lane = [[0, -200], "start", "pocket", "end"]
    flight = ms.fly(lifting(earth__start__depth=5, lanes__1__through=lane, **uphill), seed=1)
    assert kinds(flight) == ["Launched", *5 * ["Tapped"], "Stalled"]
    assert (flight.marbles[0].state, flight.marbles[0].place) == ("stalled", None)
    heights = flight.plungers["start"]
    for tap in flight.events[1:-1]:
        frame = frame_at(flight, tap.time)
        assert heights[frame] == pytest.approx(0, abs=1e-9)
        assert abs(flight.velocities[frame + 1, 0]).max() < 20  # A kick has 50 mm/s or more.
        assert heights[frame : frame_at(flight, tap.time + 0.3)].max() > 5 + 4


@pytest.mark.parametrize("number", range(2))
def test_why_names_the_lean(tmp_path, number):
    ms.save(board := ms.load_board(FORK), tmp_path / "fork.yaml")
    flight = ms.fly(board, seed=1, flight=number)
    x, y = flight.events[0].lean
    assert flight.why[0].lean == (x, y)
    across, along = ("right", "left")[x < 0], ("downhill", "uphill")[y < 0]
    told = murmel(f"fly --why --seed 1 --flight {number}", tmp_path / "fork.yaml").stdout
    reasons = " ".join(told.split("Why:")[1].split())
    assert f"play made it lean {abs(x):.1f}° {across} and {abs(y):.1f}° {along}" in reasons

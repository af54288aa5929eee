import math
import statistics

import numpy as np
import pytest
from helpers import G, frame_at, kinds, open_lane, rig

import murmel_sim as ms

DAMPED = {"floor__rolling_resistance": 0.004}
# Where a marble 16 mm wide lies against the lower rim of the rig's pocket, 24 wide and 3 deep.
SEAT = 14 + 12 - math.sqrt(8**2 - 5**2)


def test_a_slow_marble_is_caught():
    flight = ms.fly(rig(hand__speed=100, **DAMPED))
    assert kinds(flight) == ["Launched", "Caught"]
    assert (flight.marbles[0].state, flight.marbles[0].place) == ("seated", "pocket")
    assert flight.positions[-1, 0] == pytest.approx([0, SEAT, 8 - 3], abs=0.05)


def test_a_fast_marble_is_carried_over_and_scores():
    flight = ms.fly(rig(hand__speed=400, **DAMPED))
    assert kinds(flight) == ["Launched", "CarriedOver", "Scored"]
    _, carried, scored = flight.events
    assert (carried.place, scored.place, scored.points) == ("pocket", "end", 1)
    heights = [flight.positions[frame_at(flight, e.time), 0, 1] for e in (carried, scored)]
    assert heights == pytest.approx([14 + 12, 600], abs=2)


def test_a_hard_hit_pushes_the_occupant_out():
    flight = ms.fly(rig(hand__speed=400, earth__start__at__y=-40, **DAMPED), resting=["pocket"])
    hit, pushed = (next(e for e in flight.events if isinstance(e, k)) for k in (ms.Hit, ms.Pushed))
    assert (hit.marble, hit.other) == (0, 1)
    assert (pushed.marble, pushed.by, pushed.place) == (1, 0, "pocket")
    assert [marble.place for marble in flight.marbles] == ["pocket", "end"]
    assert "CarriedOver" not in kinds(flight)


def test_a_soft_hit_leaves_a_queue():
    board = rig(hand__speed=0, earth__start__at__y=-20, ramps__pocket__depth=5, **DAMPED)
    flight = ms.fly(board, resting=["pocket"])
    assert kinds(flight) == ["Launched", "Hit", "Queued"]
    assert [(m.state, m.place) for m in flight.marbles] == [
        ("waiting", "pocket"),
        ("seated", "pocket"),
    ]


def test_a_marble_that_a_fork_throws_back_finds_its_ramp_still_open(starter):
    # The tip is 11 / sin 32° = 20.8 mm on, so only the marble's centre leaves the pocket.
    board = starter.with_values({"defaults.fork_angle": 32, "defaults.fork_length": 26})
    for number in range(20):
        flight = ms.fly(board, start="c3", seed=1, flight=number)
        assert flight.marbles[0].place != "c3"
        assert "c3" not in [e.place for e in flight.events if isinstance(e, ms.CarriedOver)]


def test_the_queue_rolls_in_when_the_ramp_is_opened():
    board = rig(earth__start__at__y=-80, **DAMPED)
    flight = ms.fly(board, start="pocket", resting=["pocket", "pocket"])
    assert [marble.state for marble in flight.before] == ["seated", "waiting", "waiting"]
    assert flight.positions[0, 0] == pytest.approx([0, SEAT, 8], abs=0.05)
    assert flight.marbles[0].place == "end"
    assert sorted(marble.state for marble in flight.marbles) == ["scored", "seated", "waiting"]
    assert "Pushed" not in kinds(flight, marble=0)
    caught = next(event for event in flight.events if isinstance(event, ms.Caught))
    assert flight.positions[frame_at(flight, caught.time), 0, 1] >= 14 + 12  # The ramp has closed.


def test_a_hit_on_a_queue_reaches_the_seated_marble_as_a_hit(flicked):
    flights = [
        ms.fly(flicked, start="earth2", resting=["a2", "a2"], seed=1, flight=k) for k in range(40)
    ]
    pushes = [flight for flight in flights if any("out of a2" in str(e) for e in flight.events)]
    assert pushes
    assert all(any("hits marble 1" in str(e) for e in flight.events) for flight in pushes)


def test_a_marble_put_on_a_fork_is_tapped_off_before_the_launch(starter):
    assert ms.fly(starter, start="earth4", resting=[(-90, 20)], seed=1).before[1].state == "seated"


def test_a_marble_that_was_stuck_before_the_launch_is_not_tapped_again():
    board = rig(hand__speed=100, walls=[[[-30, 100], [30, 100]]], **DAMPED)
    flight = ms.fly(board, resting=[(0, 80)])
    assert flight.marbles[1].state == "stalled"
    assert kinds(flight) == ["Launched", "Caught"]


def test_an_untouched_marble_does_not_move(flicked):
    flight = ms.fly(flicked, start="earth1", resting=["a5", "a5", "m7"], seed=1)
    assert not np.ptp(flight.positions[:, 1:], axis=0).any()
    assert {event.marble for event in flight.events} == {0}


def test_a_marble_balanced_on_a_fork_is_tapped_off(starter):
    steady = starter.with_values({"hand.aim_spread": 0})
    flights = [ms.fly(steady, start="earth2", seed=seed) for seed in range(12)]
    assert {kinds(flight)[1] for flight in flights} == {"Tapped"}
    assert {flight.marbles[0].place for flight in flights} >= {"a2", "a3"}


def test_five_taps_at_most_and_only_for_the_stalled():
    board = rig(hand__speed=100, walls=[[[-30, 100], [30, 100]]], **DAMPED)
    flight = ms.fly(board.with_values({"earth.start.at.y": 60}), resting=["end"], seed=1)
    taps = [event for event in flight.events if isinstance(event, ms.Tapped)]
    assert [(tap.speed, tap.marbles) for tap in taps] == [
        (s, (0,)) for s in (50, 100, 150, 150, 150)
    ]
    assert (kinds(flight)[-1], flight.marbles[0].state) == ("Stalled", "stalled")


def test_the_top_of_an_uphill_roll_is_not_rest():
    board = open_lane(tilt=0.3, hand__speed=25, earth__start__heading=180)
    flight = ms.fly(board, duration=2)
    assert kinds(flight) == ["Launched"]
    expected = -25 + 2 * 5 / 7 * G * math.sin(math.radians(0.3))
    assert flight.marbles[0].vy == pytest.approx(expected, rel=0.01)


def test_a_journey_reopens_each_ramp(flicked):
    events = ms.fly(flicked, journey=True, seed=1).events
    caught = [event.place for event in events if isinstance(event, ms.Caught)]
    launched = [event.place for event in events if isinstance(event, ms.Launched)]
    assert caught
    assert launched == ["earth1", *caught]
    assert isinstance(events[-1], ms.Scored)


def test_a_journey_opens_the_ramp_for_the_marble_ahead():
    board = rig(
        earth__start__at__y=-20, ramps__pocket__depth=5, earth__start__hand__speed=0, **DAMPED
    )
    flight = ms.fly(board, resting=["pocket"], journey=True)
    assert [e.marble for e in flight.events if isinstance(e, ms.Launched)] == [0, 1, 0]
    assert [marble.state for marble in flight.marbles] == ["scored", "scored"]


def test_the_hand_has_the_spreads_that_the_board_gives(starter):
    launches = [ms.fly(starter, seed=1, flight=k, duration=0.001).events[0] for k in range(600)]
    speeds, headings = [e.speed for e in launches], [e.heading for e in launches]
    # Within about four standard errors.
    assert statistics.mean(speeds) == pytest.approx(200, abs=7)
    assert statistics.mean(headings) == pytest.approx(0, abs=1.7)
    assert (statistics.stdev(speeds), statistics.stdev(headings)) == pytest.approx(
        (40, 10), rel=0.12
    )
    assert abs(statistics.correlation(speeds, headings)) < 0.16


def test_duration_cuts_a_flight_short():
    flight = ms.fly(open_lane(), duration=0.25)
    assert flight.duration == pytest.approx(0.25)
    assert (flight.marbles[0].state, flight.marbles[0].place) == ("moving", None)


def test_a_flight_without_losses_ends_after_a_minute():
    board = open_lane(tilt=0, wall__bounce=1, floor__friction=0, earth__start__heading=90)
    flight = ms.fly(board)
    assert (flight.duration, flight.marbles[0].state) == (pytest.approx(60), "moving")
    assert np.diff(flight.times).max() < 0.0021


def test_a_marble_on_a_slope_settles_before_the_launch():
    flight = ms.fly(rig(hand__speed=50, **DAMPED), resting=["0, 300"])
    assert (flight.before[1].state, flight.before[1].place) == ("scored", "end")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"start": "eart2"}, "unknown place 'eart2'; did you mean 'earth2'"),
        ({"start": "m1"}, "neither a start on Earth nor a ramp"),
        ({"resting": ["z9"]}, "unknown place 'z9'"),
        ({"resting": [(30, 85)]}, "30,85 would be off the lanes"),
        ({"resting": ["0,85", "0,90"]}, "would overlap another marble"),
        ({"resting": ["1,2,3"]}, "neither one place nor a point"),
        ({"resting": ["a1"] * 28}, "limit of 28 marbles"),
        ({"resting": ["a1"] * 12}, "no room for another marble at or behind a1"),
        ({"seed": -1}, "seed must be a whole number"),
        ({"flight": 1.5}, "flight must be a whole number"),
        ({"duration": float("nan")}, "duration must be a positive number"),
    ],
)
def test_bad_arguments(flicked, arguments, message):
    with pytest.raises(ms.InputError, match=message):
        ms.fly(flicked, **arguments)


def test_a_marble_lies_in_the_very_middle_of_a_level_pocket():
    marble = ms.fly(
        rig(tilt=0, ramps__pocket__at__y=100), resting=["pocket"], duration=0.01
    ).before[1]
    assert (marble.state, marble.y, marble.z) == ("seated", 100, pytest.approx(8 - 3))
